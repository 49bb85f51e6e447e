"""The words that fit some evidence, joined by the word model and summed forward and backward."""

from math import inf, log2

import numpy as np

from lmsolve.inference import ngrams
from lmsolve.inference.graph import NO_PATH, Graph, Pass, Records, rescale
from lmsolve.inference.junctions import Junctions
from lmsolve.inference.layout import Layout
from lmsolve.inference.loops import settled
from lmsolve.inference.ngram_arrays import Marks
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import Floats, Ints
from lmsolve.lm.words import Mixture

# A total below this, or above its inverse, is summed again with a power of two out of each node.
UNDERFLOW = 1e-200


class WordGraph:
    """It has the parts of its `Junctions` and of their `Layout`, and these sums:

    backward: for each node, the weight of all ways on from it
    score:    the log2 weight of all texts
    rough:    whether it has so many loops that only that total is quite right, if that is allowed
    """

    def __init__(
        self, mixture: Mixture, junctions: Junctions, layout: Layout, may_be_rough: bool = False
    ) -> None:
        self.mixture, self.junctions = mixture, junctions
        self.exits, self.arrivals, self.starts = junctions
        self.graph, self.runs, self.crossings = layout.graph, layout.runs, layout.crossings
        self.pairs, self.leading = layout.pairs, layout.leading
        self._groups, self._letters = layout.groups, layout.letters
        self._first, self._last = int(self.exits[0]["node"]), int(self.arrivals[-1]["node"])
        self._reaching, self.backward, self.rough = self._sums(may_be_rough)
        self.exponents, shift = np.zeros(0, np.int32), 0
        if not UNDERFLOW < self.backward[self._first] < 1 / UNDERFLOW:
            shift = self._rescale()
            self._reaching, self.backward, self.rough = self._sums(may_be_rough)
        self.total = float(self.backward[self._first]) if shift > NO_PATH else 0.0
        self.score = log2(self.total) + shift if self.total > 0 else -inf
        self._forward: Floats | None = None

    def _sums(self, may_be_rough: bool) -> tuple[Floats | None, Floats, bool]:
        """As `settled` gives them. Without loops, the forward sums can wait till they are used."""
        if len(self.graph.loops):
            ends = self._first, self._last
            return settled(self.graph, *ends, self._groups, self._letters, may_be_rough)
        return None, self._passed(Graph.pull, self._last), False

    def _passed(self, one_pass: Pass, source: int) -> Floats:
        values = np.zeros(self.graph.nodes)
        values[source] = 1
        one_pass(self.graph, values, values)
        return values

    def _rescale(self) -> int:
        """Bring every sum near 1, and return the power of two that this takes out of the total.

        A search multiplies the weights of exits, so all that arrives at a junction shares a power.
        """
        exponents = self.exponents = self.graph.exponents(self._last)
        powers = np.full(len(self.starts), exponents.min())
        arrives_at = self.junctions.of_arrivals(np.arange(len(self.arrivals)))
        np.maximum.at(powers, arrives_at, exponents[self.arrivals["node"]])
        to, powers[0] = self.junctions.to(), powers[1]
        exponents[self.arrivals["node"]] = powers[arrives_at]
        exponents[self.exits["node"]] = powers[to]
        exponents[self.pairs["node"]] = powers[to[self.pairs["leaves"]]]
        runs = [run if run.flags.writeable else run.copy() for run in self.graph.runs]  # if shared
        self.graph = self.graph._replace(runs=runs)
        letters = [self._letters.graph.loops] if self._letters else []  # a copy of their own
        for run in *self.graph.runs, self.graph.loops, *letters:
            rescale(run, exponents)
        by = powers[to] - powers[self.junctions.at()]
        self.exits["weight"] = np.ldexp(self.exits["weight"], np.clip(by, -2000, 1000))
        return int(powers[1])

    @property
    def forward(self) -> Floats:
        """For each node, the weight of all ways to it, divided by the total."""
        if self._forward is None:
            values = self._reaching
            values = self._passed(Graph.push, self._first) if values is None else values
            self._forward = values * (1 / self.total if self.total > 0 else 0)
        return self._forward

    def let_go(self) -> None:
        """Free the arcs, which take most of the memory. Only the two passes need them."""
        _ = self.forward
        self.runs, self.crossings, self.graph = [], [], self.graph._replace(runs=[])

    def marginals(self) -> Floats:
        """The probability that a text takes each exit; with loops, roughly how often it does."""
        marginals = np.empty(len(self.exits))
        _marginals(self.exits, self.pairs, self.forward, self.backward, marginals)
        return marginals

    def extensions(self, histories: Ints, words: Records, exits: Ints) -> tuple[Floats, Floats]:
        """For some words after each history: their weighted probability, and the weight of all
        that can follow. Both hold a history's words together, one history after another.

        A history is the word before last, an arrival, and the range of `words` that may come.
        """
        asked, lengths = histories.copy(), histories[:, 3] - histories[:, 2]
        asked[:, 1] = self.arrivals["word"][histories[:, 1]]
        (chances, onward), most = np.empty((2, lengths.sum())), lengths.max(initial=0)
        marks = Marks.room(self.mixture, most)
        ngrams.following(self.mixture, asked, words, marks, np.empty(most + 1), chances)
        parts = self.pairs, self.leading, self.backward, np.zeros(len(self.exits))
        _onward(histories, words, exits, *parts, onward)
        return chances, onward


@kernel
def _marginals(
    exits: Records, pairs: Records, forward: Floats, backward: Floats, marginals: Floats
) -> None:
    for e in range(len(exits)):
        marginals[e] = forward[exits[e]["node"]] * backward[exits[e]["node"]]
    for p in range(len(pairs)):
        marginals[pairs[p]["leaves"]] += forward[pairs[p]["node"]] * backward[pairs[p]["node"]]
    for e in range(len(exits)):
        marginals[e] = max(marginals[e], 0.0)


@kernel
def _onward(
    histories: Ints,
    words: Records,
    exits: Ints,
    pairs: Records,
    leading: Ints,
    backward: Floats,
    corrections: Floats,
    onward: Floats,
) -> None:
    at = 0
    for h in range(len(histories)):
        own = range(leading[histories[h, 1]], leading[histories[h, 1] + 1])
        for p in own:
            corrections[pairs[p]["leaves"]] = backward[pairs[p]["node"]]
        for i in range(histories[h, 2], histories[h, 3]):
            onward[at] = backward[words[i]["node"]] + corrections[exits[i]]
            at += 1
        for p in own:
            corrections[pairs[p]["leaves"]] = 0
