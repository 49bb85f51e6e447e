"""Boards as arrays of numbers, for the Gymnasium environment and for training data alike."""

from collections.abc import Iterable
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.text import BLANK

SQUARES = 64  # unless a secret needs more
NO_LIMIT = -1  # of lives
# The codes of the squares. A square that shows the symbol of action i holds SHOWN + i.
OUTSIDE, COVERED, SPACE, MARK, SHOWN = range(5)


class Encoding:
    """Action i calls `symbols[i]`. In English, `_ a!` is 1, 2, 4, 3, and then 0 to the end."""

    def __init__(self, alphabet: str, hidden: str = "", longest: int = 0) -> None:
        self.symbols = "".join(Board(BLANK, hidden=hidden).uncalled(alphabet))
        self.squares = max(SQUARES, longest)
        shown = {symbol: SHOWN + i for i, symbol in enumerate(self.symbols)}
        self._codes = {BLANK: COVERED, " ": SPACE} | shown

    def observe(self, board: Board) -> dict[str, NDArray[Any]]:
        self.check(board)
        squares = np.full(self.squares, OUTSIDE, np.int64)
        squares[: len(board.pattern)] = [self._codes.get(c, MARK) for c in board.pattern]
        lives = np.array([NO_LIMIT if board.lives is None else board.lives], np.int64)
        return {"squares": squares, "action_mask": self.mask(board), "lives": lives}

    def mask(self, board: Board) -> NDArray[np.int8]:
        """1 for each legal action."""
        legal = [] if board.solved or board.lives == 0 else board.uncalled(self.symbols)
        return np.array([symbol in legal for symbol in self.symbols], np.int8)

    def check(self, board: Board) -> None:
        if len(board.pattern) > self.squares:
            raise InputError(f"this environment's secrets have at most {self.squares} squares")
        if foreign := [c for c in board.called if c in board.pattern and c not in self.symbols]:
            raise InputError(f"no action calls {foreign[0]!r}, which is on the board")


def widened(letters: Iterable[str]) -> str:
    """The alphabet of a few texts: their letters, and all of a-z if they have any of those."""
    found = set(letters)
    if not found.isdisjoint(ascii_lowercase):
        found.update(ascii_lowercase)
    return "".join(sorted(found))
