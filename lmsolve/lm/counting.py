"""Counting n-grams, an order at a time, with integer keys.

An n-gram is a shorter one, its parent, and one more symbol. If "the cat" is bigram 7 and there are
100 symbols, of which "sat" is 42, then the trigram "the cat sat" has the key 742. The distinct keys
are the distinct trigrams, and their places in sorted order number them for the next round.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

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
        sums = np.zeros(self.parent.max(initial=0) + 1)
        np.add.at(sums, self.parent, values)  # np.bincount would copy the parents in 64 bits
        return sums[self.parent]


class _Weights(NamedTuple):
    """The weight at position i is `values[places[i]]`. Few values differ, so places are small."""

    values: Floats
    places: NDArray[Any]

    @classmethod
    def of(cls, stream: Ints, weights: Floats | None) -> Self:
        if weights is None or (weights == 1).all():
            return cls(np.ones(1), np.broadcast_to(np.uint8(0), len(stream)))
        values = np.unique(weights)
        places = values.searchsorted(weights).astype(np.min_scalar_type(len(values)))
        return cls(values, np.repeat(places, np.diff(np.flatnonzero(stream == END), prepend=-1)))

    def tally(self, items: Ints, places: NDArray[Any], size: int) -> Floats:
        """The summed weight of each item."""
        sums = np.zeros(size)
        for piece in pieces(len(items)):
            np.add.at(sums, items[piece], self.values.take(places[piece]))
        return sums


def count(stream: Ints, size: int, order: int, weights: Floats | None = None) -> list[Counts]:
    """Count up to `order` in a padded stream of `size` symbols. No n-gram spans an UNKNOWN.

    `weights`, if given, has one entry for each sequence in the stream.
    """
    weight = _Weights.of(stream, weights)
    total = longest = weight.tally(stream, weight.places, size)
    if order > 1:
        after_gap = 1 + np.flatnonzero(stream[:-1] == UNKNOWN)
        longest = weight.tally(stream[after_gap], weight.places[after_gap], size)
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
        later = ends[:0] if last else ends  # for what only a later order needs
        keys = (node.take(ends - 1) - low).astype(np.int64) * size
        suffixes = node.take(ends)
        keys += below.symbol.take(suffixes)
        return keys, suffixes, weight.places[ends], later.astype(np.int32), node.take(later - 2) < 0

    def count_part(parents: tuple[int, int]) -> tuple[Ints, Ints, Ints, Counts]:
        """Those n-grams, with where each occurrence ends, which it is, and each one's suffix."""
        low, high = parents
        found = (find(low, high, piece) for piece in pieces(len(node) - 1))
        keys, suffixes, places, ends, after_gap = map(np.concatenate, zip(*found, strict=True))
        keys, rank = distinct(keys)
        suffix = np.empty(len(keys), np.int32)
        suffix[rank] = suffixes
        parent, symbol = (keys // size + low).astype(np.int32), (keys % size).astype(np.int32)
        total = longest = weight.tally(rank, places, len(keys))
        if not last:
            opening = below.symbol.take(parent) == START
            alone = weight.tally(rank[after_gap], places[after_gap], len(keys))
            longest = np.where(opening, total, alone)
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


def _zeros(length: int) -> Floats:
    """Zeros that take no memory, and so cannot be written."""
    return np.broadcast_to(0.0, length)
