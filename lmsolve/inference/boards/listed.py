"""Finding the words of a list that fit some cells."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.boards.cells import Cells
from lmsolve.kernels import kernel, signed
from lmsolve.lm.symbols import END, FIRST, Codes, Ints
from lmsolve.lm.vocabulary import Vocabulary, as_strings

Bits = NDArray[np.uint64]
_ONE = np.uint64(1)


class Listed(NamedTuple):
    """Words of one length, in alphabetical order."""

    ids: Ints
    spellings: Codes


class WordIndex:
    """For each length, cell and letter, the set of the words that have it there, a bit a word.

    Of cat, cot and dog, the o in the second cell has the bits 0, 1, 1. Sets come in blocks of 64.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._by_length: dict[int, tuple[Bits, Codes, int]] = {}

    def fitting(self, cells: Cells) -> Listed:
        length = len(cells.shown)
        sets, spellings, first = self._by_length.get(length) or self._index(length)
        return Listed(*_match(sets, spellings, first, cells.codes, _banned(cells.free)))

    def _index(self, length: int) -> tuple[Bits, Codes, int]:
        spellings, size = self.vocabulary.matrix(length), self.vocabulary.codec.size
        sets = np.zeros((length, size, (len(spellings) + 63) // 64), np.uint64)
        _fill(sets, spellings)
        indexed = self._by_length[length] = sets, spellings, self.vocabulary.ids(length).start
        return indexed


@lru_cache(maxsize=4096)
def _banned(free: bytes) -> Codes:
    return np.array([code for code in range(FIRST, len(free)) if not free[code]], np.uint8)


def find(spellings: Codes, sought: Codes) -> NDArray[np.intp]:
    """The row of each sought spelling among some in alphabetical order, or -1."""
    if not spellings.size:  # there are none, or just the empty one
        return np.full(len(sought), len(spellings) - 1)
    rows, wanted = as_strings(spellings), as_strings(sought)
    at = np.minimum(np.searchsorted(rows, wanted), len(rows) - 1)
    return np.where(rows[at] == wanted, at, -1)


@kernel
def _fill(sets: Bits, spellings: Codes) -> None:
    for word in range(len(spellings)):
        for cell in range(spellings.shape[1]):
            sets[cell, spellings[word, cell], word >> 6] |= _ONE << np.uint64(word & 63)


@kernel
def _match(
    sets: Bits, spellings: Codes, first: int, shown: Codes, banned: Codes
) -> tuple[Ints, Codes]:
    agreeing = np.empty(sets.shape[2], np.uint64)
    for block in range(len(agreeing)):
        agreeing[block] = ~np.uint64(0)
    for cell in range(len(shown)):
        if shown[cell] != END:
            having = sets[cell, shown[cell]]
            for block in range(len(agreeing)):
                agreeing[block] &= having[block]
    ids, found = np.empty(len(spellings) + 1, np.int32), 0
    for block in range(len(agreeing)):
        fit, word = agreeing[block], 64 * block
        if not fit:
            continue
        for cell in range(len(shown)):
            if fit and shown[cell] == END:
                for i in range(len(banned)):
                    fit &= ~sets[cell, banned[i], block]
        while fit and word < len(spellings):
            ids[found] = word
            found, word, fit = found + signed(fit & _ONE), word + 1, fit >> _ONE
    own, fitting = np.empty(found, np.int32), np.empty((found, len(shown)), np.uint8)
    for i in range(found):
        own[i] = first + ids[i]
        for cell in range(len(shown)):
            fitting[i, cell] = spellings[ids[i], cell]
    return own, fitting
