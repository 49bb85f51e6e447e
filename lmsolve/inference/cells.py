"""A board as inference sees it: for each word, the symbols that each of its cells may hold."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.lm.symbols import END, UNKNOWN, Codec, Codes
from lmsolve.text import BLANK, BOARD_TOKEN, NUMBER, as_word


class Cells(NamedTuple):
    """Bytes, so that they can be the key of a cache."""

    shown: bytes  # a code for each cell, or END for a blank; a number has no cells
    free: bytes  # for each code, whether a blank may hold it

    @property
    def codes(self) -> Codes:
        return np.frombuffer(self.shown, np.uint8)

    @property
    def allowed(self) -> NDArray[np.bool_]:
        return np.frombuffer(self.free, bool)

    @property
    def blanks(self) -> NDArray[np.intp]:
        return _blanks(self.shown)


@lru_cache(maxsize=4096)
def _blanks(shown: bytes) -> NDArray[np.intp]:
    return np.array([cell for cell, code in enumerate(shown) if code == END], np.intp)


def cells_of(board: Board, codec: Codec, uncalled: Iterable[int]) -> list[Cells]:
    free = bytearray(codec.size)
    for code in uncalled:
        free[code] = True
    free[UNKNOWN], cells, code_of = False, [], codec.code
    for word in map(as_word, BOARD_TOKEN.findall(board.pattern)):
        shown = bytes([END if c == BLANK else code_of(c) for c in word.replace(NUMBER, "")])
        cells.append(Cells(shown, bytes(free if BLANK in word else len(free))))
    return cells
