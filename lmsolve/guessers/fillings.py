"""Answers as the arrays that the compiled searches take."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Answer, Board
from lmsolve.errors import InputError
from lmsolve.text import BLANK


def fillings(board: Board, answers: Sequence[Answer], symbols: str) -> NDArray[np.intp]:
    """Answers × the board's blanks: the place in `symbols` of what each answer has there."""
    texts = np.frombuffer("".join(text for text, _ in answers).encode("utf-32-le"), "<u4")
    numbers = np.full(max(texts.max(initial=0), *map(ord, symbols + " ")) + 1, -1)
    numbers[list(map(ord, symbols))] = range(len(symbols))
    if len(texts) == len(answers) * len(board.pattern):
        blanks = [square == BLANK for square in board.pattern]
        filled: NDArray[np.intp] = numbers[texts.reshape(-1, len(blanks)).compress(blanks, axis=1)]
        if filled.min(initial=0) >= 0:
            return filled
    raise InputError(f"the prior gave answers that do not fit the board {board.pattern!r}")
