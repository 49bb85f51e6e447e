"""Finding the likeliest words of a list that fit some cells."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.cells import Cells
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import END, Codes, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary

_BLOCK = 1024


class Listed(NamedTuple):
    """Words of one length, likeliest first."""

    ids: Ints
    spellings: Codes
    prior: Floats


class WordIndex:
    """A vocabulary's words by length, likeliest first, to be matched a column at a time.

    `prior` gives the probabilities of a slice of word ids.
    """

    def __init__(self, vocabulary: Vocabulary, prior: Callable[[slice], Floats]) -> None:
        self._vocabulary, self._prior = vocabulary, prior
        self._by_length: dict[int, tuple[Listed, Codes]] = {}

    def fitting(self, cells: Cells, limit: int) -> Listed:
        """The `limit` likeliest words that fit, and any that tie with the last of them."""
        length = len(cells.shown)
        words, columns = self._by_length.get(length) or self._index(length)
        if not len(words.ids):
            return words
        ids, spellings, prior = words
        rows = _match(columns, prior, cells.codes, cells.allowed, limit)
        return Listed(ids[rows], spellings.take(rows, axis=0), prior[rows])

    def _index(self, length: int) -> tuple[Listed, Codes]:
        ids = self._vocabulary.ids(length)
        prior = self._prior(slice(ids.start, ids.stop))
        order = np.argsort(-prior, kind="stable")[: np.count_nonzero(prior)]
        spellings = self._vocabulary.matrix(length)[order]
        words = Listed((ids.start + order).astype(np.int32), spellings, prior[order])
        return self._by_length.setdefault(length, (words, spellings.T.copy()))


@kernel
def _match(
    columns: Codes, prior: Floats, shown: Codes, allowed: NDArray[np.bool_], limit: int
) -> NDArray[np.intp]:
    rows, found = np.empty(len(prior), np.intp), 0
    blanks = [cell for cell, code in enumerate(shown) if code == END]
    fits = np.empty(_BLOCK, np.uint8)
    eights = fits.view(np.uint64)
    for start in range(0, len(prior), _BLOCK):
        # Shown letters are compared in whole blocks, which vectorises; few words get further.
        block = min(_BLOCK, len(prior) - start)
        fits[:block], fits[block:] = 1, 0
        for at, code in enumerate(shown):
            if code != END:
                column = columns[at, start : start + block]
                for i in range(block):
                    fits[i] &= column[i] == code
        for eight in range(len(eights)):
            for i in range(8 * eight, 8 * eight + (8 if eights[eight] else 0)):
                if not fits[i]:
                    continue
                row, fit = start + i, True
                if found >= limit and prior[row] < prior[rows[found - 1]]:
                    return rows[:found]
                for cell in blanks:
                    fit &= allowed[columns[cell, row]]
                rows[found] = row
                found += int(fit)
    return rows[:found]
