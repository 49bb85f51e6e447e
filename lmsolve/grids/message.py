"""The message that a puzzle's left-over letters spell, parted into words by a language model."""

import heapq
import math
from collections import Counter
from itertools import accumulate

import numpy as np

from lmsolve.grids.grid import bare
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import UNKNOWN
from lmsolve.text import APOSTROPHE, is_letter

MAX_LETTERS = 1000
_LONGEST_WORD = 20
_BEAM = 12  # splits kept of each prefix
_ENDS = 5  # prefixes whose splits the whole model judges, besides the longest
_PSEUDOCOUNT = 6  # added to the count of every letter
_GIVE_UP = 40  # bits below the best reading so far
_CONVINCING = 6.0  # bits better than filler


def _filler_bits(letters: str, alphabet: str) -> dict[str, float]:
    """What each letter costs as filler: its share of `letters`, drawn towards an even share."""
    counts, symbols = Counter(letters), {*letters, *alphabet}
    total = len(letters) + _PSEUDOCOUNT * len(symbols)
    return {c: math.log2(total / (counts[c] + _PSEUDOCOUNT)) for c in symbols}


def read_message(letters: str, model: Model) -> str:
    """The words that the letters start with, or "" if they read like filler from the start."""
    return Segmenter(model).read(bare(letters[: 2 * MAX_LETTERS], model.language))[0]


class Segmenter:
    """Parts letters into words, and remembers the scores of the pieces that it has met."""

    def __init__(self, model: Model) -> None:
        self.model, self.prior = model, model.words.prior()
        self.scores: dict[str, float] = {}

    def read(self, letters: str) -> tuple[str, float]:
        """A message, and by how many bits it explains its letters better than filler does.

        A beam keeps the best splits of each prefix by the words' own probabilities. The whole
        model, context and all, then chooses among the splits of the most promising prefixes.
        """
        # Digits go, since a model takes any number for free.
        letters = "".join(filter(is_letter, letters[:MAX_LETTERS]))
        costs = _filler_bits(letters, self.model.alphabet)
        as_filler = [0, *accumulate(costs[letter] for letter in letters)]
        beams, gains = [[(0.0, "")]], [0.0]
        for end in range(1, len(letters) + 1):
            starts = range(max(0, end - _LONGEST_WORD), end)
            pieces = {word: start for start in starts for word in _spellings(letters[start:end])}
            self._score([word for word in pieces if word not in self.scores])
            splits = (
                (score + self.scores[word], f"{text} {word}")
                for word, start in pieces.items()
                for score, text in beams[start]
            )
            beams.append(heapq.nlargest(_BEAM, splits))
            gains.append(beams[end][0][0] + as_filler[end])
            if max(gains[-_LONGEST_WORD // 2 :]) < max(gains) - _GIVE_UP:
                break

        ends = {*heapq.nlargest(_ENDS, range(len(gains)), gains.__getitem__), len(gains) - 1} - {0}
        readings = [(end, text.strip()) for end in sorted(ends) for _, text in beams[end]]
        scores = self.model.scores(text for _, text in readings).tolist()
        best = "", _CONVINCING
        for (end, text), score in zip(readings, scores, strict=True):
            # As likely as not the message takes every letter. If not, it may stop anywhere.
            gain = score + as_filler[end] - (math.log2(len(letters)) if end < len(letters) else 0)
            best = (text, gain) if gain > best[1] else best
        return best

    def _score(self, words: list[str]) -> None:
        if not words:
            return
        ids = self.model.vocabulary.find(words)
        with np.errstate(divide="ignore"):
            scores = np.log2(self.prior[ids] * (ids != UNKNOWN))
        unlisted = np.flatnonzero((ids == UNKNOWN) & [APOSTROPHE not in word for word in words])
        scores[unlisted] = self.model.scores(words[i] for i in unlisted)
        self.scores.update(zip(words, scores.tolist(), strict=True))


def _spellings(piece: str) -> list[str]:
    """A grid has no apostrophes, so `dont` may be `don't` and `youre` may be `you're`."""
    return [piece, *(piece[:-n] + APOSTROPHE + piece[-n:] for n in (1, 2) if len(piece) > n)]
