"""The lines of a puzzle file, each read as the row of a grid if it can be one."""

import csv
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lmsolve.grids.grid import HOLE, bare, split_cells

_BOX = "\u2500-\u257f"
_BARS = re.compile("[│┃║¦]")
_RULE = re.compile(rf"(?=.*(?:[-=─━═]{{2}}|\+.*\+))[-=+|:\s{_BOX}]+")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_LABEL = re.compile(r"(\d{1,7})[.:)]?")
_TIGHT_LABEL = re.compile(r"^\s*\d+[:)](?=\w)")
SIZES = re.compile(r"(?i)\W*(?:size\W*)?(\d{1,9})(?:\s*[x×,;]\s*|\s+)(\d{1,9})\W*")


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


def split_lines(text: str) -> list[Line]:
    """The lines that hold more than borders, and the blank ones that part them."""
    texts = _BARS.sub("|", _INVISIBLE.sub("", text)) if not text.isascii() else text
    lines = [
        _read(number, line)
        for number, line in enumerate(texts.split("\n"), 1)
        if not _RULE.fullmatch(line) and not line.startswith(("```", "sep="))
    ]
    filled = [i for i, line in enumerate(lines) if line.text.strip()]
    if all(b - a > 1 for a, b in pairwise(filled)):  # double-spaced
        return [line for i, line in enumerate(lines) if line.text.strip() or _after_blank(lines, i)]
    return lines


def _after_blank(lines: list[Line], index: int) -> bool:
    return index > 0 and not lines[index - 1].text.strip()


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
    if SIZES.fullmatch(text[:100]):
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
    if len(filled) == 1 and all(c in ".*#" or bare(c) for c in set(filled[0])):
        return Line(number, text, split_cells(filled[0]), False, (before, after))
    return Line(number, text)
