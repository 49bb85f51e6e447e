"""Finding the words of a list that fit some cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.cells import Cells
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, FIRST, Codes, Ints
from lmsolve.lm.vocabulary import Vocabulary, as_strings

Bits = NDArray[np.uint64]
_ONE = np.uint64(1)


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
            sets[cell, spellings[word, cell], word >> 6] |= _ONE << np.uint64(word & 63)
    return sets


@kernel
def _match(
    sets: Bits, spellings: Codes, first: int, shown: Codes, allowed: NDArray[np.bool_]
) -> tuple[Ints, Codes]:
    count, length = spellings.shape
    banned = [code for code in range(FIRST, len(allowed)) if not allowed[code]]
    agreeing = np.full(sets.shape[2], ~np.uint64(0))
    for cell in range(length):
        code = shown[cell]
        for block in range(len(agreeing) if code != END else 0):
            agreeing[block] &= sets[cell, code, block]
    ids, found = np.empty(count + 1, np.int32), 0
    for block, fit in enumerate(agreeing):
        for cell in range(length if fit else 0):
            if fit and shown[cell] == END:
                for code in banned:
                    fit &= ~sets[cell, code, block]
        word = 64 * block
        while fit and word < count:
            ids[found] = first + word
            found, word, fit = found + (1 if fit & _ONE else 0), word + 1, fit >> _ONE
    fitting = np.empty((found, length), np.uint8)
    for i in range(found):
        for cell in range(length):
            fitting[i, cell] = spellings[ids[i] - first, cell]
    return ids[:found].copy(), fitting
