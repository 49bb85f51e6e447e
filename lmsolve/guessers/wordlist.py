"""A word list indexed for hangman. A set of words of one length is the bits of an integer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.text import BLANK, is_letter, normalise

ENGLISH_ORDER = "etaoinshrdlcumwfgypbvkjxqz"
FEW = 20  # words that are quicker read one by one than counted as sets


class Shelf:
    """The sorted words of one length, and the sets of them that a board can ask about."""

    def __init__(self, words: list[str], length: int) -> None:
        self.words = words
        self.everything = (1 << len(words)) - 1
        self.at: dict[tuple[int, str], int] = {}  # with the symbol in that square
        self.times: dict[tuple[str, int], int] = {}  # with the symbol just so many times
        self.has: dict[str, int] = {}  # with the symbol anywhere
        columns = code_points("".join(words)).reshape(-1, length).T.copy()
        for symbol in map(chr, np.flatnonzero(np.bincount(columns.ravel()))):
            found = columns == ord(symbol)
            counts = found.sum(axis=0, dtype=np.uint8)
            self.at |= {(i, symbol): _as_set(column) for i, column in enumerate(found)}
            self.times |= {(symbol, n): _as_set(counts == n) for n in range(counts.max() + 1)}
            self.has[symbol] = _as_set(counts > 0)
        self.marks = {symbol for symbol in self.has if not is_letter(symbol)}

    def fitting(self, squares: str, board: Board) -> int:
        """The words that could fill these squares of the board."""
        fit = self.everything
        for square in enumerate(squares):
            if square[1] != BLANK:
                fit &= self.at.get(square, 0)
        # No blank holds a called letter, or a mark that would have been shown.
        for symbol in (*board.called, *self.marks.difference(board.hidden)):
            if symbol in self.has:
                fit &= self.times.get((symbol, squares.count(symbol)), 0)
        return fit

    def agreeing(self, squares: str, board: Board) -> int:
        """The words that have the letters shown and lack the others called, wherever they are."""
        fit = self.everything
        for letter in {*board.called, *squares} - {BLANK}:
            found = self.has.get(letter, 0)
            fit &= found if letter in squares else ~found
        return fit

    def tally(self, words: int, symbols: list[str]) -> tuple[int, list[int]]:
        """The size of a set, and how many of its words hold each symbol."""
        if (count := words.bit_count()) > FEW:
            return count, [(words & self.has.get(symbol, 0)).bit_count() for symbol in symbols]
        held = ""
        while words:
            last = words.bit_length() - 1
            held += "".join(set(self.words[last]))
            words ^= 1 << last
        return count, list(map(held.count, symbols))

    def holds(self, words: int, word: str) -> bool:
        at = bisect_left(self.words, word)
        return bool(words >> at & 1) and self.words[at] == word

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
