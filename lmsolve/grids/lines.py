"""The lines of a puzzle file, each read as the row of a grid if it can be one."""

import csv
import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from string import ascii_lowercase
from textwrap import dedent
from typing import NamedTuple

from lmsolve.errors import InputError
from lmsolve.grids import pasted
from lmsolve.grids.grid import HOLE, bare, split_cells

_BARS = re.compile("[│┃║¦]")
# The rules of a table, a Markdown fence, and the line that tells Excel the delimiter.
_DECORATION = re.compile(r"(?=.*[-=─━═+]{2})[-=+|:\s\u2500-\u257f]+|```\w*|sep=.")
# A Markdown table must have a header, so one that holds a grid has an empty one.
_EMPTY_HEADER = re.compile(r"^\|[| ]++(?=\n\n?\| ?:?-)", re.M)
# A row as a program prints it: ['C', 'A', 'T'],
_PRINTED_ROW = re.compile(r"""[ \[]*\[((?>(?:(['"]).{0,2}?\2,? *+)+))\]+,? *""")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_LABEL = re.compile(r"(\d{1,7})[.:)]?")
_TIGHT_LABEL = re.compile(r"^\s*\d+[:)](?=\w)")
SIZES = re.compile(r"(?i)\W*+(?:size\W*+)?(\d{1,9})(?:\s*+[x×,;]\s*+|\s++)(\d{1,9})\W*+")
# Two words and a stop, at the end or before a capital.
SENTENCE = re.compile(r"[^\W\d] [^\W\d]+[.!?…][\"”')*_]*(?:\s*$| +[A-Z])")
_MARKS = ("# ", "## ", "### ", "* ")  # of Markdown
LONGEST_TILE = 3  # letters, as in Hungarian DZS
WRAPS = {"WRAP": True, "NO_WRAP": False, "NO WRAP": False, "NOWRAP": False}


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
    def spaced(self) -> bool:
        """Whether spaces are among its cells."""
        return not self.parted and " " in self.cells

    @property
    def padded(self) -> bool:
        return self.text.endswith((",", ";", "\t"))

    @property
    def case(self) -> tuple[bool, bool]:
        return self.text.isupper(), self.text.islower()

    @property
    def wraps(self) -> bool | None:
        """What a line such as `WRAP` says."""
        return WRAPS.get(self.text.strip(',;"\t '))

    @property
    def shape(self) -> tuple[bool, bool, int] | None:
        """What the rows of one grid share. Parted rows are rows even if their widths are wrong."""
        if not self.cells or self.wraps is not None:
            return None
        return (True, True, 0) if self.parted else (False, bool(self.labels[0]), len(self.cells))

    def could_join(self, row: "Line") -> bool:
        """Whether this might be one more such row, mistyped. A bullet or a list of words is not."""
        text = self.text.strip()
        begins_well = text[:1].isalnum() or len(text) == len(row.cells)
        marred = begins_well and not re.search(r"[\s,;|]", text)
        same_labels = bool(self.labels[0]) == bool(row.labels[0])
        return same_labels and self.wraps is None and (self.lettered or (marred and not self.cells))


def split_lines(text: str, mend: bool = False) -> list[Line]:
    """The lines that hold more than borders, and the blank ones that part them.

    With `mend`, the text is a puzzle that may have suffered from being pasted.
    """
    text = _BARS.sub("|", _SPACES.sub(" ", _INVISIBLE.sub("", text)))
    texts = (_EMPTY_HEADER.sub("--", text) if "|" in text else text).split("\n")
    filled = [bool(line.strip()) for line in texts]
    # In a double-spaced file, it takes two blank lines to make a gap.
    single_spaced = sum(filled) < 4 or any(a and b for a, b in pairwise(filled))
    numbered = [
        (i + 1, line)
        for i, line in enumerate(texts)
        if (filled[i] or single_spaced or not filled[i - 1]) and not _DECORATION.fullmatch(line)
    ]
    lines = [_read(*line) for line in (pasted.mended(numbered) if mend else numbered)]
    lines = [a for a, b in pairwise([*lines, Line(0, "")]) if not _names_columns(a, b)]
    widths = groupby(lines, lambda line: line.cells and not line.labels[0] and len(line.text))
    return [line for width, group in widths for line in (_aligned([*group]) if width else group)]


def rows_of(lines: list[Line]) -> list[Sequence[str]]:
    """The cells of a grid's lines. Digits before them that do not count the rows are cells too."""
    rows = [line.cells for line in lines]
    labels = [int(line.labels[0].rstrip(".:)") or -1) for line in lines]
    counted = min(labels) >= 0 and {b - a for a, b in pairwise(labels)} in ({1}, {-1}, set())
    if not counted and 0 <= max(labels) <= 9:
        rows = [[*line.labels[0], *line.cells, *line.labels[1]] for line in lines]
    if lines[0].parted and not any(line.text.rstrip().endswith(HOLE) for line in lines):
        # A spreadsheet pads the rows with empty cells, to the widest line of its file.
        width = max(len("".join(cell[0] for cell in row).rstrip(HOLE)) for row in rows)
        rows = [row[:width] for row in rows]
    return rows


def even_rows(lines: list[Line]) -> list[Sequence[str]]:
    """The same, if they are of one width. Otherwise the odd one out is named."""
    lines = [line._replace(cells=row) for line, row in zip(lines, rows_of(lines), strict=True)]
    counts = Counter(len(line.cells) for line in lines)
    usual = max(lines, key=lambda line: len(line.cells) * (counts[len(line.cells)] - 1))
    for line in lines:
        if len(line.cells) != len(usual.cells):
            raise InputError(ragged(line, usual))
    return [line.cells for line in lines]


def check_cells(lines: list[Line]) -> None:
    """Refuse a cell that is longer than any tile, and a column of short words such as `yes`."""
    long = [
        (line.number, column, cell)
        for line in lines
        if isinstance(line.cells, list)
        for column, cell in enumerate(line.cells)
        if len(cell) > 2 and len(split_cells(cell)) > 2
    ]
    in_column = Counter(column for _, column, _ in long)
    for number, column, cell in long:
        if len(split_cells(cell)) > LONGEST_TILE or 2 * in_column[column] > len(lines):
            raise InputError(f"line {number} has {cell[:40]!r} in place of a letter")


def ragged(line: Line, usual: Line) -> str:
    has = f"has {len(line.cells)} cells" if line.cells else "is no row of letters"
    return f"line {line.number} {has}, but line {usual.number} has {len(usual.cells)} cells"


def _aligned(lines: list[Line]) -> list[Line]:
    """In lines of one length, spaces at the ends, or in the place of a parted cell, are holes."""
    text = "\n".join(line.text for line in lines)
    if " " not in text or re.search(r"[,;|\t]", text):
        return lines
    rows = [split_cells(row) for row in dedent(text).split("\n")]
    filled = {tuple(i for i, cell in enumerate(row) if cell != " ") for row in rows}
    columns, parted = set().union(*filled), any(line.parted for line in lines)
    step = math.gcd(*columns) if parted else 1
    if len(filled) == 1 or (parted and step < 2):
        return lines
    rows = [row[: max(columns) + 1 : step] for row in rows]
    return [x._replace(cells=row, parted=parted) for x, row in zip(lines, rows, strict=True)]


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
    if printed := _PRINTED_ROW.fullmatch(text):
        text = ",".join(printed[1].split(printed[2])[1::2])
    parts = fields(_TIGHT_LABEL.sub(r"\g<0> ", text))
    tokens = [token for part in parts for token in part.split() or [""]]
    before = after = ""
    if len(tokens) > 1 and _LABEL.fullmatch(tokens[0]):
        before, *tokens = tokens
        if len(tokens) > 1 and tokens[-1] == before:
            *tokens, after = tokens
    # A few cells may be longer: tiles such as Boggle's Qu, or text that has strayed into a row.
    tiles = {token for token in set(tokens) if len(split_cells(token)) > 1}
    longer = sum(token in tiles for token in tokens)
    if len(tokens) > 1 and (not tiles or len(tokens) - tokens.count("") > 2 * longer):
        cells = [token or HOLE for token in tokens]
        plain = not tiles and text.isascii()  # a string is smaller than a list, and searched faster
        return Line(number, text, "".join(cells) if plain else cells, True, (before, after))
    filled = [part.strip() for part in parts if part.strip()]
    row = " ".join(filter(None, tokens)) if before else "".join(filled)
    single = row and len(filled) <= 1 + bool(before) + bool(after)
    prose = row.startswith(_MARKS) or SENTENCE.search(row[-200:])
    if single and not prose and all(c in " .*#'" or bare(c) for c in set(row)):
        return Line(number, text, split_cells(row), False, (before, after))
    return Line(number, text)
