"""The joint distribution of a board's words under a lone unigram, which has no context."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from lmsolve.inference.cells import Cells
from lmsolve.inference.indexing import ModelIndex
from lmsolve.inference.slot import Options, Slot
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import UNKNOWN, Floats, Ints


class _Alone(NamedTuple):
    slot: Slot
    marginal: Floats
    worth: tuple[Floats, Floats]
    nbytes: int


class Independent:
    """What `Chain` would give, with nothing to work out but each slot by itself."""

    def __init__(self, index: ModelIndex, words: Sequence[Cells]) -> None:
        self._each: list[_Alone] = [
            index.cache.get(cells, partial(_alone, index, cells)) for cells in words
        ]
        self.slots = [each.slot for each in self._each]
        self.marginals = [each.marginal for each in self._each]

    def worth(self, i: int) -> tuple[Floats, Floats]:
        return self._each[i].worth

    def misses(self, precise: bool) -> Floats:
        """For each code, the probability that no blank holds it."""
        return reduce(np.multiply, [1 - each.worth[0] for each in self._each])

    def probabilities(self, phrases: Sequence[Options]) -> Floats:
        """The probability of each of some phrases, which are given a slot at a time."""
        each = zip(self.marginals, phrases, strict=True)
        return reduce(np.multiply, [p[words.candidates] * words.parts for p, words in each])


def _alone(index: ModelIndex, cells: Cells) -> _Alone:
    slot = index.slot(cells)
    shelf = index.shelf(len(cells.shown))
    marginal = _marginal(slot.ids, slot.factors, shelf.first, shelf.prior, index.goes_on)
    return _Alone(slot, marginal, slot.worth(marginal), slot.nbytes + marginal.nbytes)


@kernel
def _marginal(ids: Ints, factors: Floats, first: int, prior: Floats, goes_on: float) -> Floats:
    """`prior` begins at the id `first`."""
    weights = np.empty(len(ids))
    for i, word in enumerate(ids):
        weights[i] = factors[i] * (goes_on if word == UNKNOWN else prior[word - first])
    return weights / max(weights.sum(), 1e-300)
