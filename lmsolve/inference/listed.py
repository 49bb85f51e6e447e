"""Finding the words of a list that fit some cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.cells import Cells
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, Codes, Ints
from lmsolve.lm.vocabulary import Vocabulary, as_strings

Bits = NDArray[np.uint64]


class Listed(NamedTuple):
    """Words of one length, in alphabetical order."""

    ids: Ints
    spellings: Codes


class WordIndex:
    """For each length, cell and letter, the set of the words that have it there, a bit a word."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._by_length: dict[int, tuple[Bits, Codes, int]] = {}

    def fitting(self, cells: Cells) -> Listed:
        length = len(cells.shown)
        sets, spellings, first = self._by_length.get(length) or self._index(length)
        return Listed(*_match(sets, spellings, first, cells.codes, cells.allowed))

    def _index(self, length: int) -> tuple[Bits, Codes, int]:
        spellings = self.vocabulary.matrix(length)
        sets = _sets(spellings, self.vocabulary.codec.size)
        indexed = self._by_length[length] = sets, spellings, self.vocabulary.ids(length).start
        return indexed


def find(spellings: Codes, sought: Codes) -> NDArray[np.intp]:
    """The row of each sought spelling among some in alphabetical order, or -1."""
    if not spellings.size:  # there are none, or just the empty one
        return np.full(len(sought), len(spellings) - 1)
    rows, wanted = as_strings(spellings), as_strings(sought)
    at = np.minimum(np.searchsorted(rows, wanted), len(rows) - 1)
    return np.where(rows[at] == wanted, at, -1)


@kernel
def _sets(spellings: Codes, size: int) -> Bits:
    count, length = spellings.shape
    sets = np.zeros((length, size, (count + 63) // 64), np.uint64)
    for word in range(count):
        for cell in range(length):
            sets[cell, spellings[word, cell], word >> 6] |= np.uint64(1) << np.uint64(word & 63)
    return sets


@kernel
def _match(
    sets: Bits, spellings: Codes, first: int, shown: Codes, allowed: NDArray[np.bool_]
) -> tuple[Ints, Codes]:
    count, length = spellings.shape
    fit = np.full(sets.shape[2], ~np.uint64(0))
    for cell in range(length):
        for code in range(len(allowed)):
            having = sets[cell, code]
            if shown[cell] == END and not allowed[code]:
                for block in range(len(fit)):
                    fit[block] &= ~having[block]
            elif shown[cell] == code != END:
                for block in range(len(fit)):
                    fit[block] &= having[block]
    ids, found = np.empty(count + 1, np.int32), 0
    for block in range(len(fit)):
        if fit[block]:
            for word in range(64 * block, min(64 * block + 64, count)):
                ids[found] = first + word
                found += np.int64(fit[block] >> np.uint64(word & 63) & np.uint64(1))
    fitting = np.empty((found, length), np.uint8)
    for i in range(found):
        for cell in range(length):
            fitting[i, cell] = spellings[ids[i] - first, cell]
    return ids[:found].copy(), fitting
