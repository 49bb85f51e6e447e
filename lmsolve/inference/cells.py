"""A board as inference sees it: for each word, the symbols that each of its cells may hold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.lm.symbols import END, UNKNOWN, Codec, Codes
from lmsolve.text import BLANK, BOARD_TOKEN, NUMBER, as_word


class Cells(NamedTuple):
    shown: bytes  # a code for each cell, or END for a blank; a number has no cells
    free: bytes  # the codes that a blank may hold

    @property
    def codes(self) -> Codes:
        return np.frombuffer(bytearray(self.shown), np.uint8)

    @property
    def blanks(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.codes == END)

    def allowed(self, size: int) -> NDArray[np.bool_]:
        """For each code, whether a blank may hold it."""
        allowed = np.zeros(size, bool)
        allowed[np.frombuffer(self.free, np.uint8)] = True
        return allowed


def cells_of(board: Board, codec: Codec, uncalled: list[str]) -> list[Cells]:
    free = bytes(sorted(set(map(codec.code, uncalled)) - {UNKNOWN}))
    cells = []
    for word in map(as_word, BOARD_TOKEN.findall(board.pattern)):
        shown = bytes(END if c == BLANK else codec.code(c) for c in word.replace(NUMBER, ""))
        cells.append(Cells(shown, free if BLANK in word else b""))
    return cells
