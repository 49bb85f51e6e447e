"""Forward and backward across the words of a board."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmsolve.inference.links import Arcs, Gap, choose_pairs, link
from lmsolve.inference.reveals import Indices
from lmsolve.inference.slot import Slot
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, START, Floats
from lmsolve.lm.words import Mixture


class _Step(NamedTuple):
    """The graph that leads to one slot, or to the end, and the forward pass over it."""

    arcs: Arcs
    nodes: int
    words: Indices  # for each node that goes out, the candidate that it ends in
    ahead: Floats  # of those nodes, scaled so that the candidates' sum to 1
    total: float  # by which they were divided


class Chain:
    """The joint distribution of one candidate from each slot.

    Up to `limit` pairs of neighbouring words keep their trigrams; others back off to bigrams.
    """

    def __init__(self, mixture: Mixture, slots: Sequence[Slot], limit: int) -> None:
        self._steps: list[_Step] = []
        self._slots = slots
        place = np.zeros((mixture.first[mixture.roots + 1] - mixture.roots).max(), np.int32)
        older = before = np.array([START], np.int32)
        ahead, pairs_in = np.ones(1), np.empty(0, np.int64)
        columns = [(slot.ids, slot.weight) for slot in slots]
        for after, weight in (*columns, (np.array([END], np.int32), np.ones(1))):
            pairs = choose_pairs(mixture, before, ahead, after, place, limit)
            arcs, nodes = link(mixture, Gap(older, before, after, pairs_in, pairs, weight), place)
            words = np.concatenate([np.arange(len(after)), pairs % len(after)])
            ahead = _forward(arcs, nodes, ahead, len(words))
            total = max(float(ahead[: len(after)].sum()), 1e-300)
            ahead /= total
            self._steps.append(_Step(arcs, nodes, words, ahead, total))
            older, before, pairs_in = before, after, pairs
        self.log_total = float(np.log2([step.total for step in self._steps]).sum())

    @cached_property
    def marginals(self) -> list[Floats]:
        """For each slot, the probability of each of its candidates."""
        marginals, behind = [], np.ones(1)
        for step, later in zip(self._steps[-2::-1], self._steps[::-1], strict=False):
            behind = _backward(later.arcs, later.nodes, behind / later.total, len(step.words))
            marginal = np.maximum(np.bincount(step.words, step.ahead * behind), 1e-300)
            marginals.append(marginal / marginal.sum())
        return marginals[::-1]

    def hindsight(self, i: int) -> Floats:
        """For each candidate of a slot, how far the later slots bear it out."""
        ahead = self._steps[i].ahead[: len(self._slots[i].ids)]
        return self.marginals[i] / np.maximum(ahead, 1e-300)

    def expect(self, factors: Sequence[Floats]) -> Floats:
        """The expected product of one factor from each slot, given as candidates × columns."""
        values = np.ones((1, factors[0].shape[1]))
        for step, factor in zip(self._steps, (*factors, values), strict=True):
            values = _push(step.arcs, step.nodes, values, factor / step.total, step.words)
        return values.ravel()


class Independent:
    """The same for a lone unigram, under which the slots say nothing of one another."""

    def __init__(self, mixture: Mixture, slots: Sequence[Slot]) -> None:
        self.marginals = [slot.alone for slot in slots]
        self._totals = [mixture.share[1 + END], *(slot.total for slot in slots)]

    @property
    def log_total(self) -> float:
        return float(np.log2(self._totals).sum())

    def hindsight(self, i: int) -> Floats:
        return np.ones(len(self.marginals[i]))

    def expect(self, factors: Sequence[Floats]) -> Floats:
        means = [marginal @ f for marginal, f in zip(self.marginals, factors, strict=True)]
        return np.asarray(np.prod(means, axis=0))


@kernel
def _forward(arcs: Arcs, nodes: int, coming: Floats, going: int) -> Floats:
    values = np.zeros(nodes)
    for i in range(len(coming)):
        values[i] = coming[i]
    for arc in arcs:
        values[arc["head"]] += arc["weight"] * values[arc["tail"]]
    return values[len(coming) : len(coming) + going]


@kernel
def _backward(arcs: Arcs, nodes: int, going: Floats, coming: int) -> Floats:
    values = np.zeros(nodes)
    for i in range(len(going)):
        values[coming + i] = going[i]
    for arc in arcs[::-1]:
        values[arc["tail"]] += arc["weight"] * values[arc["head"]]
    return values[:coming]


@kernel
def _push(arcs: Arcs, nodes: int, coming: Floats, factor: Floats, words: Indices) -> Floats:
    """`_forward` for many columns at once, each weighed by its factor on the way out."""
    start, columns = coming.shape
    values = np.zeros((nodes, columns))
    for i in range(start):
        for column in range(columns):
            values[i, column] = coming[i, column]
    for arc in arcs:
        head, tail, weight = values[arc["head"]], values[arc["tail"]], arc["weight"]
        for column in range(columns):
            head[column] += weight * tail[column]
    for i, word in enumerate(words):
        for column in range(columns):
            values[start + i, column] *= factor[word, column]
    return values[start : start + len(words)]
