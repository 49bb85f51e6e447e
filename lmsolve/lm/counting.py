"""Counting n-grams, an order at a time, with integer keys.

An n-gram is a shorter one, its parent, and one more symbol. If "the cat" is bigram 7 and there are
100 symbols, of which "sat" is 42, then the trigram "the cat sat" has the key 742. The distinct keys
are the distinct trigrams, and their places in sorted order number them for the next round.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.arrays import PIECE, distinct, in_threads, pieces
from lmsolve.lm.symbols import END, START, UNKNOWN, Floats, Ints

MOST_PARTS = 32  # into which an order is cut; each costs a pass over the stream


@dataclass
class Counts:
    """The distinct n-grams of one order, sorted by parent and then by symbol."""

    parent: Ints  # the n-gram less its last symbol, as an index into the order below
    symbol: Ints
    total: Floats  # its occurrences
    longest: Floats  # those that no longer n-gram covers, as at the top order or after a start
    extensions: Floats  # how many distinct symbols come before it

    @property
    def continuations(self) -> Floats:
        """Kneser and Ney's count: the distinct symbols before it, or else its occurrences."""
        return self.longest + self.extensions if self.extensions.any() else self.longest

    def of_siblings(self, values: Floats) -> Floats:
        """For each n-gram, the sum of `values` over all that share its context."""
        return _tally(self.parent, values, int(self.parent.max(initial=0)) + 1)[self.parent]


class _Weights:
    """The weight at each position of a stream: a place among the few distinct ones, as a rule."""

    def __init__(self, stream: Ints, weights: Floats | None) -> None:
        self._values, self._places = np.ones(1), np.broadcast_to(np.uint8(0), len(stream))
        if weights is not None and (weights != 1).any():
            self._values = np.unique(weights)
            places = self._values.searchsorted(weights)
            lengths = np.diff(np.flatnonzero(stream == END), prepend=-1)
            self._places = np.repeat(places.astype(np.min_scalar_type(places.max())), lengths)

    def __getitem__(self, positions: slice | NDArray[np.intp]) -> Floats:
        return self._values.take(self._places[positions])


def count(stream: Ints, size: int, order: int, weights: Floats | None = None) -> list[Counts]:
    """Count up to `order` in a padded stream of `size` symbols. No n-gram spans an UNKNOWN.

    `weights`, if given, has one entry for each sequence in the stream.
    """
    weight = _Weights(stream, weights)
    total = longest = np.zeros(size)
    for piece in pieces(len(stream)):
        np.add.at(total, stream[piece], weight[piece])
    if order > 1:
        after_gap = 1 + np.flatnonzero(stream[:-1] == UNKNOWN)
        longest = _tally(stream[after_gap], weight[after_gap], size)
    total[[START, UNKNOWN]] = longest[[START, UNKNOWN]] = 0  # which are never predicted
    symbols = np.arange(size, dtype=np.int32)
    levels = [Counts(np.zeros(size, np.int32), symbols, total, longest, _zeros(size))]

    # node[i] is the n-gram of the order in hand that ends at position i, or -1.
    node = np.where(stream == UNKNOWN, -1, stream)
    del stream
    while len(levels) < order:
        level, node = _next_order(levels[-1], node, weight, size, len(levels) + 1, order)
        if not len(level.symbol):
            break
        levels.append(level)
    return levels


def _next_order(
    below: Counts, node: Ints, weight: _Weights, size: int, n: int, order: int
) -> tuple[Counts, Ints]:
    """The n-grams of order n, and which ends at each position. Fills in `below.extensions`.

    Each is two shorter ones that end side by side: its parent, and then its suffix.
    """
    last = n == order  # then nothing needs `longest`, nor which n-gram ends where
    goes_on = node[1:] >= 0
    if n == 2:
        goes_on &= node[1:] != START

    def find(low: int, high: int, piece: slice) -> tuple[NDArray[Any], ...]:
        """In a piece of the stream, the occurrences of those whose parents lie in a range."""
        nodes = node[:-1][piece]
        ends = np.flatnonzero((nodes >= low) & (nodes < high) & goes_on[piece]) + (piece.start + 1)
        after_gap = node.take(ends[: 0 if last else None] - 2) < 0
        return ends, node.take(ends - 1), node.take(ends), weight[ends], after_gap

    def count_part(parents: tuple[int, int]) -> tuple[Ints, Ints, Ints, Counts]:
        """Those n-grams, with where each occurrence ends, which it is, and each one's suffix."""
        low, high = parents
        found = zip(*(find(low, high, piece) for piece in pieces(len(node) - 1)), strict=True)
        ends, before, after, weights, after_gap = map(np.concatenate, found)
        keys, rank = distinct((before - low).astype(np.int64) * size + below.symbol.take(after))
        suffix = np.empty(len(keys), np.int32)
        suffix[rank] = after
        parent, symbol = (keys // size + low).astype(np.int32), (keys % size).astype(np.int32)
        total = longest = _tally(rank, weights, len(keys))
        if not last:
            opening = below.symbol.take(parent) == START
            longest = np.where(
                opening, total, _tally(rank[after_gap], weights[after_gap], len(keys))
            )
        return ends, rank, suffix, Counts(parent, symbol, total, longest, _zeros(0))

    # No order has more n-grams than there are positions. What stays unwritten takes no memory.
    room, filled = len(node), 0
    parent, symbol, total = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
    longest = total if last else np.empty(room)
    longer = np.full(0 if last else len(node), -1, np.int32)
    below.extensions = np.zeros(len(below.symbol))
    for ends, rank, suffix, part in in_threads(count_part, _ranges(node, len(below.symbol))):
        place = slice(filled, filled + len(suffix))
        parent[place], symbol[place], total[place] = part.parent, part.symbol, part.total
        np.add.at(below.extensions, suffix, 1.0)
        if not last:
            longest[place], longer[ends] = part.longest, rank + filled
        filled = place.stop
    for array in parent, symbol, total, longest:
        array.resize(filled, refcheck=False)
    return Counts(parent, symbol, total, longest, _zeros(filled)), longer


def _ranges(node: Ints, nodes: int) -> list[tuple[int, int]]:
    """Ranges of nodes that come about equally often. Each can be counted apart from the others."""
    parts = min(len(node) // PIECE, MOST_PARTS)
    if parts < 2:
        return [(0, nodes)]
    sample = np.sort(node[:: 1 + len(node) // 10_000].clip(min=0))
    return list(pairwise(sorted({0, *sample[:: 1 + len(sample) // parts].tolist(), nodes})))


def _tally(items: Ints, weights: Floats, size: int) -> Floats:
    """`np.bincount`, without its copy of the items in 64 bits."""
    sums = np.zeros(size)
    np.add.at(sums, items, weights)
    return sums


def _zeros(length: int) -> Floats:
    """Zeros that take no memory, and so cannot be written."""
    return np.broadcast_to(0.0, length)
