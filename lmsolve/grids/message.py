"""The message that a puzzle's left-over letters spell, parted into words by a language model."""

import heapq
import math
from collections import Counter
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.model import Model
from lmsolve.lm.symbols import UNKNOWN
from lmsolve.text import APOSTROPHE

MAX_LETTERS = 1000
_LONGEST_WORD = 20
_BEAM = 12
_GIVE_UP = 40  # bits below the best reading so far
_CONVINCING = 6  # bits better than filler


def filler_bits(letters: str | list[str], alphabet: str | list[str]) -> dict[str, float]:
    """What each letter costs as filler: its share of `letters`, drawn towards an even share."""
    counts, symbols = Counter(letters), {*letters, *alphabet}
    return {c: math.log2((len(letters) + 2 * len(symbols)) / (counts[c] + 2)) for c in symbols}


def read_message(letters: str, model: Model) -> str:
    """The words that the letters start with, or "" if they read like filler from the start."""
    return best_reading(letters, model)[0]


def best_reading(letters: str, model: Model) -> tuple[str, float]:
    """A message, and by how many bits it explains its letters better than filler does.

    A beam keeps the best splits of each prefix by the words' own probabilities. The whole model,
    context and all, then chooses among the splits of the most promising prefixes.
    """
    letters = letters[:MAX_LETTERS]
    costs = filler_bits(letters, model.alphabet)
    as_filler = np.cumsum([0, *(costs[letter] for letter in letters)])
    beams, gains = [[(0.0, "")]], [0.0]
    for end in range(1, len(letters) + 1):
        pieces = [
            (start, word)
            for start in range(max(0, end - _LONGEST_WORD), end)
            for word in _spellings(letters[start:end])
        ]
        scores = _word_scores([word for _, word in pieces], model).tolist()
        splits = (
            (score + more, f"{text} {word}")
            for (start, word), more in zip(pieces, scores, strict=True)
            for score, text in beams[start]
        )
        beams.append(heapq.nlargest(_BEAM, splits))
        gains.append(beams[end][0][0] + as_filler[end])
        if max(gains[-_LONGEST_WORD // 2 :]) < max(gains) - _GIVE_UP:
            break

    # As likely as not the message takes every letter. If not, it may stop anywhere.
    ends = {*heapq.nlargest(5, range(len(gains)), gains.__getitem__), len(gains) - 1} - {0}
    readings = [(end, text.strip()) for end in sorted(ends) for _, text in beams[end]]
    best = "", float(_CONVINCING)
    for (end, text), score in zip(readings, model.scores(t for _, t in readings), strict=True):
        gain = score + as_filler[end] - (math.log2(len(letters)) if end < len(letters) else 0)
        best = max(best, (text, float(gain)), key=lambda reading: reading[1])
    return best


def _spellings(piece: str) -> list[str]:
    """A grid has no apostrophes, so `dont` may be `don't` and `youre` may be `you're`."""
    return [piece, *(piece[:-n] + APOSTROPHE + piece[-n:] for n in (1, 2) if len(piece) > n)]


def _word_scores(words: list[str], model: Model) -> NDArray[np.float64]:
    ids = model.vocabulary.find(words)
    unlisted = np.flatnonzero((ids == UNKNOWN) & [word.isalpha() for word in words])
    scores = _log_prior(model)[ids]
    scores[ids == UNKNOWN] = -np.inf
    scores[unlisted] = model.scores(words[i] for i in unlisted)
    return scores


@lru_cache(maxsize=1)
def _log_prior(model: Model) -> NDArray[np.float64]:
    with np.errstate(divide="ignore"):
        return np.log2(model.words.prior())
