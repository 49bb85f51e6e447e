"""A word list indexed for hangman. A set of words of one length is the bits of an integer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.text import BLANK, is_letter, normalise

ENGLISH_ORDER = "etaoinshrdlcumwfgypbvkjxqz"


class Shelf:
    """The words of one length, with the set that has each symbol at each square, and anywhere."""

    def __init__(self, words: list[str], length: int) -> None:
        self.words = words
        self.everything = (1 << len(words)) - 1
        self.at = [
            {chr(code): _as_set(column == code) for code in np.flatnonzero(np.bincount(column))}
            for column in code_points("".join(words)).reshape(-1, length).T
        ]
        self.has: dict[str, int] = {}
        for column in self.at:
            for symbol, found in column.items():
                self.has[symbol] = self.has.get(symbol, 0) | found
        self.marks = "".join(symbol for symbol in self.has if not is_letter(symbol))

    def fitting(self, squares: str, board: Board) -> int:
        """The words that could fill these squares of the board."""
        barred = [c for c in self.marks if c not in board.hidden]
        barred += [c for c in board.called if c in squares]
        fit, unfit = self.everything, 0
        for square, column in zip(squares, self.at, strict=True):
            if square != BLANK:
                fit &= column.get(square, 0)
            else:
                for symbol in barred:
                    unfit |= column.get(symbol, 0)
        for letter in board.called:
            if letter not in squares:
                unfit |= self.has.get(letter, 0)
        return fit ^ (fit & unfit)

    def agreeing(self, squares: str, board: Board) -> int:
        """The words that have the letters shown and lack the others called, wherever they are."""
        fit = self.everything
        for letter in {*board.called, *squares} - {BLANK}:
            found = self.has.get(letter, 0)
            fit &= found if letter in squares else ~found
        return fit

    def tally(self, words: int, symbols: list[str]) -> tuple[int, list[int]]:
        """The size of a set, and how many of its words hold each symbol."""
        # Late in a game the words lie close together, and the empty bits below them are dropped.
        start = (words & -words).bit_length() - 1
        span = words >> start
        return span.bit_count(), [
            ((words & self.has.get(c, 0)) >> start).bit_count() for c in symbols
        ]

    def members(self, words: int) -> Iterator[str]:
        while words:
            lowest = words & -words
            yield self.words[lowest.bit_length() - 1]
            words ^= lowest


class WordList:
    """Distinct words in their normal form. Each length is indexed when first asked for."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(dict.fromkeys(normalise(" ".join(words)).split()))
        self._shelves: dict[int, Shelf] = {}

    @cached_property
    def alphabet(self) -> str:
        """a-z in English order, if the list has any of them, then its other letters by count."""
        counts = np.bincount(code_points("".join(self.words)))
        codes = sorted(np.flatnonzero(counts), key=lambda code: -counts[code])
        letters = [symbol for symbol in map(chr, codes) if is_letter(symbol)]
        others = "".join(letter for letter in letters if letter not in ascii_lowercase)
        return others if 0 < len(others) == len(letters) else ENGLISH_ORDER + others

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        by_length = defaultdict(list)
        for word in self.words:
            by_length[len(word)].append(word)
        return by_length

    def shelf(self, length: int) -> Shelf:
        if length not in self._shelves:
            self._shelves[length] = Shelf(self._by_length.get(length, []), length)
        return self._shelves[length]


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


def _as_set(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
