"""The unlisted words that a fragment allows.

They may have any length, so they get no exits of their own. At each junction one UNKNOWN exit is
the entry of the letter lattice, and the lattice's own exit there is the arrival of an UNKNOWN. All
junctions share the one lattice, so it grows only as the automaton does.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import Graph, Indices, Records, arcs_of, joined, rescale
from lmsolve.inference.index import ModelIndex
from lmsolve.inference.lattice import ENTRY, EXIT, Speller, lay
from lmsolve.inference.layout import Between
from lmsolve.inference.loops import Letters
from lmsolve.inference.spellings import Named, Spellings
from lmsolve.inference.word_graph import WordGraph
from lmsolve.lm.symbols import FIRST, Floats

MAX_ARCS = 2**26
_NOISE = 1e-11  # of the listed words' weight on the lattice, which is left when they are taken off


class UnlistedWords:
    """entries, exits: the lattice's two nodes at each state between words
    named:          the `listed` words, to be taken off the lattice, and the derived ones
    """

    def __init__(self, index: ModelIndex, speller: Speller, listed: Records) -> None:
        self.lattice = lay(index.letter_trie, speller, MAX_ARCS)
        self._states = np.flatnonzero(speller.between)
        roots = self.lattice.layers[:, 0].astype(np.intp)
        self.entries, self.exits = roots[self._states] + ENTRY, roots[self._states] + EXIT
        derived, spelling = index.word_tries[1].matches(speller), index.spelling
        added = spelling.derived.probability[derived["word"]] / spelling.letter_weight
        weights = np.append(-index.spelled(listed["word"]), added)
        derived["word"] += len(index.vocabulary)
        words, (codes, places) = joined([listed, derived]), index.known_codes
        starts, ends = (np.cumsum(speller.between) - 1).take([words["start"], words["end"]])
        self._ends = ends
        places, weights = places.take(words["word"] - FIRST), weights * words["weight"]
        self.named = Named(codes, places, starts, self.exits.take(ends), weights)

    def between(self) -> Between:
        """The lattice's arcs, with one for all the named words from each junction to each other."""
        (tails, heads, _, _), symbol, arcs, layers, spans = self.lattice
        starts, ends, weights = _added_up(self.named.starts, self._ends, self.named.weights)
        named, back = arcs_of(self.entries[starts], self.exits[ends], weights), ends <= starts
        onward, own = named[~back], starts[~back].searchsorted(np.arange(len(self._states) + 1))
        runs = [[onward[start:stop]] for start, stop in pairwise(own.tolist())]

        # A junction's words begin after all that ends there, and before its entry backs off.
        looping = np.flatnonzero((tails >= heads) & (spans[:, 0] < spans[:, 1]))
        gaps, bounds = spans[looping].tolist()[::-1], layers[self._states, 2].tolist()
        for following, (start, stop) in zip(runs, pairwise([*bounds, len(arcs)]), strict=True):
            while gaps and gaps[-1][0] < stop:
                following.append(arcs[start : gaps[-1][0]])
                start = max(start, gaps.pop()[1])
            following.append(arcs[start:stop])

        loops = [named[back], *(arcs[slice(*spans[edge])] for edge in looping)]
        groups = np.append(self._states[ends[back]], heads[looping].repeat([*map(len, loops[1:])]))
        cut, letters = joined(loops), None
        if len(looping):
            spelling = [run for following in runs for run in following[1:]]
            letters = Letters(
                Graph(spelling, joined(loops[1:]), len(symbol)), self.entries, self.exits
            )
        return Between([[], *runs], cut, groups.astype(np.intp), letters)

    def hollow(self, graph: WordGraph) -> NDArray[np.bool_]:
        """Which entries lead to listed words alone, so that all they have is rounding error."""
        named = self._rescaled(graph)
        taken = np.abs(named.weights * graph.backward[named.ends])
        noise = _NOISE * np.bincount(named.starts, taken, len(self.entries))
        hollow: NDArray[np.bool_] = np.abs(graph.backward[self.entries]) <= noise
        return hollow

    def spellings(self, graph: WordGraph) -> Spellings:
        (tails, heads, _, _), _, arcs, _, spans = self.lattice
        if len(graph.exponents):  # the graph has rescaled the runs, but its own copy of the loops
            arcs = arcs.copy()
            for edge in np.flatnonzero(tails >= heads):
                rescale(arcs[slice(*spans[edge])], graph.exponents)
        starts, lattice = self.entries[:-1], self.lattice._replace(arcs=arcs)
        totals = graph.backward[starts]
        return Spellings(lattice, graph.backward, starts, totals, 1.0, self._rescaled(graph))

    def letters(self, graph: WordGraph) -> Floats:
        """States × codes: the chance that the lattice reads each from each, named words aside."""
        (tails, _, weights, between), symbol, arcs, _, spans = self.lattice
        read = np.zeros((len(between), weights.shape[1]))
        for tail, span in zip(tails, spans, strict=True):
            own = arcs[slice(*span)]
            paths = graph.forward[own["tail"]] * own["weight"] * graph.backward[own["head"]]
            read[tail] += np.bincount(symbol[own["head"]], paths, weights.shape[1])
        return read

    def named_chances(self, graph: WordGraph) -> Floats:
        named = self._rescaled(graph)
        reached: Floats = graph.forward[self.entries][named.starts]
        return reached * named.weights * graph.backward[named.ends]

    def _rescaled(self, graph: WordGraph) -> Named:
        if not len(graph.exponents):
            return self.named
        arcs = arcs_of(self.entries[self.named.starts], self.named.ends, self.named.weights)
        rescale(arcs, graph.exponents)
        return self.named._replace(weights=arcs["weight"])


def _added_up(starts: Indices, ends: Indices, weights: Floats) -> tuple[Indices, Indices, Floats]:
    """The weight from each start to each end. No word goes far, so the table is a narrow band."""
    strides = ends - starts
    least = strides.min(initial=0)
    width = strides.max(initial=0) - least + 1
    sums = np.bincount(starts * width + (strides - least), weights).astype(np.float64)
    starts, strides = np.divmod(cells := np.flatnonzero(sums), width)
    return starts, starts + strides + least, sums[cells]
