"""The message that a puzzle's left-over letters spell, parted into words by a language model."""

import math
from collections import Counter
from collections.abc import Iterator

from lmsolve.fragments.automaton import SPACE, Automaton, Label
from lmsolve.grids.grid import bare
from lmsolve.inference.fragments.sums import FragmentSums
from lmsolve.lm.model import Model
from lmsolve.text import APOSTROPHE, is_letter

MAX_LETTERS = 1000
_FIRST_LOOK = 40  # letters; more are read only if the message takes over half of them
_PSEUDOCOUNT = 6  # added to the count of every letter
_CONVINCING = 6.0  # bits better than filler


def _filler_bits(letters: str, alphabet: str) -> dict[str, float]:
    """What each letter costs as filler: its share of `letters`, drawn towards an even share."""
    counts, symbols = Counter(letters), {*letters, *alphabet}
    total = len(letters) + _PSEUDOCOUNT * len(symbols)
    return {c: math.log2(total / (counts[c] + _PSEUDOCOUNT)) for c in symbols}


def read_message(letters: str, model: Model) -> str:
    """The words that the letters start with, or "" if they read like filler from the start."""
    return message_in(bare(letters[: 2 * MAX_LETTERS], model.language), model)[0]


def message_in(letters: str, model: Model) -> tuple[str, float]:
    """A message, and by how many bits it explains its letters better than filler does."""
    letters = "".join(filter(is_letter, letters[:MAX_LETTERS]))  # a model takes numbers for free
    best, looked = ("", _CONVINCING), 0
    while looked < len(letters) and 2 * sum(map(is_letter, best[0])) >= looked:
        looked = max(2 * looked, _FIRST_LOOK)
        sums = FragmentSums(model, _beginnings(letters, looked, model), None, [])
        for text, chance in zip(*sums.answers(1), strict=True) if sums.possible else ():
            gain = sums.evidence + math.log2(max(chance, 1e-300))
            best = (text, gain) if gain > best[1] else best
    return best


def _beginnings(letters: str, most: int, model: Model) -> Automaton:
    """Any beginning of the letters, with any breaks, weighed against their being filler.

    A grid has no apostrophes, so `dont` may be `don't`.
    """
    costs = _filler_bits(letters, model.alphabet)
    marks = {SPACE: 1.0} | ({APOSTROPHE: 1.0} if APOSTROPHE in model.codec.symbols else {})

    def steps(state: tuple[int, bool]) -> Iterator[tuple[Label, tuple[int, bool]]]:
        read, after_letter = state
        if read < min(most, len(letters)):
            yield {letters[read]: 2 ** costs[letters[read]]}, (read + 1, True)
            if after_letter:
                yield marks, (read, False)

    def accepts(state: tuple[int, bool]) -> float:
        """As likely as not the message takes every letter. If not, it may stop anywhere."""
        read, after_letter = state
        return after_letter / (1 if read == len(letters) else len(letters))

    return Automaton.of_words((0, False), steps, accepts)
