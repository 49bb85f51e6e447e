"""Sums over a graph with loops, such as that of `a .* in disguise`.

A pass over the graph's runs follows no loop. But it can take the values at the far ends of the
loop arcs from the pass before, and so each pass counts the paths that take one more turn. The true
sums are those that a pass leaves as they are. Plain repetition gets there slowly, since a phrase
goes on after most words. So we extrapolate, by mixing the passes in such a way that their changes
cancel out. If a phrase goes on half of the time, two passes give

    values    1    1.5            -1 × 1 + 2 × 1.5 = 2, which is the true sum,
    changes   1    0.5            because -1 × 1 + 2 × 0.5 = 0

The forward sums come first, and are left rough. They say how much each backward sum matters, so
the backward changes can be made to cancel where it counts. The error in the total is then about
the product of the two errors.
"""

from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.graph import Graph, Indices, Pass, push
from lmsolve.lm.symbols import Floats

_MIXED = 16  # passes, after which it starts again from their mixture
_MOST_PASSES = 1000
_GAUGES = 512  # sums of many values each, by which a pass's change is judged
_TOTAL = 10  # how much more the change in their total counts
_ROUNDING = 2e-16
_LEAST_UNIT = 1e-280  # less is about to underflow, and the graph is then rescaled and summed again
_LETTER_PASSES = 4


class Tolerance(NamedTuple):
    """The change that may be left in the values, as a share of their size."""

    forward: float
    backward: float


EXACT = Tolerance(1e-6, 1e-12)
FOR_SAMPLES = Tolerance(0.01, 1e-6)  # which are drawn by the backward sums of all the nodes
FOR_TOTAL = Tolerance(0.01, 3e-4)  # with a rougher forward, a search can pass over a likely word


class Letters(NamedTuple):
    """A lattice with loops of its own, whose nodes are the first of a larger graph."""

    graph: Graph
    entries: Indices
    exits: Indices


class _Spelling(NamedTuple):
    """Such a lattice, as passes in one direction see it."""

    graph: Graph
    doors: Indices  # by which the larger graph's values come in
    far_ends: Indices  # of its loops


def settled(
    graph: Graph,
    start: int,
    end: int,
    groups: Indices,
    letters: Letters | None,
    tolerance: Tolerance,
) -> tuple[Floats, Floats]:
    """The weight of all paths from `start` to each node, and from each node to `end`.

    `groups` has a number for each loop arc. Those with one number have values of a like size.
    """
    entering = leaving = None
    if letters:
        tails, heads = (np.bincount(letters.graph.loops[side]) for side in ("tail", "head"))
        entering = _Spelling(letters.graph, letters.entries, np.flatnonzero(tails))
        leaving = _Spelling(letters.graph, letters.exits, np.flatnonzero(heads))
    rows = np.zeros((_MIXED + 1, graph.nodes + -graph.nodes % _GAUGES))
    passes = _Passes(graph, start, Graph.push, entering, rows)
    forward = passes.extrapolated(passes.until_reached(groups), tolerance.forward)

    flows, rows[0] = np.zeros(len(forward)), 0
    push(graph.loops, forward, flows)
    passes = _Passes(graph, end, Graph.pull, leaving, rows)
    passes.make(1)
    backward = passes.extrapolated(flows, tolerance.backward)
    return forward[: graph.nodes], backward[: graph.nodes]


class _Passes(NamedTuple):
    """Passes in one direction. Each is a row of values, and follows on from the row before."""

    graph: Graph
    source: int
    one_pass: Pass
    spelling: _Spelling | None
    rows: Floats

    def make(self, row: int) -> None:
        self.rows[row] = 0
        self.rows[row, self.source] = 1
        self.one_pass(self.graph, self.rows[row], self.rows[row - 1])

    def spell(self, row: int) -> tuple[Indices, Floats]:
        """A word takes many turns of a loop over letters. They are cheap, so take some more.

        Gives the nodes whose values that changes, and by how much.
        """
        if not self.spelling:
            return np.empty(0, np.intp), np.empty(0)
        (graph, doors, far_ends), letters = self.spelling, self.rows[row]
        for _ in range(_LETTER_PASSES):
            letters, earlier = np.zeros(graph.nodes), letters
            letters[doors] = earlier[doors]
            self.one_pass(graph, letters, earlier)
        changes = letters[far_ends] - self.rows[row, far_ends]
        self.rows[row, far_ends] += changes
        return far_ends, changes

    def until_reached(self, groups: Indices) -> Floats:
        """Go on until paths reach the tails of all the loops that they can.

        Gives weights for those tails, under which each group's values add up to 1.
        """
        tails = self.graph.loops["tail"].astype(np.intp)
        present, reached = np.count_nonzero(np.bincount(groups)), -1
        while True:
            self.make(1)
            units = np.bincount(groups, np.abs(self.rows[1].take(tails)))
            units[units < _LEAST_UNIT] = 0
            if np.count_nonzero(units) in (reached, present):
                break
            self.spell(1)
            self.rows[0], reached = self.rows[1], int(np.count_nonzero(units))
        weights = np.zeros(self.rows.shape[1])
        weights[tails] = (1 / np.where(units, units, 1))[groups]
        return weights

    def extrapolated(self, weights: Floats, tolerance: float) -> Floats:
        """Go on from the first two rows, until the weighted values of a mixture hardly change."""

        def gauges(row: int) -> Floats:
            both = weights.reshape(-1, _GAUGES), self.rows[row].reshape(-1, _GAUGES)
            return np.asarray(np.einsum("ij,ij->j", *both))

        before, after = [gauges(0)], []  # of what each pass began from, and of what it gave
        for _ in range(_MOST_PASSES):
            last = len(before)
            after.append(gauges(last))
            shares, left = _cancelling(np.subtract(after, before))
            left /= np.abs(shares @ after).sum() or 1
            nodes, changes = self.spell(last)
            before.append(
                after[-1] + np.bincount(nodes % _GAUGES, weights[nodes] * changes, _GAUGES)
            )
            if left <= tolerance or last == _MIXED:
                mixture: Floats = shares @ self.rows[1 : last + 1]
                if left + _ROUNDING * np.abs(shares).sum() <= tolerance:
                    return mixture
                self.rows[0] = mixture
                before, after = [gauges(0)], []
            self.make(len(before))
        raise InputError("the sums for this fragment do not settle: give more of its letters")


def _cancelling(changes: Floats) -> tuple[Floats, float]:
    """Shares that sum to 1, under which some rows add up to the least; and how much that is."""
    changes = np.column_stack([changes, _TOTAL * changes.sum(axis=1)])
    shares = np.linalg.lstsq((changes[:-1] - changes[-1]).T, -changes[-1], rcond=1e-14)[0]
    shares = np.append(shares, 1 - shares.sum())
    return shares, float(np.abs(shares @ changes).sum())
