"""The words that fit some evidence, joined by the word model and summed forward and backward.

A *junction* is a place between words. Its *exits* are the words that can come next, and each leads
to another junction, where that word is an *arrival*. For `hot ?dog`:

    junction   0       1            2     3
    exits      START   hot, hotdog  dog   END
    lead to    1       2,   3       3

A board is the case in which every exit leads to the very next junction. An exit stands for a kind
of listed words, or as UNKNOWN for words that are not listed. Its weight multiplies the word model's
probability of it; for UNKNOWN, of any word at all.
"""

from itertools import chain, pairwise
from math import inf, log2
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference import loops, ngrams
from lmsolve.inference.graph import (
    NO_ARCS,
    NO_PATH,
    Graph,
    Indices,
    Records,
    arcs_of,
    joined,
    rescale,
)
from lmsolve.inference.loops import Loops
from lmsolve.inference.ngram_arcs import Laid
from lmsolve.inference.ngram_arrays import WORD, Marks
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import Floats, Ints
from lmsolve.lm.words import Mixture

# A total below this, or above its inverse, is summed again with a power of two out of each node.
UNDERFLOW = 1e-200


class Junctions(NamedTuple):
    """The first exit is START and the last is END. Each exit becomes the arrival `next`."""

    exits: Records
    arrivals: Records
    starts: Ints  # a row for each junction, and one more: its first exit and its first arrival

    @classmethod
    def in_a_row(cls, exits: Records, counts: list[int]) -> Self:
        """Each exit is an arrival at the next junction, so one node serves as both."""
        exits["node"] = exits["next"] = np.arange(len(exits))
        starts = np.zeros((len(counts) + 1, 2), np.int32)
        starts[1:, 0] = np.cumsum(counts)
        starts[1:, 1] = starts[:-1, 0]
        return cls(exits, exits, starts)

    @classmethod
    def of(cls, exits: Records, at: Ints, to: Ints, first_node: int = 0) -> Self:
        """Each exit is `at` a junction, in rising order, and leads `to` any other.

        Exits that bring one word to one junction share an arrival, and so share all that follows.
        """
        junctions = np.arange(at[-1] + 2)
        exits["node"] = first_node + np.arange(len(exits))
        arrivals, exits["next"], firsts = _distinct(exits, to, junctions, first_node + len(exits))
        return cls(
            exits, arrivals, np.column_stack([at.searchsorted(junctions), firsts]).astype(np.int32)
        )

    def of_exits(self, exits: Indices | Ints) -> Indices:
        """The junction that each of some exits is at."""
        return self.starts[:, 0].searchsorted(exits, "right") - 1

    def of_arrivals(self, arrivals: Indices | Ints) -> Indices:
        return self.starts[:, 1].searchsorted(arrivals, "right") - 1


def _distinct(
    exits: Records, places: Ints | Indices, junctions: Indices, first_node: int
) -> tuple[Records, Indices, Indices]:
    """A node for each distinct word at each place; each exit's; and the first at each junction."""
    keys, own = np.unique(places.astype(np.int64) << 32 | exits["word"], return_inverse=True)
    words = np.empty(len(keys), WORD)
    words["word"], words["weight"] = keys & 0xFFFFFFFF, 1
    words["node"] = first_node + np.arange(len(keys))
    return words, own, keys.searchsorted(junctions.astype(np.int64) << 32)


def _carried(pairs: Records, arrivals: NDArray[np.uint32], places: Indices) -> Records:
    """Pairs as `ngrams.trigrams` takes them, at the junction that they lead to."""
    carried = np.empty_like(pairs)
    carried["arrives"], carried["leaves"], carried["node"] = arrivals, places, pairs["node"]
    return carried


def _each_exit(words: NDArray[np.uint32], word_of: Indices) -> tuple[Indices, Indices]:
    """A row for each exit of each of some words: the word's place among them, and the exit."""
    by_word, counts = np.argsort(word_of, kind="stable"), np.bincount(word_of)
    places = np.repeat(np.arange(len(words)), counts[words])
    offsets = np.cumsum(counts)[words] - np.cumsum(counts[words])
    return places, by_word[offsets[places] + np.arange(len(places))]


def _deal(
    arcs: Records, at: Indices, to: Indices, runs: list[list[Records]]
) -> tuple[Records, Indices]:
    """Give each junction a run of its arcs that lead on. Returns the rest, and where they lead."""
    onward, back = np.flatnonzero(to > at), np.flatnonzero(to <= at)
    bounds, kept = at[onward].searchsorted(np.arange(len(runs) + 1)).tolist(), arcs.take(onward)
    for own, (start, stop) in zip(runs, pairwise(bounds), strict=True):
        own.append(kept[start:stop])
    return arcs.take(back), to[back]


class Between(NamedTuple):
    """The arcs of a letter lattice, which lies between the junctions and has the first nodes."""

    runs: list[list[Records]]  # for each junction, those that follow it
    loops: Records
    about_loops: Loops


class WordGraph:
    """runs:     for each junction, the arcs into its exits and pairs; `crossings` lead out
    pairs:    each arrival's, with the exit that it `leaves` by; they begin at `leading`
    backward: for each node, the weight of all ways on from it
    score:    the log2 weight of all texts
    """

    def __init__(self, mixture: Mixture, junctions: Junctions, between: Between | None = None):
        self.mixture, self.junctions = mixture, junctions
        self.exits, self.arrivals, self.starts = junctions
        self._first, self._last = int(self.exits[0]["node"]), int(self.arrivals[-1]["node"])
        if self.arrivals is self.exits:
            self._lay_in_a_row()
        else:
            self._lay_anyhow(between)
        self.backward = loops.backward(self.graph, self._last, self._loops)
        self.exponents, shift = np.zeros(0, np.int32), 0
        if not UNDERFLOW < self.backward[self._first] < 1 / UNDERFLOW:
            shift = self._rescale()
            self.backward = loops.backward(self.graph, self._last, self._loops)
        self.total = float(self.backward[self._first]) if shift > NO_PATH else 0.0
        self.score = log2(self.total) + shift if self.total > 0 else -inf
        self._forward: Floats | None = None

    def _lay_in_a_row(self) -> None:
        """The n-grams lead straight into the exits, and a pair is carried on as it is."""
        laid = Laid(self.mixture, *self.junctions, self._last + 1)
        self.pairs, self.leading = laid.pairs, laid.leading
        carried = _carried(self.pairs, self.pairs["leaves"], np.arange(len(self.pairs)))
        self.runs, self._loops = laid.runs(carried), Loops(np.empty(0, np.intp))
        self.crossings: list[list[Records]] = [[] for _ in self.runs]
        self.graph = Graph([run for own in self.runs for run in own], NO_ARCS, laid.nodes)

    def _lay_anyhow(self, between: Between | None) -> None:
        """The n-grams lead into each distinct word, and from there an arc into each of its exits.

        So each pair has a copy for each exit too. An arc that leads back to a junction is a loop.
        """
        exits, arrivals, starts = self.junctions
        at, to = self.junctions.of_exits(np.arange(len(exits))), self.leads_to()
        words, word_of, firsts = _distinct(exits, at, np.arange(len(starts)), self._last + 1)
        bounds = np.column_stack([firsts, starts[:, 1]]).astype(np.int32)
        laid = Laid(self.mixture, words, arrivals, bounds, self._last + 1 + len(words))

        copied, taken = _each_exit(laid.pairs["leaves"], word_of)
        self.pairs, self.leading = (
            laid.pairs.take(copied),
            copied.searchsorted(laid.leading).astype(np.int32),
        )
        self.pairs["leaves"], self.pairs["node"] = taken, laid.nodes + np.arange(len(copied))
        carried = _carried(self.pairs, exits["next"][taken], copied)
        self.runs = laid.runs(carried.take(np.argsort(to[taken], kind="stable")))

        into_exits = arcs_of(words["node"][word_of], exits["node"], exits["weight"])
        into_pairs = arcs_of(laid.pairs["node"][copied], self.pairs["node"], exits["weight"][taken])
        crossing = np.flatnonzero(exits["node"] >= self._first)  # the others enter the lattice
        crossings = arcs_of(exits["node"], arrivals["node"][exits["next"]], 1.0).take(crossing)
        self.crossings = [[] for _ in self.runs]
        _deal(into_exits, at, at + 1, self.runs)
        back = [
            _deal(into_pairs, at[taken], to[taken], self.runs),
            _deal(crossings, at[crossing], to[crossing], self.crossings),
        ]
        runs, self._loops = [self.runs, self.crossings], Loops(np.empty(0, np.intp))
        if between:
            runs, self._loops = [*runs, between.runs], between.about_loops
            back.append((between.loops, len(starts) + self._loops.groups))
        self._loops = self._loops._replace(groups=np.concatenate([groups for _, groups in back]))
        in_order = [run for own in zip(*runs, strict=True) for run in chain(*own) if len(run)]
        self.graph = Graph(in_order, joined([arcs for arcs, _ in back]), laid.nodes + len(copied))

    def leads_to(self) -> Indices:
        """The junction that each exit leads to."""
        return self.junctions.of_arrivals(self.exits["next"])

    def _rescale(self) -> int:
        """Bring every sum near 1, and return the power of two that this takes out of the total.

        A search multiplies the weights of exits, so all that arrives at a junction shares a power.
        """
        exponents = self.exponents = self.graph.exponents(self._last)
        powers = np.full(len(self.starts), exponents.min())
        arrives_at = self.junctions.of_arrivals(np.arange(len(self.arrivals)))
        np.maximum.at(powers, arrives_at, exponents[self.arrivals["node"]])
        to, powers[0] = self.leads_to(), powers[1]
        exponents[self.arrivals["node"]] = powers[arrives_at]
        exponents[self.exits["node"]] = powers[to]
        exponents[self.pairs["node"]] = powers[to[self.pairs["leaves"]]]
        letters = [self._loops.letters.loops] if self._loops.letters else []  # a copy of their own
        for run in *self.graph.runs, self.graph.loops, *letters:
            rescale(run, exponents)
        by = powers[to] - powers[self.junctions.of_exits(np.arange(len(to)))]
        self.exits["weight"] = np.ldexp(self.exits["weight"], np.clip(by, -2000, 1000))
        return int(powers[1])

    @property
    def forward(self) -> Floats:
        """For each node, the weight of all ways to it, divided by the total."""
        if self._forward is None:
            values = loops.forward(self.graph, self._first, self._loops)
            self._forward = np.multiply(values, 1 / self.total if self.total > 0 else 0, out=values)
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
