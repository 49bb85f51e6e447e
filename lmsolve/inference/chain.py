"""The joint distribution of a board's words, each of which depends on the two before it."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lmsolve.inference import links, passes
from lmsolve.inference.cells import Cells
from lmsolve.inference.graph import ARC, LARGE, Records
from lmsolve.inference.indexing import ModelIndex
from lmsolve.inference.kinds import Kinds, absences, kinds
from lmsolve.inference.layers import Layer, layer
from lmsolve.inference.slot import Options, Slot
from lmsolve.lm.symbols import END, START, Floats
from lmsolve.lm.words import Mixture

_NO_ARCS, _NO_FACTOR = np.empty(0, ARC), np.empty((0, 0))


class Stage(NamedTuple):
    """A slot, and its part of the graph."""

    slot: Slot
    kinds: Kinds
    layer: Layer
    absent: Floats  # kinds × the letters not called; empty where the slot has no blanks
    nbytes: int


class Chain:
    """Forward-backward over a graph with a layer for the start, each slot, and the end.

    Layers, and the links between them, are remembered: the first boards of all games are alike.

    links:     into each slot
    backward:  for each slot, the backward values of its layer's nodes and then of its pairs
    marginals: for each slot, the probability of each of its candidates
    """

    def __init__(self, index: ModelIndex, words: Sequence[Cells], category: str | None) -> None:
        self.mixture = mixture = index.words.mixture(category)
        kept = index.cache.get
        names: list[Cells | int] = [START, *words, END]
        keys = [(name, id(mixture)) for name in names]
        stages = [kept(key, partial(_stage, index, mixture, key[0])) for key in keys]
        self.stages: list[Stage] = stages[1:-1]
        self.slots = [stage.slot for stage in self.stages]
        layers = [stage.layer for stage in stages]
        self.links: list[links.Link] = [
            kept(key, partial(links.link, mixture, *two))
            for key, two in zip(pairwise(keys), pairwise(layers), strict=True)
        ]
        self._steps = []
        for i, going in enumerate(self.links):
            trigrams = _NO_ARCS
            if i and len(self.links[i - 1].pairs):
                parts = mixture, self.links[i - 1], layers[i], going, layers[i + 1]
                trigrams = kept(tuple(keys[i - 1 : i + 2]), partial(links.trigrams, *parts))
            self._steps.append(_step(layers[i + 1], going, trigrams))
        self._pass_forward(passes.start(layers[0].outward, layers[0].nodes))
        self._pass_backward()

    def _pass_forward(self, values: Floats) -> None:
        self._forward, self._totals = [], []
        for step in self._steps:
            values, total = passes.forward(step, values)
            self._forward.append(values)
            self._totals.append(total)

    def _pass_backward(self) -> None:
        self.backward: list[Floats] = []
        self.marginals: list[Floats] = []
        values = np.zeros(self._steps[-1].nodes)
        values[0] = 1
        for i in reversed(range(len(self.slots))):
            step, following = self._steps[i : i + 2]
            values = passes.backward(step, following, values, self._totals[i + 1])
            self.backward.insert(0, values)
            marginal = passes.marginal(step, self._forward[i], values, self.stages[i].kinds)
            self.marginals.insert(0, marginal)

    def worth(self, i: int) -> tuple[Floats, Floats]:
        return self.slots[i].worth(self.marginals[i])

    def gains(self, i: int, options: Options) -> Floats:
        """What each option's probability under the word model is multiplied by, going forward."""
        factors = self.slots[i].factors
        gains: Floats = factors[options.candidates] / factors.max() * options.parts
        return gains / self._totals[i]

    def misses(self, precise: bool) -> Floats:
        """For each code, the probability that no blank holds it."""
        large = not precise and sum(len(step.outward) for step in self._steps) > LARGE
        each = self._expect([stage.absent for stage in self.stages], single=large)
        allowed = next(slot.cells.allowed for slot in self.slots if len(slot.blanks))
        misses = np.ones(len(allowed))
        misses[allowed] = each[: np.count_nonzero(allowed)]
        return misses

    def probabilities(self, phrases: Sequence[Options]) -> Floats:
        """The probability of each of some phrases, which are given a slot at a time."""
        factors = []
        for (_, candidates, parts), stage in zip(phrases, self.stages, strict=True):
            factors.append(np.zeros((len(stage.kinds.ids), len(parts))))
            kind, part = stage.kinds.of[candidates], stage.kinds.parts[candidates]
            factors[-1][kind, np.arange(len(parts))] = part * parts
        return self._expect(factors, single=False)

    def _expect(self, factors: Sequence[Floats], single: bool) -> Floats:
        """The expected product of one factor from each slot, given as kinds × columns.

        Before the first slot that has a factor and after the last, all columns are alike.
        """
        given, steps = [i for i, factor in enumerate(factors) if len(factor)], self._steps
        first, last, like = given[0], given[-1], np.empty(0, np.float32 if single else np.float64)
        values = passes.begin(steps[first], self._forward[first], factors[first], like)
        for i in range(first + 1, last + 1):
            values = passes.columns(steps[i - 1], values, steps[i], self._totals[i], factors[i])
        return passes.finish(steps[last], values, self.backward[last])


def _stage(index: ModelIndex, mixture: Mixture, name: Cells | int) -> Stage:
    """The stage for some cells, or for the marker START or END."""
    slot = index.slot(name) if isinstance(name, Cells) else index.marker(name)
    words = kinds(slot.ids, slot.factors, index.shelf(len(slot.cells.shown)).likeness(mixture))
    own, absent = layer(mixture, words.ids, words.factors), _NO_FACTOR
    if len(slot.blanks):
        absent = absences(words, slot.spellings, slot.blanks, slot.cells.allowed, slot.rest)
    arrays = *words, own.tokens, own.held, own.inward, own.outward, absent
    return Stage(slot, words, own, absent, slot.nbytes + sum([array.nbytes for array in arrays]))


def _step(own: Layer, link: links.Link, trigrams: Records) -> passes.Step:
    arcs = link.arcs, trigrams, own.inward, link.corrections, own.outward
    return passes.Step(*arcs, len(own.ids), link.seconds, own.nodes + len(link.pairs))
