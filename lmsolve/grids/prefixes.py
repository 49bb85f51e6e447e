"""Where words may start: a filter that spares the search almost every cell of a large grid.

A few letters in a line are packed into a key. A table gives, for each key, a mask of the letters
that can come next in a word that begins so: its low half for reading on, its high half for reading
back. So one pass serves a heading and its opposite. The filter lets through some starts that lead
nowhere, and never holds back a true one.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from lmsolve.grids.grid import MARGIN, CodedWords, Codes, Grid, Indices
from lmsolve.grids.paths import Paths, opposite

_MAX_KEYS = 2**20
_BLOCK = 2**17  # cells at a time, so that the temporaries stay near the cache


class PrefixFilter:
    def __init__(self, grid: Grid, words: CodedWords, chosen: Indices, paths: Paths) -> None:
        self.grid, self.headings = grid, list(paths.turns)
        self.base = min(len(grid.alphabet), 32)  # the letters of a large alphabet share digits
        keys = min(_MAX_KEYS, 16 * grid.height * grid.width)
        # Only the first step of a winding path is known: a key of one letter, and the mask.
        sizes = [size for size in range(2, MARGIN) if self.base**size <= keys and not paths.winds]
        self.size = max(sizes, default=1)

        onward = np.zeros(self.base**self.size, np.uint8)
        starts, lengths = words.starts[chosen], words.lengths[chosen]
        key = np.zeros(len(starts), np.intp)
        for depth in range(1, self.size + 1):
            key = key * self.base + words.letters[starts + depth - 1] % self.base
            if (ended := lengths == depth).any():  # anything may follow a whole word
                onward.reshape(self.base**depth, -1)[key[ended]] = 0xF
                key, starts, lengths = key[~ended], starts[~ended], lengths[~ended]
        np.bitwise_or.at(onward, key, _bit(words.letters[starts + self.size]))
        self.masks = onward | onward.reshape([self.base] * self.size).T.ravel() << 4

    def batches(self, band: int) -> Iterator[tuple[Indices, Indices]]:
        """The positions and headings worth following, for `band` cells at a time."""
        grid = self.grid
        # A key that is read backwards may begin in the margin, if its word is short.
        begin, end = grid.origin - (self.size - 1) * (grid.pitch + 1), len(grid.flat) - grid.origin
        bands = (self._starts(first, min(first + band, end)) for first in range(begin, end, band))
        if not grid.wrap:
            yield from bands
            return
        # Keys stop at the edges, so near them every start is followed.
        inner = np.zeros(len(grid.flat), bool)
        grid.view(inner)[self.size : -self.size, self.size : -self.size] = True
        yield from ((at[inner[at]], heading[inner[at]]) for at, heading in bands)
        rim, headings = np.flatnonzero(~inner & (grid.flat > 0)), np.array(self.headings, np.int8)
        for at in np.array_split(rim, 1 + len(rim) * len(headings) // band):
            yield at.repeat(len(headings)), np.tile(headings, len(at))

    def _starts(self, begin: int, end: int) -> tuple[Indices, Indices]:
        """Those of the keys that begin in a range."""
        block = max(_BLOCK, 4 * self.grid.pitch)
        found = [
            (positions, heading)
            for first in range(begin, end, block)
            for positions, heading in self._scan(first, min(block, end - first))
            if heading in self.headings
        ]
        positions, headings = zip(*found, strict=True)
        lengths = [len(part) for part in positions]
        return np.concatenate(positions), np.repeat(np.array(headings, np.int8), lengths)

    def _scan(self, first: int, count: int) -> Iterator[tuple[Indices, int]]:
        base, size, pad = self.base, self.size, self.grid.pitch + 1
        letters = self.grid.flat[first - pad : first + count + size * pad]
        digits = (letters & 31).astype(np.uint16)
        places = [digits * np.min_scalar_type(base ** (p + 1)).type(base**p) for p in range(size)]
        after = _bit(letters)
        before = after << 4
        for axis in sorted({heading % 4 for heading in self.headings}):
            stride = int(self.grid.strides[axis])
            at = {n: slice(pad + n * stride, pad + n * stride + count) for n in range(-1, size + 1)}
            keys = reduce(np.add, (places[p][at[size - 1 - p]] for p in range(size)))
            masks = self.masks.take(keys)
            masks &= after[at[size]] | before[at[-1]]
            passed = np.flatnonzero(masks != 0)
            masks = masks[passed]
            yield first + passed[masks & 0xF > 0], axis
            yield first + passed[masks > 0xF] + (size - 1) * stride, opposite(axis)


def _bit(letters: Codes) -> NDArray[np.uint8]:
    """Four classes of letters: masks of a byte keep the table in the cache."""
    return (1 << (letters & 3)).astype(np.uint8)
