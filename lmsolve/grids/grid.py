"""A grid and a list of words as arrays of codes, laid out for searching."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from lmsolve import languages
from lmsolve.errors import InputError
from lmsolve.grids import drawing
from lmsolve.grids.paths import STEPS
from lmsolve.languages import NO_LANGUAGE, Language
from lmsolve.text import without_finals

if TYPE_CHECKING:
    from lmsolve.lm.model import Model

T = TypeVar("T", bound=np.generic)
Cell = tuple[int, int]
Rows = Iterable[Sequence[str]] | str
Codes = NDArray[np.unsignedinteger]
Indices = NDArray[np.signedinteger]

HOLE = "."
MAX_SIDE = 1_000_000
MAX_CELLS = 150_000_000
MARGIN = 9  # rows of holes above and below, as far as the prefix filter looks
_BLOCK = 2**20  # cells encoded at one time
_ASCII_PUNCTUATION = bytes(c for c in range(128) if not chr(c).isalnum() and chr(c) != "\n")
_NO_SYMBOL = regex.compile(r"[^\p{L}\p{M}\p{N}\n]+")
# Plain letters in another shape: ligatures such as Ĳ, the joined forms of Arabic that a PDF holds,
# and wide, circled or bold letters.
_SHAPED = re.compile("[ĲĳǄ-ǌǱ-ǳⒶ-ⓩ\ufb00-\ufdfb\ufe70-\ufefc\uff01-\uff5e\U0001d400-\U0001d7ff]+")
# The vowel points of Hebrew and Arabic, and the stroke that stretches an Arabic word.
_POINTS = re.compile("[\u0591-\u05c7\u0640\u064b-\u0652\u0670]+")
_KOREAN_LETTER = regex.compile(r"\p{Block=Hangul_Compatibility_Jamo}")
_TILES = 0xF0000  # private-use characters from here on stand for cells of several characters


def bare(text: str, language: Language = NO_LANGUAGE, keep: str = "") -> str:
    """What a grid holds of a text: its letters and digits in lower case, and its line ends.

    Accents go, but for those of the language and those to `keep`. With neither, they all stay.
    """
    if not text.isascii():
        text = _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), text)
        text = _POINTS.sub("", text)
    text = language.fold(text, keep) if language.letters or keep else language.lower(text)
    return without_finals(text if text.isalnum() else _NO_SYMBOL.sub("", text))


def language_of(model: "Model | None") -> Language | None:
    """The language that a model sets for a grid, if it has an alphabet of its own."""
    return model.language if model and model.language.letters else None


def split_cells(row: str) -> Sequence[str]:
    """A cell for each letter, with the accents or vowel signs that it carries."""
    if row.isascii() or row.isalpha():
        return row
    cells = regex.findall(r"\X", row := unicodedata.normalize("NFC", row))
    return row if len(cells) == len(row) else cells


def check_size(height: int, width: int) -> None:
    if min(height, width) < 1:
        raise InputError("the grid is empty")
    if max(height, width) > MAX_SIDE or height * width > MAX_CELLS:
        raise InputError(f"a grid may have {MAX_SIDE:,} cells a side and {MAX_CELLS:,} in all")


class Grid:
    """Rows of cells. A cell with no letter or digit is a hole, which no word crosses.

    With `wrap`, a word may run off one edge and on at the other. A `language` says which accents
    count; with none, those that the grid shows do.

    `flat` holds the rows end to end with a hole after each, so that a heading is a fixed stride
    and every path off the edge meets a hole. Code 0 is a hole; `alphabet[code]` is the letter.
    """

    def __init__(
        self, rows: Rows, *, wrap: bool = False, language: str | Language | None = None
    ) -> None:
        rows = rows.strip("\r\n").splitlines() if isinstance(rows, str) else rows
        self.rows = [split_cells(row) if isinstance(row, str) else list(row) for row in rows]
        self.height, self.width = len(self.rows), len(self.rows[0]) if self.rows else 0
        for number, row in enumerate(self.rows, 1):
            if len(row) != self.width:
                raise InputError(f"row {number} has {len(row)} cells, but row 1 has {self.width}")
        check_size(self.height, self.width)
        if not language and _KOREAN_LETTER.search("".join(self.rows[0])):
            language = "ko"  # or no word, as people write it in syllables, would ever be found
        turkish = "".join(c for c in "İı" if any(c in row for row in self.rows))
        self.wrap, self.language = wrap, languages.choose(language, text=turkish)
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
        return _coded(text, self._learn)

    def _learn(self, cell: str) -> int:
        letter, as_shown = bare(cell, self.language), bare(cell)
        # A cell stays one cell, even if the language spells its ß as ss.
        letter = as_shown if len(letter) > len(as_shown) else letter
        return self._codes.setdefault(letter.strip(), len(self._codes))

    def view(self, flat: NDArray[T]) -> NDArray[T]:
        """The [row, column] view of an array laid out like `flat`."""
        return flat[self.origin : -self.origin].reshape(self.height, self.pitch)[:, :-1]

    def cell(self, position: int) -> Cell:
        return divmod(int(position) - self.origin, self.pitch)

    def step(self, positions: Indices, headings: Indices, times: int = 1) -> Indices:
        """Where some positions in `flat` lead, each on its heading."""
        if not self.wrap:
            return positions + (self.strides * times).take(headings)
        rows, columns = np.divmod(positions - self.origin, self.pitch)
        down, right = (STEPS.T * times).take(headings, axis=1)
        rows, columns = (rows + down) % self.height, (columns + right) % self.width
        return self.origin + rows * self.pitch + columns  # type: ignore[no-any-return]

    def reach(self) -> Indices:
        """For each heading, the most cells in a line. One that wraps stops short of its start."""
        height, width = self.height, self.width
        diagonal = math.lcm(height, width) if self.wrap else min(height, width)
        return np.array([width, height, diagonal, diagonal] * 2)

    def encode(self, words: Sequence[str]) -> "CodedWords":
        """The words in this grid's codes. Letters that it lacks share one code past the last."""
        absent, codes = len(self.alphabet), self._codes | {"\n": 0}
        text = "\n".join([*words, ""])
        plain = "".join(codes).isascii() and max(map(len, codes)) == 1
        if plain and text.isascii() and not self.language.dotless:
            table = bytes(codes.get(chr(c).lower(), absent) for c in range(256))
            data = text.encode().translate(table, _ASCII_PUNCTUATION)
            letters: Codes = np.frombuffer(data, np.uint8)
        else:
            # Accents that the grid never uses are dropped: `café` is CAFE.
            text = bare(text, self.language, keep="".join(codes))
            tiles = {cell: chr(_TILES + code) for cell, code in codes.items() if len(cell) > 1}
            if tiles:
                longest_first = "|".join(sorted(tiles, key=len, reverse=True))
                text = re.sub(longest_first, lambda tile: tiles[tile[0]], text)
            codes = {tiles.get(cell, cell): code for cell, code in codes.items()}
            letters = _coded(text, lambda c: codes.get(c, absent)).astype(self.flat.dtype)
        ends = np.flatnonzero(letters == 0)
        if len(ends) > len(words):
            return self.encode([word.replace("\n", "") for word in words])
        lengths = np.diff(ends, prepend=-1) - 1
        return CodedWords(letters, ends - lengths, lengths)

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[str]:
        return ("".join(cell or HOLE for cell in row) for row in self.rows)

    def __repr__(self) -> str:
        wrapping = ", wrapping" if self.wrap else ""
        return f"<Grid of {self.height} rows and {self.width} columns{wrapping}>"

    def _repr_html_(self) -> str | None:
        small = max(self.height, self.width) <= drawing.MAX_SHOWN
        return drawing.Picture(self.shown()).svg() if small else None

    def shown(self) -> list[list[str]]:
        """The cells as they were typed, with "" for a hole."""
        return [
            [cell if code else "" for cell, code in zip(row, codes, strict=True)]
            for row, codes in zip(self.rows, self.view(self.flat).tolist(), strict=True)
        ]


def as_grid(grid: Grid | Rows, wrap: bool = False, language: str | Language | None = None) -> Grid:
    """A grid from rows. One that is given keeps its wrapping and language, unless told others."""
    if not isinstance(grid, Grid):
        return Grid(grid, wrap=wrap, language=language)
    if wrap <= grid.wrap and language in (None, grid.language):
        return grid
    return Grid(grid.rows, wrap=wrap or grid.wrap, language=language or grid.language)


def _coded(text: str, code: Callable[[str], int]) -> Codes:
    """The code of each character, with one call for each that is distinct."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    lookup = np.bincount(points).astype(np.uint32)
    lookup[lookup > 0] = [code(chr(point)) for point in np.flatnonzero(lookup)]
    return lookup.take(points)


@dataclass(frozen=True)
class CodedWords:
    """Words as codes, end to end with a 0 after each."""

    letters: Codes
    starts: Indices
    lengths: Indices

    def __getitem__(self, word: int) -> Codes:
        return self.letters[self.starts[word] :][: self.lengths[word]]

    def extended(self, more: list[list[int]]) -> "CodedWords":
        """These words, and then some more."""
        added = np.array([code for word in more for code in (*word, 0)], self.letters.dtype)
        lengths = np.concatenate([self.lengths, np.array([*map(len, more)], np.intp)])
        starts = np.cumsum(lengths + 1) - lengths - 1
        return CodedWords(np.concatenate([self.letters, added]), starts, lengths)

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
