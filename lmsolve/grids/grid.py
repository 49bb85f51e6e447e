"""A grid and a list of words as arrays of codes, laid out for searching."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lmsolve.errors import InputError
from lmsolve.grids.paths import STEPS
from lmsolve.text import fold, normalise

T = TypeVar("T", bound=np.generic)
Cell = tuple[int, int]
Codes = NDArray[np.unsignedinteger]
Indices = NDArray[np.signedinteger]

HOLE = "."
MAX_SIDE = 1_000_000
MAX_CELLS = 150_000_000
MARGIN = 9  # rows of holes above and below, as far as the prefix filter looks
_BLOCK = 2**20
_ASCII_PUNCTUATION = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) != "\n")


def bare(text: str) -> str:
    """What a grid holds of a word: its letters and digits, in lower case."""
    text = normalise(text).replace("ς", "σ")
    return text if text.isalnum() else "".join(filter(_is_symbol, text))


def _is_symbol(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def split_cells(row: str) -> Sequence[str]:
    """A cell for each letter, with the accents or vowel signs that it carries."""
    if row.isascii() or row.isalpha():
        return row
    import regex

    cells = regex.findall(r"\X", row := unicodedata.normalize("NFC", row))
    return row if len(cells) == len(row) else cells


def check_size(height: int, width: int) -> None:
    if min(height, width) < 1:
        raise InputError("the grid is empty")
    if max(height, width) > MAX_SIDE or height * width > MAX_CELLS:
        raise InputError(f"a grid may have {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all")


class Grid:
    """Rows of cells. A cell with no letter or digit is a hole, which no word crosses.

    `flat` holds the rows end to end with a hole after each, so that a heading is a fixed stride
    and every path off the edge meets a hole. Code 0 is a hole; `alphabet[code]` is the letter.
    """

    def __init__(self, rows: Iterable[Sequence[str]] | str) -> None:
        rows = rows.strip("\r\n").splitlines() if isinstance(rows, str) else rows
        self.rows = [split_cells(row) if isinstance(row, str) else list(row) for row in rows]
        self.height, self.width = len(self.rows), len(self.rows[0]) if self.rows else 0
        for number, row in enumerate(self.rows, 1):
            if len(row) != self.width:
                raise InputError(f"row {number} has {len(row)} cells, but row 1 has {self.width}")
        check_size(self.height, self.width)
        self.pitch = self.width + 1
        self.origin = MARGIN * (self.pitch + 1)
        self.strides: Indices = STEPS @ (self.pitch, 1)
        self._codes = {"": 0}
        self.flat: Codes = np.zeros(2 * self.origin + self.height * self.pitch, np.uint8)
        batch = max(1, _BLOCK // self.width)
        for top in range(0, self.height, batch):
            codes = self._encode(self.rows[top : top + batch])
            self.flat = self.flat.astype(np.min_scalar_type(len(self._codes)), copy=False)
            self.view(self.flat)[top : top + batch] = codes.reshape(-1, self.width)
        self.alphabet = list(self._codes)

    def _encode(self, rows: list[Sequence[str]]) -> Codes:
        """The codes of some rows. The alphabet grows as letters are met."""
        texts = [row for row in rows if isinstance(row, str)]
        if len(texts) < len(rows):
            codes = {cell: self._learn(cell) for cell in sorted(set().union(*rows))}
            return np.array([codes[cell] for row in rows for cell in row], np.uint32)
        text = "".join(texts)
        if text.isascii() and len(self._codes) < 128:
            data, table = text.encode(), bytearray([0xFF] * 256)
            new, known = 0, b""
            while new >= 0:  # a sample nearly always shows every letter, and costs little
                for byte in sorted(set(data[new : new + 4096])):
                    table[byte] = self._learn(chr(byte))
                new = (known := data.translate(table)).find(0xFF)
            return np.frombuffer(known, np.uint8)
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        lookup = np.bincount(points).astype(np.uint32)
        lookup[lookup > 0] = [self._learn(chr(point)) for point in np.flatnonzero(lookup)]
        return lookup.take(points)

    def _learn(self, cell: str) -> int:
        return self._codes.setdefault(bare(cell), len(self._codes))

    def view(self, flat: NDArray[T]) -> NDArray[T]:
        """The [row, column] view of an array laid out like `flat`."""
        return flat[self.origin : -self.origin].reshape(self.height, self.pitch)[:, :-1]

    def cell(self, position: int) -> Cell:
        return divmod(int(position) - self.origin, self.pitch)

    def spell(self, word: str) -> list[str]:
        """A word cell by cell. Accents that the grid never uses are dropped: `café` is CAFE."""
        return [letter for letter in self._spell([word]) if letter != "\n"]

    def _spell(self, words: Iterable[str]) -> Sequence[str]:
        """The cells of all the words, with a line end after each."""
        text = fold("".join(bare(word) + "\n" for word in words), keep="".join(self.alphabet))
        tiles = sorted((cell for cell in self.alphabet if len(cell) > 1), key=len, reverse=True)
        return re.findall("|".join([*tiles, "(?s:.)"]), text) if tiles else text

    def encode(self, words: Sequence[str]) -> "Spellings":
        """The words in this grid's codes. Letters that it lacks share one code past the last."""
        absent, codes = len(self.alphabet), self._codes | {"\n": 0}
        text = "\n".join([*words, ""])
        if text.isascii() and "".join(codes).isascii() and max(map(len, codes)) == 1:
            table = bytes(codes.get(chr(c).lower(), absent) for c in range(256))
            letters: Codes = np.frombuffer(
                text.encode().translate(table, _ASCII_PUNCTUATION), np.uint8
            )
        else:
            letters = np.array([codes.get(c, absent) for c in self._spell(words)], self.flat.dtype)
        ends = np.flatnonzero(letters == 0)
        if len(ends) > len(words):
            return self.encode([word.replace("\n", "") for word in words])
        lengths = np.diff(ends, prepend=-1) - 1
        return Spellings(letters, ends - lengths, lengths)

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[str]:
        return ("".join(cell or HOLE for cell in row) for row in self.rows)

    def __repr__(self) -> str:
        return f"<Grid of {self.height} rows and {self.width} columns>"


@dataclass(frozen=True)
class Spellings:
    """Words as codes, end to end with a 0 after each."""

    letters: Codes
    starts: Indices
    lengths: Indices

    def palindromes(self) -> NDArray[np.bool_]:
        same = np.zeros(len(self.starts), bool)
        left, depth = np.arange(len(same)), 0
        while len(left):
            same[left[self.lengths[left] <= 2 * depth + 1]] = True
            left = left[~same[left]]
            first, last = self.starts[left], self.starts[left] + self.lengths[left] - 1
            left = left[self.letters[first + depth] == self.letters[last - depth]]
            depth += 1
        return same
