"""The joint distribution of a board's words under a lone unigram, which has no context."""

from collections.abc import Sequence
from functools import partial, reduce
from math import frexp, ldexp
from typing import NamedTuple

import numpy as np

from lmsolve.inference import phrases
from lmsolve.inference.boards.cells import Cells
from lmsolve.inference.boards.chain import Chain
from lmsolve.inference.boards.slot import Options, Slot, Word
from lmsolve.inference.boards.slots import Slots
from lmsolve.inference.choices import Texts, letters_of
from lmsolve.inference.spellings import Spellings
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import Floats, Ints


class _Alone(NamedTuple):
    word: Word
    worth: Floats
    nbytes: int


class Independent:
    """What `Chain` would give, with nothing to work out but each slot by itself."""

    def __init__(self, source: Slots, words: Sequence[Cells]) -> None:
        self._source, self._words = source, words
        self._each: list[_Alone] = [
            source.remembered(cells, None, partial(_alone, source, cells)) for cells in words
        ]
        self.slots = [each.word.slot for each in self._each]
        self.possible = all(slot.possible for slot in self.slots)

    @property
    def score(self) -> float:
        return Chain(self._source, self._words, None).score

    def sample(self, count: int, rng: np.random.Generator) -> Texts:
        return Chain(self._source, self._words, None).sample(count, rng)

    def marginals(self, i: int) -> list[tuple[Slot, Floats]]:
        return [(self.slots[i], self._each[i].word.listed)]

    def word(self, i: int) -> Word:
        return self._each[i].word

    def worth(self, i: int) -> Floats:
        return self._each[i].worth

    def misses(self, precise: bool) -> Floats:
        misses: Floats = reduce(np.multiply, [1 - each.worth[0] for each in self._each])
        return misses

    def scores(self, phrases: Sequence[Options]) -> Floats:
        each = zip(self._each, phrases, strict=True)
        with np.errstate(divide="ignore"):
            scores = [np.log2(own.word.listed[o.candidates] * o.parts) for own, o in each]
        total: Floats = reduce(np.add, scores)
        return total

    def likeliest(self, count: int) -> tuple[Texts, Floats]:
        spellings: dict[Slot, Spellings] = {}
        search = partial(self._search, count, spellings)
        filled, probabilities, _ = phrases.widening(search, count, phrases.BEAMS)
        return letters_of(self._source.index.vocabulary.codec, filled), probabilities

    def _search(
        self, count: int, spellings: dict[Slot, Spellings], beam: int, spelled: int, floor: float
    ) -> phrases.Found:
        """The r-th best word is beaten r - 1 times after any beginning, so few need be tried."""
        filled, mass, unit, bound = np.empty((1, 0), np.uint8), np.ones(1), 1.0, 0.0
        for slot, marginal, _ in (own.word for own in self._each):
            if not len(slot.blanks):
                continue
            words, lost = slot.likeliest(marginal, count, spelled, floor, spellings)
            each = marginal[words.candidates] * words.parts
            if not len(each):
                return phrases.Found(filled[:0], each, lost)
            bound = max(bound * max(each[0], lost), unit * mass[0] * lost)
            if not filled.shape[1]:  # the first open slot
                filled, mass = words.spellings[:, slot.blanks], each
                continue
            tried = np.minimum(count // np.arange(1, len(mass) + 1), len(each))
            prefix = np.repeat(np.arange(len(mass)), tried)
            word = np.arange(len(prefix)) - (np.cumsum(tried) - tried)[prefix]
            mass = mass[prefix] * each[word]
            kept = np.argsort(-mass, kind="stable")[:count]
            filled = np.hstack([filled[prefix[kept]], words.spellings[word[kept]][:, slot.blanks]])
            scale = ldexp(1.0, frexp(mass[kept[0]])[1])  # which stops underflow, and rounds nothing
            mass, unit = mass[kept] / scale, unit * scale
        return phrases.Found(filled, mass * unit, bound)


def _alone(source: Slots, cells: Cells) -> _Alone:
    slot = source.slot(cells)
    marginal, rest = np.empty(len(slot.ids)), np.empty_like(slot.rest)
    _normalise(source.prior, slot.ids, slot.factors, slot.rest, marginal, rest)
    word = Word(slot, marginal, rest)
    return _Alone(word, word.worth(), slot.nbytes + marginal.nbytes)


@kernel
def _normalise(
    prior: Floats, ids: Ints, factors: Floats, unlisted: Floats, marginal: Floats, rest: Floats
) -> None:
    total = 0.0
    for i in range(len(ids)):
        marginal[i] = prior[ids[i]] * factors[i]
        total += marginal[i]
    for i in range(len(ids)):
        marginal[i] /= max(total, 1e-300)
    for row in range(len(rest)):
        for code in range(rest.shape[1]):
            rest[row, code] = marginal[-1] * unlisted[row, code]
