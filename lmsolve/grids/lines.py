"""The lines of a puzzle file, each read as the row of a grid if it can be one."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from lmsolve.grids.grid import HOLE, bare, split_cells

_BARS = re.compile("[│┃║¦]")
# The rules of a table, a Markdown fence, and the line that tells Excel the delimiter.
_DECORATION = re.compile(r"(?=.*[-=─━═+]{2})[-=+|:\s\u2500-\u257f]+|```\w*|sep=.")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_LABEL = re.compile(r"(\d{1,7})[.:)]?")
_TIGHT_LABEL = re.compile(r"^\s*\d+[:)](?=\w)")
SIZES = re.compile(r"(?i)\W*+(?:size\W*+)?(\d{1,9})(?:\s*+[x×,;]\s*+|\s++)(\d{1,9})\W*+")


class Line(NamedTuple):
    number: int
    text: str
    cells: Sequence[str] = ()  # none unless the line could be a row
    parted: bool = False  # something stands between its cells
    labels: tuple[str, str] = ("", "")  # the numbers before and after them

    @property
    def blank(self) -> bool:
        return not self.text.strip().strip(',;"\t ')

    @property
    def lettered(self) -> bool:
        return any(cell[0].isalpha() for cell in self.cells)

    @property
    def dotted(self) -> bool:
        return not self.blank and set(self.cells) == {HOLE}

    @property
    def style(self) -> tuple[bool, bool] | None:
        """What the rows of one grid share. Numbered words are not more of an unnumbered grid."""
        return (self.parted, self.parted or bool(self.labels[0])) if self.cells else None


def split_lines(text: str) -> list[Line]:
    """The lines that hold more than borders, and the blank ones that part them."""
    texts = _BARS.sub("|", _INVISIBLE.sub("", text)).split("\n")
    filled = [bool(line.strip()) for line in texts]
    # In a double-spaced file, it takes two blank lines to make a gap.
    single_spaced = sum(filled) < 4 or any(a and b for a, b in pairwise(filled))
    lines = [
        _read(i + 1, line)
        for i, line in enumerate(texts)
        if (filled[i] or single_spaced or not filled[i - 1]) and not _DECORATION.fullmatch(line)
    ]
    return [a for a, b in pairwise([*lines, Line(0, "")]) if not _names_columns(a, b)]


def _names_columns(line: Line, below: Line) -> bool:
    """Whether a line is the A, B, C that a spreadsheet puts above numbered rows."""
    if not (line.parted and below.labels[0]) or line.labels[0]:
        return False
    return ascii_lowercase.startswith("".join(line.cells).strip(HOLE).lower() or HOLE)


def fields(text: str, delimiters: str = "|,;\t") -> list[str]:
    """The fields of a line of CSV or of a table, parted by the first delimiter that it has."""
    delimiter = next((d for d in delimiters if d in text), ",")
    if delimiter == "|":
        text = text.strip().removeprefix("|").removesuffix("|")
    if '"' in text:
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # not CSV, so the quotes are part of the text
            pass
    return text.split(delimiter)


def _read(number: int, text: str) -> Line:
    if text.isalpha():
        return Line(number, text, text)
    if SIZES.fullmatch(text):
        return Line(number, text)
    parts = fields(_TIGHT_LABEL.sub(r"\g<0> ", text))
    tokens = [token for part in parts for token in part.split() or [""]]
    before = after = ""
    if len(tokens) > 1 and _LABEL.fullmatch(tokens[0]):
        before, *tokens = tokens
        if len(tokens) > 1 and tokens[-1] == before:
            *tokens, after = tokens
    if len(tokens) > 1 and all(len(split_cells(token)) < 2 for token in set(tokens)):
        cells = [token or HOLE for token in tokens]
        joined = "".join(cells)
        return Line(number, text, joined if joined.isascii() else cells, True, (before, after))
    filled = [token for token in tokens if token]
    if len(filled) == 1 and all(c in ".*#'" or bare(c) for c in set(filled[0])):
        return Line(number, text, split_cells(filled[0]), False, (before, after))
    return Line(number, text)
