"""A smoothed n-gram over integer symbols, be they letters, words or word classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.symbols import END, START, UNKNOWN, Floats, Ints

MAX_ORDER = 32
_LEAST_REST = 1e-12  # so that rounding never rules a symbol out


@dataclass(frozen=True, eq=False)
class NGram:
    """A trie in flat arrays, an order at a time, in interpolated form:

        P(s | context) = share(context, s) + rest(context) · P(s | shorter context)

    A context's rest is one less its children's shares, so every context sums to 1 by
    construction. Node 0 is the empty context, and node 1 + s is the unigram s.

    first:  node i's children are the nodes first[i] to first[i + 1] - 1, sorted by symbol
    symbol: the last symbol of each node
    share:  negative only where an imported back-off model gives less than backing off would

    `fixed_orders` had too few counts for the smoother to estimate its parameters.
    """

    first: Ints
    symbol: Ints
    share: Floats
    fixed_orders: tuple[int, ...] = ()

    @classmethod
    def of(cls, unigram: Floats, *levels: tuple[Ints, Ints, Floats]) -> Self:
        """From the unigram and, for each higher order, sorted (parent, symbol, share) arrays.

        A parent is an index into the order below.
        """
        sizes = [len(unigram), *(len(symbol) for _, symbol, _ in levels)]
        first = np.zeros(sum(sizes) + 2, np.int32)  # at first, each node's number of children
        first[:2], start = (1, sizes[0]), 2
        for (parent, _, _), size in zip(levels, sizes, strict=False):
            np.add.at(first[start : start + size], parent, np.int32(1))
            start += size
        symbols = [np.append(END, np.arange(sizes[0])), *(level[1] for level in levels)]
        share = np.concatenate([[0.0], unigram, *(level[2] for level in levels)])
        return cls(np.cumsum(first, out=first), np.concatenate(symbols, dtype=np.int32), share)

    @property
    def size(self) -> int:
        """How many symbols there are, markers included."""
        return int(self.first[1]) - 1

    @property
    def unigram(self) -> Floats:
        return self.share[1 : self.size + 1]

    @cached_property
    def levels(self) -> list[range]:
        """The nodes of order 0, 1, 2, ..."""
        starts = [0, 1]
        while starts[-1] < len(self.symbol):
            starts.append(int(self.first[starts[-1]]))
        return [range(*pair) for pair in pairwise(starts)]

    @property
    def order(self) -> int:
        return len(self.levels) - 1

    def parents(self) -> Ints:
        """The parent of each node; the root is its own."""
        nodes = np.arange(len(self.symbol), dtype=np.int32)
        return np.concatenate([nodes[:1], np.repeat(nodes, np.diff(self.first))])

    @cached_property
    def rest(self) -> Floats:
        """What each context leaves to the next shorter one."""
        contexts = np.flatnonzero(self.first[1:] != self.first[:-1])
        rest = np.ones(len(self.symbol))
        given = np.add.reduceat(self.share, self.first[contexts])
        rest[contexts] = np.maximum(1 - given, _LEAST_REST)
        return rest

    def following(self, history: Sequence[int]) -> Floats:
        """The probability of every symbol after a history: the formula above, shortest first."""
        row = self.unigram.copy()
        for start in reversed(range(max(len(history) - self.order + 1, 0), len(history))):
            children = self._children(history[start:])
            if children.start < children.stop:
                row *= max(1 - self.share[children].sum(), _LEAST_REST)
                row[self.symbol[children]] += self.share[children]
        return np.maximum(row, 0, out=row)

    def _children(self, context: Sequence[int]) -> slice:
        children = slice(*self.first[:2])
        for sought in context:
            node = children.start + self.symbol[children].searchsorted(np.int32(sought))
            if node == children.stop or self.symbol[node] != sought:
                return slice(0, 0)
            children = slice(*self.first[node : node + 2])
        return children

    def check(self) -> None:
        """Refuse arrays that are not such a trie, before a kernel indexes them."""
        first, symbol, nodes = self.first, self.symbol, len(self.symbol)
        if len(first) != nodes + 1 or len(self.share) != nodes or nodes <= UNKNOWN + 1:
            raise InputError("an n-gram's arrays differ in length")
        if first[0] != 1 or first[-1] != nodes or (first[1:] < first[:-1]).any():
            raise InputError("an n-gram's contexts are out of order")
        node = 0
        for _ in range(MAX_ORDER + 1):
            node = first[node]
        if node != nodes:
            raise InputError(f"an n-gram is not a tree of order at most {MAX_ORDER}")
        if self.size <= UNKNOWN or (symbol[1 : self.size + 1] != np.arange(self.size)).any():
            raise InputError("an n-gram lacks some unigrams")
        rises = np.concatenate([[True], symbol[1:] > symbol[:-1], [True]])
        rises[first] = True
        if symbol.min() < 0 or symbol.max() >= self.size or not rises.all():
            raise InputError("an n-gram's symbols are out of range or out of order")
        if any(first[1 + marker] != first[2 + marker] for marker in (END, UNKNOWN)):
            raise InputError("an n-gram looks past an end or an unknown symbol")
        proper = self.unigram.min() >= 0 and abs(self.unigram.sum() - 1) < 1e-6
        bounded = self.share.min() > -1e6 and self.share.max() < 1 + 1e-6
        if not (proper and bounded and self.unigram[START] == 0 < self.unigram[END] < 1):
            raise InputError("an n-gram's probabilities are not a distribution")
