"""Finding where passes over a graph with loops would end up, from only a few of them.

Plain repetition gets there slowly, since a phrase goes on after most words. So the passes are
mixed, in such a way that their changes cancel out. If a phrase goes on half of the time, two
passes give

    values    1    1.5            -1 × 1 + 2 × 1.5 = 2, which is the true sum,
    changes   1    0.5            because -1 × 1 + 2 × 0.5 = 0

If a few plain passes are not enough, each further one begins from the best mixture so far. That is
Anderson's method.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.graph import Graph, Indices, Pass
from lmsolve.lm.symbols import Floats

_PLAIN = 10  # passes
_MIXED = 24  # passes at most
_NOISY, _MOST_PASSES = 200, 1000
_LETTER_PASSES = 4
_GAUGES = 512
_TOGETHER = 10  # how much more the change in all the gauges together counts
_LOOPING = 5  # the total counts for at most so many times what takes a loop, for rare texts' sake
_ROUNDING = 1e-12  # of the weighted values: a change that cannot be made much smaller


class Spelling(NamedTuple):
    """A lattice whose nodes are a larger graph's first, as passes in one direction see it."""

    graph: Graph
    doors: Indices  # by which the larger graph's values come in
    far_ends: Indices  # of its own loops


def room(graph: Graph) -> Floats:
    """The rows for `Passes`. Those that are never written take no memory."""
    return np.zeros((_MIXED + 1, graph.nodes + -graph.nodes % _GAUGES))


class Passes(NamedTuple):
    """Passes in one direction. Row 0 has the values that they begin from, and each fills a row."""

    graph: Graph
    source: int
    one_pass: Pass
    spelling: Spelling | None
    rows: Floats

    def make(self, row: int, earlier: Floats) -> None:
        self.rows[row] = 0
        self.rows[row, self.source] = 1
        self.one_pass(self.graph, self.rows[row], earlier)

    def begun(self, values: Floats | float) -> Self:
        self.rows[0] = values
        self.make(1, self.rows[0])
        return self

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

    def extrapolated(
        self, weights: Floats, tolerance: float, sink: int | None = None
    ) -> tuple[Floats, Callable[[], Floats]]:
        """Go on from the first pass until a mixture hardly changes. Gives that mixture, and a
        function that gives its change until the rows are used again.

        The weighted change must be under a `tolerance` of the total, which is the value at the
        `sink`, or else that of all the weighted values.
        """
        before, after = np.zeros((2, _MIXED, _GAUGES))  # what each pass began from, and gave
        earlier, results = self.rows[0], self.rows[1:]
        before[0] = _gauges(weights, earlier)
        for turn in range(_MOST_PASSES):
            row, known, following = turn % _MIXED, min(turn + 1, _MIXED), (turn + 1) % _MIXED
            after[row] = _gauges(weights, results[row])
            nodes, changes = self.spell(row + 1)
            shares, left = _cancelling(after[:known] - before[:known])
            size = np.abs(shares @ after[:known]).sum()
            total = size if sink is None else abs(shares @ results[:known, sink])
            allowed = max(tolerance * min(total, _LOOPING * size), _ROUNDING * size)
            # If mixtures have long promised a change that no pass gives, all that is left is noise.
            moved = np.abs(after[row] - before[row]).sum()
            if turn > _PLAIN and (moved <= allowed or (turn > _NOISY and left <= _ROUNDING * size)):
                return results[row].copy(), partial(np.subtract, results[row], earlier)
            if turn >= _PLAIN:
                earlier = shares @ results[:known]
                before[following] = _gauges(weights, earlier)
            elif left + 1e-16 * np.abs(shares).sum() * size <= allowed:  # large shares round badly
                of_change = -np.diff(shares, prepend=0, append=0)
                return shares @ results[:known], partial(np.dot, of_change, self.rows[: known + 1])
            else:
                spelled = np.bincount(nodes % _GAUGES, weights[nodes] * changes, _GAUGES)
                earlier, before[following] = results[row], after[row] + spelled
            self.make(following + 1, earlier)
        raise InputError("the sums for this fragment do not settle: give more of its letters")


def _gauges(weights: Floats, values: Floats) -> Floats:
    """A few sums that stand for many weighted values. Node i counts in gauge i % _GAUGES."""
    both = weights.reshape(-1, _GAUGES), values.reshape(-1, _GAUGES)
    return np.asarray(np.einsum("ij,ij->j", *both))


def _cancelling(changes: Floats) -> tuple[Floats, float]:
    """Shares that sum to 1, under which some rows add up to the least; and how much that is."""
    changes = np.column_stack([changes, _TOGETHER * changes.sum(axis=1)])
    sizes = np.abs(changes).max(axis=1)
    if not sizes.all():
        return np.eye(len(sizes))[sizes.argmin()], 0.0
    scaled = changes / sizes[:, None]
    alike = scaled @ scaled.T
    alike += 1e-14 * np.diag(alike.diagonal())  # as some rows may be nearly the same
    shares = np.linalg.solve(alike, sizes.min() / sizes) * sizes.min() / sizes
    shares /= shares.sum()
    return shares, float(np.abs(shares @ changes).sum())
