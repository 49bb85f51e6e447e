"""Sums over a graph with loops, such as that of `a .* in disguise`.

A pass over the graph's runs follows no loop. But it can take the values at the far ends of the
loop arcs from the pass before, and so each pass counts the paths that take one more turn. The true
sums are those that a pass leaves as they are, and `extrapolation` finds them.

A change matters as far as likely texts pass through its node. So each direction's changes are
weighted by the other direction's sums, and the two are improved in turn.
"""

from typing import NamedTuple

import numpy as np

from lmsolve.inference.extrapolation import Passes, Spelling, room
from lmsolve.inference.graph import LARGE, Graph, Indices, pull, push
from lmsolve.lm.symbols import Floats

# The weighted change that may be left, as a share of the total: forward, and then backward.
_FIRST = 0.01, 5e-4
_IF_LARGE = 1e-3, 1e-6
_IF_SMALL = 1e-6, 0.0
_NEAR = 0.15  # a forward change so small that the first round gives the total to about 1e-6
_AGREED = 1e-3  # between the two directions' totals
_MOST_ROUNDS = 4
_LEAST_UNIT = 1e-280  # less is about to underflow, and the graph is then rescaled and summed again


class Letters(NamedTuple):
    """A lattice with loops of its own, whose nodes are the first of a larger graph."""

    graph: Graph
    entries: Indices
    exits: Indices


class Sums(NamedTuple):
    forward: Floats  # the weight of all paths from the start to each node
    backward: Floats  # and from each node to the end
    rough: bool  # if so, the total is right, but other backward sums may be off by about 1e-3


def settled(
    graph: Graph, start: int, end: int, groups: Indices, letters: Letters | None, may_be_rough: bool
) -> Sums:
    """`groups` has a number for each loop arc. Those with one number have values of a like size."""
    entering = leaving = None
    if letters:
        tails, heads = (np.bincount(letters.graph.loops[side]) for side in ("tail", "head"))
        entering = Spelling(letters.graph, letters.entries, np.flatnonzero(tails))
        leaving = Spelling(letters.graph, letters.exits, np.flatnonzero(heads))
    rows, large = room(graph), len(graph.loops) > LARGE
    onward = Passes(graph, start, Graph.push, entering, rows)
    back = Passes(graph, end, Graph.pull, leaving, rows)

    def into_heads(forward: Floats) -> Floats:
        push(graph.loops, forward, weights := np.zeros(len(forward)))
        return weights

    def from_tails(backward: Floats) -> Floats:
        pull(graph.loops, weights := np.zeros(len(backward)), backward)
        return weights

    forward, changed = onward.extrapolated(_until_reached(onward, groups), _FIRST[0])
    change = changed()
    backward, _ = back.begun(0).extrapolated(into_heads(forward), _FIRST[1], start)
    # The backward changes cancel in the total, so its error is about that of both multiplied.
    rough = large and may_be_rough
    rough = rough and bool(np.abs(change * from_tails(backward)).sum() <= _NEAR * backward[start])
    coarse, fine = _IF_LARGE if large else _IF_SMALL
    rounds = 0 if rough else _MOST_ROUNDS
    for _ in range(rounds):
        forward, _ = onward.begun(forward).extrapolated(from_tails(backward), coarse, end)
        backward, _ = back.begun(backward).extrapolated(into_heads(forward), fine, start)
        if abs(forward[end] - backward[start]) <= _AGREED * abs(backward[start]):
            break
    return Sums(forward[: graph.nodes], backward[: graph.nodes], rough)


def _until_reached(onward: Passes, groups: Indices) -> Floats:
    """Pass forward until paths reach the tails of all the loops that they can.

    Gives weights for those tails, under which each group's values add up to 1.
    """
    tails = onward.graph.loops["tail"].astype(np.intp)
    present, reached = np.count_nonzero(np.bincount(groups)), -1
    onward.make(1, onward.rows[0])
    while True:
        units = np.bincount(groups, np.abs(onward.rows[1].take(tails)))
        units[units < _LEAST_UNIT] = 0
        if np.count_nonzero(units) in (reached, present):
            break
        reached = int(np.count_nonzero(units))
        onward.spell(1)
        onward.begun(onward.rows[1])
    weights = np.zeros(onward.rows.shape[1])
    weights[tails] = (1 / np.where(units, units, 1))[groups]
    return weights
