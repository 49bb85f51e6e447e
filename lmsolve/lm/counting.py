"""Counting n-grams, an order at a time, with integer keys."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.symbols import START, UNKNOWN, Floats, Ints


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
        return self.longest + self.extensions

    def of_siblings(self, values: Floats) -> Floats:
        """For each n-gram, the sum of `values` over all that share its context."""
        return np.bincount(self.parent, values)[self.parent].astype(np.float64, copy=False)


def count(stream: Ints, size: int, order: int, weights: Floats | None = None) -> list[Counts]:
    """Count up to `order` in a padded stream. No n-gram spans an UNKNOWN symbol.

    `weights`, if given, has one entry for each position of the stream.
    """

    def tally(node: Ints, where: NDArray[np.bool_], nodes: int) -> Floats:
        chosen = None if weights is None else weights[where]
        return np.bincount(node[where], chosen, nodes).astype(np.float64)

    predicted = (stream != START) & (stream != UNKNOWN)
    # node[i] is the n-gram of the current order that ends at position i, or -1.
    node, ends = np.where(stream == UNKNOWN, -1, stream), predicted
    parent, symbol = np.zeros(size, np.int32), np.arange(size, dtype=np.int32)
    levels: list[Counts] = []
    while True:
        nodes = len(symbol)
        longer = np.zeros(len(stream), bool)
        if len(levels) + 1 < order:
            longer[1:] = predicted[1:] & (node[:-1] >= 0)
        keys = node[:-1][longer[1:]].astype(np.int64) * size + stream[longer]
        distinct, rank = _distinct(keys, nodes * size)
        suffix = np.empty(len(distinct), np.int32)
        suffix[rank] = node[longer]
        extensions = np.bincount(suffix, minlength=nodes).astype(np.float64)
        total, longest = tally(node, ends, nodes), tally(node, ends & ~longer, nodes)
        levels.append(Counts(parent, symbol, total, longest, extensions))
        if not len(distinct):
            return levels
        parent, symbol = (part.astype(np.int32) for part in np.divmod(distinct, size))
        node, ends = np.full(len(stream), -1, np.int32), longer
        node[longer] = rank


def _distinct(keys: NDArray[np.int64], limit: int) -> tuple[NDArray[np.int64], Ints]:
    """The distinct keys, sorted, and each key's rank among them."""
    if limit > 16 * len(keys):
        distinct, rank = np.unique(keys, return_inverse=True)
        return distinct, rank.astype(np.int32)
    seen = np.zeros(limit, bool)  # with so few possible keys, a table beats a sort
    seen[keys] = True
    distinct = np.flatnonzero(seen)
    ranks = np.empty(limit, np.int32)
    ranks[distinct] = np.arange(len(distinct))
    return distinct, ranks[keys]
