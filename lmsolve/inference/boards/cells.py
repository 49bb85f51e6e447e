"""A board as inference sees it: for each word, the symbols that each of its cells may hold.

A *cell* is a square of one word, counted from that word's start.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.inference.lattice import Speller
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Codec, Codes, Ints
from lmsolve.text import BLANK, BOARD_TOKEN, NUMBER, as_word


class Cells(NamedTuple):
    """Bytes, so that they can be the key of a cache. For `c_t` with b missed, in letters a b c t:

    shown  5 0 6          free  0 0 0 1 0 0 0     (the codes 0 to 2 are the markers)
    """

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

    def speller(self) -> Speller:
        """The automaton of this one word: a state before each cell, before its end, and after."""
        tails, heads, between = _row(len(self.shown))
        weights = _identity(len(self.free)).take([*self.shown, END], axis=0)
        weights[self.blanks] = self.allowed
        return Speller(tails, heads, weights, between)


_identity = lru_cache(np.identity)


@lru_cache
def _row(length: int) -> tuple[Ints, Ints, NDArray[np.bool_]]:
    states, between = np.arange(length + 2, dtype=np.int32), np.zeros(length + 2, bool)
    between[0] = between[-1] = True
    return states[:-1], states[1:], between


@lru_cache(maxsize=4096)
def _blanks(shown: bytes) -> NDArray[np.intp]:
    return np.array([cell for cell, code in enumerate(shown) if code == END], np.intp)


@lru_cache(maxsize=4096)
def columns(free: bytes) -> tuple[NDArray[np.intp], int]:
    """Each free code's column, and how many columns there are, in whole vectors."""
    return np.cumsum(np.frombuffer(free, bool)) - 1, (sum(free) + 7) & ~7


class Uncalled(NamedTuple):
    """The letters that a blank may hold."""

    letters: list[str]
    codes: NDArray[np.intp]
    free: bytes


def uncalled(board: Board, codec: Codec) -> Uncalled:
    return _uncalled(board.called, board.hidden, codec)


@lru_cache(maxsize=2**14)
def _uncalled(called: str, hidden: str, codec: Codec) -> Uncalled:
    letters = [c for c in dict.fromkeys(codec.alphabet + hidden) if c not in called]
    codes, free = codec.encode("".join(letters)).astype(np.intp), np.zeros(codec.size, bool)
    free[codes], free[UNKNOWN] = True, False
    return Uncalled(letters, codes, free.tobytes())


def cells_of(board: Board, codec: Codec, free: bytes) -> list[Cells]:
    cells, codes = [], _codes(codec.symbols)
    for token in BOARD_TOKEN.findall(board.pattern):
        shown = as_word(token).translate(codes).encode("latin-1")
        cells.append(Cells(shown, free if BLANK in token else bytes(len(free))))
    return cells


@lru_cache(maxsize=16)
def _codes(symbols: str) -> dict[int, str]:
    """A table for `str.translate`. A blank is END, and a number is nothing."""
    codes = {BLANK: END} | {c: code for code, c in enumerate(symbols, FIRST)}
    table = {ord(NUMBER): ""} | {ord(symbol): chr(code) for symbol, code in codes.items()}
    return defaultdict(lambda: chr(UNKNOWN), table)
