"""A board as inference sees it: for each word, the symbols that each of its cells may hold."""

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
        return np.array([cell for cell, code in enumerate(self.shown) if code == END], np.intp)


def cells_of(board: Board, codec: Codec, uncalled: NDArray[np.intp]) -> list[Cells]:
    free = np.zeros(codec.size, bool)
    free[uncalled], free[UNKNOWN] = True, False
    cells = []
    for word in map(as_word, BOARD_TOKEN.findall(board.pattern)):
        shown = bytes([END if c == BLANK else codec.code(c) for c in word.replace(NUMBER, "")])
        cells.append(Cells(shown, free.tobytes() if BLANK in word else bytes(codec.size)))
    return cells
