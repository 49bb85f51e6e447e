"""The joint distribution of a board's words, each of which depends on the two before it."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lmsolve.inference import links, passes
from lmsolve.inference.cells import Cells
from lmsolve.inference.graph import ARC, LARGE
from lmsolve.inference.kinds import Kinds, absences, kinds
from lmsolve.inference.layers import Layer, layer
from lmsolve.inference.lexicon import Lexicon
from lmsolve.inference.listed import Listed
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
    """

    def __init__(
        self, lexicon: Lexicon, words: Sequence[Cells], category: str | None, width: int | None
    ) -> None:
        self.mixture = mixture = lexicon.words.mixture(category)
        kept, names = lexicon.cache.get, [START, *words, END]
        keys = [(name, width, id(mixture)) for name in names]
        stages = [
            kept(key, partial(_stage, lexicon, mixture, name, width))
            for key, name in zip(keys, names, strict=True)
        ]
        self.stages: list[Stage] = stages[1:-1]
        self.slots = [stage.slot for stage in self.stages]
        layers = [stage.layer for stage in stages]
        self.links: list[links.Link] = [
            kept(key, partial(links.link, mixture, *two))
            for key, two in zip(pairwise(keys), pairwise(layers), strict=True)
        ]
        self._steps = [_step(layers[0], None, _NO_ARCS)]
        for i, going in enumerate(self.links):
            trigrams = _NO_ARCS
            if i and len(self.links[i - 1].pairs):
                parts = self.links[i - 1], layers[i], going, layers[i + 1]
                trigrams = kept(
                    tuple(keys[i - 1 : i + 2]), partial(links.trigrams, mixture, *parts)
                )
            self._steps.append(_step(layers[i + 1], going, trigrams))
        self._forward, self._totals, values = [], [], np.ones(1)
        for step in self._steps:
            values, total = passes.forward(step, values)
            self._forward.append(values)
            self._totals.append(total)

    @cached_property
    def backward(self) -> list[Floats]:
        """For each slot, the backward values of its layer's words and then of its pairs."""
        values, backward = np.zeros(self._steps[-1].nodes), []
        values[0] = 1
        for i in range(len(self.slots), 0, -1):
            values = passes.backward(*self._steps[i : i + 2], values, self._totals[i + 1])
            backward.append(values)
        return backward[::-1]

    @cached_property
    def marginals(self) -> list[Floats]:
        """For each slot, the probability of each of its candidates."""
        each = zip(self._steps[1:], self._forward[1:], self.backward, self.stages, strict=False)
        return [passes.marginal(*values, stage.kinds) for *values, stage in each]

    def worth(self, i: int) -> tuple[Floats, Floats]:
        return self.slots[i].worth(self.marginals[i])

    def gains(self, i: int, options: Options) -> Floats:
        """What each option's probability under the word model is multiplied by, going forward."""
        factors = self.slots[i].factors
        gains: Floats = factors[options.candidates] / factors.max() * options.parts
        return gains / self._totals[i + 1]

    def misses(self, precise: bool) -> Floats:
        """For each code, the probability that no blank holds it."""
        large = not precise and sum(len(step.outward) for step in self._steps) > LARGE
        each = self._expect([stage.absent for stage in self.stages], np.float32 if large else float)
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
        return self._expect(factors, float)

    def _expect(self, factors: Sequence[Floats], precision: type) -> Floats:
        """The expected product of one factor from each slot, given as kinds × columns."""
        real = np.dtype(precision).type
        values = np.ones((1, max(factor.shape[1] for factor in factors)), real)
        each = zip(self._steps, self._totals, (_NO_FACTOR, *factors, _NO_FACTOR), strict=True)
        for step, total, factor in each:
            values = passes.columns(step, values, total, factor, real)
        return values[0].astype(np.float64)


def _stage(lexicon: Lexicon, mixture: Mixture, name: Cells | int, width: int | None) -> Stage:
    """The stage for some cells, or for the marker START or END."""
    if isinstance(name, Cells):
        slot = lexicon.slot(name, width)
    else:
        slot = Slot(
            Cells(b"", b""), Listed(np.array([name], np.int32), np.empty((1, 0), np.uint8)), 1.0
        )
    words = kinds(slot.ids, slot.factors, lexicon.likeness(len(slot.cells.shown)))
    own, absent = layer(mixture, words.ids, words.factors), _NO_FACTOR
    if len(slot.blanks):
        absent = absences(words, slot.spellings, slot.blanks, slot.cells.allowed, slot.rest)
    arrays = *words, own.tokens, own.held, own.inward, own.outward, absent
    return Stage(slot, words, own, absent, slot.nbytes + sum(array.nbytes for array in arrays))


_BEGIN = np.array([(0, 0, 1.0)], ARC)


def _step(own: Layer, link: links.Link | None, trigrams: np.ndarray) -> passes.Step:
    if link is None:
        return passes.Step(
            _BEGIN, trigrams, _NO_ARCS, _NO_ARCS, own.outward, 1, np.empty(0, np.int32), own.nodes
        )
    arcs = link.arcs, trigrams, own.inward, link.corrections, own.outward
    return passes.Step(*arcs, len(own.ids), link.seconds, own.nodes + len(link.pairs))
