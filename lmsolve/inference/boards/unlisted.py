"""The spellings that fit some cells and are no candidates of their own, taken together."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.boards.cells import Cells, columns
from lmsolve.inference.boards.listed import find
from lmsolve.inference.boards.reveals import less, settle, summary
from lmsolve.inference.graph import Indices, Records, precision, pull
from lmsolve.inference.index import ModelIndex
from lmsolve.inference.lattice import ENTRY, EXIT, Lattice, Speller, lay
from lmsolve.inference.scratch import Scratch
from lmsolve.inference.spellings import Named, Spellings
from lmsolve.kernels import inlined, kernel, unsigned
from lmsolve.lm.symbols import END, Codes, Floats, Ints

TINY = 1e-290  # a mass below this has begun to underflow
_BLOCK = 64  # arcs


class WeightedWords(NamedTuple):
    """Spellings of one length in alphabetical order, with a weight each."""

    codes: Codes
    weights: Floats


class Unlisted:
    """`scale` times the spellings on the lattice, less the `listed` ones, plus some `named` ones.

    mass:    of all that
    summary: of the same, as `reveals` has it, scaled to sum to 1
    """

    def __init__(
        self,
        index: ModelIndex,
        cells: Cells,
        rule: Speller | None,
        scale: float,
        listed: WeightedWords,
        *named: WeightedWords,
    ) -> None:
        self._index, self._cells, self._rule, self._scale = index, cells, rule, scale
        self._listed, self._named = listed, [each for each in named if len(each.codes)]
        blanks, size = cells.blanks, len(cells.free)
        totals = summary(listed.codes, blanks, listed.weights, size)
        if scale:
            spelled = self._summed() if rule else index.summaries.get(cells, self._summed)
            totals = less(spelled, totals)
        totals *= scale
        for codes, weights in self._named:
            totals += summary(codes, blanks, weights, size)
        self.mass = float(totals[-1, END]) if totals[-1, END] > TINY else 0.0
        self.summary = settle(totals / (self.mass or np.inf))
        self.nbytes = sum(codes.nbytes + weights.nbytes for codes, weights in (listed, *named))

    def _lattice(self, scratch: Scratch | None = None) -> Lattice:
        return lay(self._index.letter_trie, self._rule or self._cells.speller(), scratch=scratch)

    def _summed(self) -> Floats:
        scratch = self._index.scratch
        return lattice_summary(self._lattice(scratch), self._cells, scratch)

    def parts(self, spellings: Codes) -> Floats:
        """The part of the mass that each of some fitting spellings is."""
        mass = self._scale * self._index.letters.probabilities(spellings)
        mass[find(self._listed.codes, spellings) >= 0] = 0
        for codes, weights in self._named:
            rows = find(codes, spellings)
            mass += weights[rows] * (rows >= 0)
        parts: Floats = mass / (self.mass or np.inf)
        return parts

    def spellings(self) -> Spellings:
        """The same words, to be spelled out. Their weights are their parts."""
        lattice = self._lattice()
        codes = np.concatenate([each.codes for each in (self._listed, *self._named)])
        weights = [-self._scale * self._listed.weights, *(each.weights for each in self._named)]
        named = Named(
            np.pad(codes, ((0, 0), (0, 1)), constant_values=END).ravel(),
            np.arange(len(codes)) * (codes.shape[1] + 1),
            np.zeros(len(codes), np.intp),
            np.full(len(codes), lattice.layers[-2, 0] + EXIT, np.intp),
            np.concatenate(weights) / self.mass,
        )
        parts = _backward(lattice), np.array([ENTRY]), np.ones(1), self._scale / self.mass
        return Spellings(lattice, *parts, named)


def _backward(lattice: Lattice) -> Floats:
    backward = np.zeros(len(lattice.symbol))
    backward[lattice.layers[-2, 0] + EXIT] = 1
    pull(lattice.arcs, backward, backward)
    return backward


def lattice_summary(lattice: Lattice, cells: Cells, scratch: Scratch) -> Floats:
    """The summary of all the spellings on one word's lattice, whose states are in cell order."""
    (tails, heads, _, _), symbol, arcs, layers, _ = lattice
    backward, (column, width) = _backward(lattice), columns(cells.free)
    totals = np.zeros((len(cells.blanks) + 1, len(column)))
    if len(cells.blanks) and backward[ENTRY] > 0:
        forward, places = np.zeros(len(symbol)), np.zeros((len(layers), 2), np.intp)
        most = _place(tails, heads, layers, places)
        real = precision(len(arcs), backward[ENTRY])
        rows = scratch.empty("rows", 2 * most * width, real).reshape(2, most, width)
        _forward(
            arcs, layers, places, symbol, cells.blanks, column, forward, backward, rows, totals
        )
        totals[-1] *= cells.allowed
    totals[:, END] = backward[ENTRY]
    return totals


@kernel
def _place(tails: Ints, heads: Ints, layers: Ints, places: Indices) -> int:
    """For each state, the cell that it follows and that cell's first node. Gives the most nodes."""
    places[0, 0], most = -1, 0
    for edge in range(len(heads)):
        state, cell = heads[edge], places[tails[edge], 0] + 1
        first = places[state - 1, 1] if places[state - 1, 0] == cell else layers[state, 0]
        places[state, 0], places[state, 1] = cell, first
        most = max(most, layers[state + 1, 0] - first)
    return most


@kernel
def _forward(
    arcs: Records,
    layers: Ints,
    places: Indices,
    symbol: Codes,
    blanks: Indices,
    column: Indices,
    forward: Floats,
    backward: Floats,
    rows: NDArray[Any],
    totals: Floats,
) -> None:
    """The forward pass, which from the first blank to the last has a column for each letter.

    A node's row holds the weight of the paths to it on which that letter has shown. Only two
    cells' rows are kept at a time.
    """
    forward[ENTRY], blank, before = 1, 0, 0
    shown = np.zeros(rows.shape[2])
    for state in range(len(layers) - 1):
        cell, first, low, high = (
            places[state, 0],
            places[state, 1],
            layers[state, 0],
            layers[state + 1, 0],
        )
        if cell > blanks[-1]:
            break
        if state and cell != places[state - 1, 0]:
            blank, before = blank + (blanks[blank] < cell), places[state - 1, 1]
        own, coming = rows[cell % 2], rows[1 - cell % 2]
        reading = arcs[layers[state, 1] : layers[state, 2]]
        if cell == blanks[-1]:  # all that follows is in the backward values, so it needs no rows
            several = len(blanks) > 1
            _finish(
                reading, symbol, column, forward, backward, several, coming, before, totals, shown
            )
            continue
        if cell >= blanks[0]:
            for row in range(low - first, high - first):
                for c in range(len(shown)):
                    own[unsigned(row), c] = 0
        _push(reading, forward, cell > blanks[0], coming, before, own, first)
        if cell == blanks[blank]:  # each node's own letter has just shown, on all the paths to it
            here = totals[blank]
            for node in range(unsigned(low + 1), unsigned(high)):
                code, reached = symbol[node], forward[node]
                here[code] += reached * backward[node]
                own[node - unsigned(first), unsigned(column[code])] = reached
        backoffs = arcs[layers[state, 2] : layers[state + 1, 1]]
        _push(backoffs, forward, cell >= blanks[0], own, first, own, first)
    for code in range(len(column)):
        totals[-1, code] += shown[column[code]]


@inlined
def _finish(
    arcs: Records,
    symbol: Codes,
    column: Indices,
    forward: Floats,
    backward: Floats,
    with_rows: bool,
    rows: Floats,
    first: int,
    totals: Floats,
    shown: Floats,
) -> None:
    """Read the last blank. A letter shows if it has shown before, or else if it is read now."""
    leaving = 0.0
    for i in range(len(arcs)):
        tail, head = arcs[i]["tail"], arcs[i]["head"]
        onward, code, row = arcs[i]["weight"] * backward[head], symbol[head], unsigned(tail - first)
        totals[-2, code] += forward[tail] * onward
        before = rows[row, unsigned(column[code])] if with_rows else 0.0
        totals[-1, code] += (forward[tail] - before) * onward
        leaving += onward
        if with_rows and (i + 1 == len(arcs) or arcs[i + 1]["tail"] != tail):
            for c in range(len(shown)):
                shown[c] += rows[row, c] * leaving
            leaving = 0.0


@inlined
def _push(
    arcs: Records,
    forward: Floats,
    with_rows: bool,
    tails: Floats,
    first_tail: int,
    heads: Floats,
    first_head: int,
) -> None:
    """The heads' rows lie all over memory. So each block's are first read in a loop so short that
    the processor fetches many at once, which saves a fifth of the time.
    """
    last = unsigned(heads.shape[1] - 1)
    for start in range(0, len(arcs), _BLOCK):
        block, fetched = arcs[start : start + _BLOCK], 0.0
        for i in range(len(block)):
            forward[block[i]["head"]] += block[i]["weight"] * forward[block[i]["tail"]]
        if not with_rows:
            continue
        for i in range(len(block)):
            head = unsigned(block[i]["head"] - first_head)
            fetched += heads[head, 0] * heads[head, last]
        forward[0] += 0 * fetched  # or the compiler would leave that loop out
        for i in range(len(block)):
            arc = block[i]
            tail, head = unsigned(arc["tail"] - first_tail), unsigned(arc["head"] - first_head)
            weight = heads.dtype.type(arc["weight"])
            for c in range(heads.shape[1]):
                heads[head, c] += weight * tails[tail, c]
