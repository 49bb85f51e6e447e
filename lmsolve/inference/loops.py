"""Sums over a graph with loops, such as that of `a .* in disguise`.

A pass over the graph's runs follows no loop. So guess the values at the far ends of the loop arcs.
One pass then gives better ones, and the true sums are those that a pass leaves as they are. Plain
repetition would get there slowly, since a phrase goes on after most words. So each guess is the
mixture of the earlier results whose errors cancel best, which is Anderson's method.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.graph import LARGE, Graph, Indices, pull, push
from lmsolve.lm.symbols import Floats

# The error that may be left in the values, as a share of their size.
EXACT = 1e-12
EXACT_IF_LARGE = 1e-6
ROUGH = 0.01  # any rougher, and a likely word can seem so rare that a search passes it over
_REMEMBERED = 24  # results that are mixed
_MOST_PASSES = 1000
_LEAST_UNIT = 1e-280  # less is about to underflow, and the graph is then rescaled and summed again
_LETTER_PASSES = 4


class Loops(NamedTuple):
    """groups:  a number for each loop arc; those with one number have values of a like size
    letters: the graph's first nodes, if they are a lattice with loops of its own
    """

    groups: Indices
    letters: Graph | None = None
    entries: Indices | None = None  # of that lattice
    exits: Indices | None = None


def backward(graph: Graph, end: int, loops: Loops) -> Floats:
    """The weight of all paths from each node to `end`."""
    tolerance = EXACT_IF_LARGE if len(graph.loops) > LARGE else EXACT
    return _solved(graph, end, loops, _pass_backward, "head", loops.exits, tolerance)


def forward(graph: Graph, start: int, loops: Loops) -> Floats:
    """The same from `start`. With loops it only guides a search, so a large one is left rough."""
    tolerance = ROUGH if len(graph.loops) > LARGE else EXACT_IF_LARGE
    return _solved(graph, start, loops, _pass_forward, "tail", loops.entries, tolerance)


def _pass_backward(graph: Graph, values: Floats, guesses: Floats) -> Floats:
    pull(graph.loops, values, guesses)
    for run in reversed(graph.runs):
        pull(run, values, values)
    return values


def _pass_forward(graph: Graph, values: Floats, guesses: Floats) -> Floats:
    push(graph.loops, guesses, values)
    for run in graph.runs:
        push(run, values, values)
    return values


def _solved(
    graph: Graph,
    source: int,
    loops: Loops,
    one_pass: Callable[[Graph, Floats, Floats], Floats],
    side: str,
    doors: Indices | None,
    tolerance: float,
) -> Floats:
    values = np.zeros(graph.nodes)
    values[source] = 1
    if not len(graph.loops):
        return one_pass(graph, values, values)
    guesses, group_of = np.zeros(graph.nodes), np.full(graph.nodes, -1)
    group_of[graph.loops[side]] = loops.groups
    cut = np.flatnonzero(group_of >= 0)
    spelling = cut[: cut.searchsorted(loops.letters.nodes if loops.letters else 0)]

    def improved(guess: Floats) -> Floats:
        values.fill(0)
        values[source], guesses[cut] = 1, guess
        better = one_pass(graph, values, guesses).take(cut)
        if loops.letters:  # a word takes many turns of a loop over letters, and they are cheap
            letters = values
            for _ in range(_LETTER_PASSES):
                seeds = np.zeros(loops.letters.nodes)
                seeds[doors] = values[doors]
                letters = one_pass(loops.letters, seeds, letters)
            better[: len(spelling)] = letters[spelling]
        return better

    _settle(improved, group_of[cut], tolerance)
    return values


def _settle(improved: Callable[[Floats], Floats], groups: Indices, tolerance: float) -> None:
    """Improve a guess until that changes it by less than the tolerance."""
    # Each group is measured in its own unit, which is known once some path has reached it.
    members = np.bincount(groups)
    guess, reached, present = np.zeros(len(groups)), -1, np.count_nonzero(members)
    while True:
        result = improved(guess)
        sizes = np.bincount(groups, np.abs(result)) / np.maximum(members, 1)
        sizes[sizes < _LEAST_UNIT] = 0
        if np.count_nonzero(sizes) in (reached, present):
            break
        guess, reached = result, int(np.count_nonzero(sizes))
    scale = 1 / np.where(sizes, sizes * members**0.5, 1)[groups]

    results, errors = np.empty((2, _REMEMBERED, len(groups)))
    products = np.zeros((_REMEMBERED, _REMEMBERED))
    for turn in range(_MOST_PASSES):
        row, known = turn % _REMEMBERED, min(turn + 1, _REMEMBERED)
        results[row] = result
        np.multiply(np.subtract(result, guess, out=errors[row]), scale, out=errors[row])
        products[row, :known] = products[:known, row] = errors[:known] @ errors[row]
        scaled = result * scale
        if products[row, row] <= tolerance**2 * (scaled @ scaled):
            return
        sizes = np.sqrt(products.diagonal()[:known])
        alike = products[:known, :known] / np.outer(sizes, sizes) + 1e-14 * np.eye(known)
        shares = np.linalg.solve(alike, 1 / sizes) / sizes
        guess = shares / shares.sum() @ results[:known]
        result = improved(guess)
    raise InputError("the sums for this fragment do not settle: give more of its letters")
