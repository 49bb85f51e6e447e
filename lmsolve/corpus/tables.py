"""The table that every input is parsed into, and how its header is found."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any, Self

from lmsolve.corpus import numbers
from lmsolve.corpus.documents import Document
from lmsolve.errors import InputError
from lmsolve.text import category_key

SAMPLE = 200  # rows that a layout is judged from
MAX_COLUMNS = 1000  # a longer row is no table's
_HEADER_ROWS, _TITLE_ROWS = 20, 5  # how far down a header may be: with several known names, or one
_LONGEST_NAME = 30  # characters

# The names of columns, by what they hold. The logarithm or rank of a frequency is no weight.
_ROLES = re.compile(
    r"(?P<text>phrase|puzzle|word|text|sentence|answer|solution|term|token|ngram|lemma"
    r"|palabra|palavra|frase|mot|parola|wort)"
    r"|(?P<category>category|[ck]ategori[ae]|topic|genre)"
    r"|(?P<weight>count( per .*)?|weight|occurrence|prob|probabilit(y|ie)|n|f|anzahl|frecuencia"
    r"|haufigkeit|(?!.*(l.?g|rank)).*freq.*)"
    r"|(?P<other>id|index|no|number|rank|row|year|date|length|level|difficulty|key|value|name"
    r"|title|clue|hint|question|definition|meaning)"
)

Column = str | int | None
Row = tuple[int, list[str]]  # the line where it begins, and its cells


@dataclass(frozen=True)
class Table:
    form: str  # what was parsed, as in "JSON"; "" for plain lines
    names: list[str]  # "" where there is no header
    columns: list[list[str]]
    kind: str | None = None  # if the form tells
    language: str | None = None  # likewise
    document: Document | None = None  # of plain lines, which sentences may run across
    delimiter: str = ""
    lines: Sequence[int] = ()  # where each row begins
    spills: Sequence[int] = ()  # rows with cells to spare, which the last column took

    @classmethod
    def of_lines(cls, document: Document, kind: str | None = None) -> Self:
        """The distinct lines. Their `document` has their order and their counts."""
        name = "text" if document.itemised else ""
        return cls("", [name], [list(document.counts)], kind, document=document)

    @classmethod
    def of_rows(cls, form: str, rows: Iterable[Row], delimiter: str, asked: Column = None) -> Self:
        """From rows with or without a header, which may be known by the column `asked` for."""
        rows = (row for row in rows if any(row[1]))
        body = list(islice(rows, SAMPLE))
        widths = Counter(len(cells) for _, cells in reversed(body))
        width = min(max(widths, key=widths.__getitem__, default=1), MAX_COLUMNS)
        header = [""] * width
        if (place := _header(body, width, asked)) is not None:
            header, body = body[place][1], body[place + 1 :]
            width = max(_filled(cells[: len(header)]) for _, cells in [(0, header), *body])
        lines: list[int] = []
        flat, spills = [], []
        for line, cells in chain(body, rows):
            if cells == header:  # files that were joined repeat it
                continue
            if len(cells) != width:
                if any(cells[width:]):
                    spills.append(len(lines))
                last = f"{delimiter} ".join(filter(None, cells[width - 1 :]))
                cells = [*(cells + [""] * width)[: width - 1], last]
            flat += cells
            lines.append(line)
        columns = [flat[i::width] for i in range(width)]
        return cls(form, header[:width], columns, delimiter=delimiter, lines=lines, spills=spills)

    @classmethod
    def of_records(cls, form: str, records: Sequence[Mapping[Any, Any]]) -> Self:
        names = dict.fromkeys(chain.from_iterable(records))
        if len(names) > MAX_COLUMNS:
            raise InputError(f"its records have over {MAX_COLUMNS:,} different fields")
        columns = [[cell(record.get(name)) for record in records] for name in names]
        return cls(form, list(map(str, names)), columns)

    def where(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines else f"record {row + 1}"

    @cached_property
    def samples(self) -> list[list[str]]:
        """Each column's filled cells, in rows spread over the whole table."""
        return [_spread(column) for column in self.columns]

    @cached_property
    def figures(self) -> list[int]:
        return [i for i, cells in enumerate(self.samples) if numbers.are_figures(cells)]

    @cached_property
    def worded(self) -> list[int]:
        return [i for i, cells in enumerate(self.samples) if cells and i not in self.figures]

    def named(self, wanted: str) -> list[int]:
        return [i for i, name in enumerate(self.names) if role(name) == wanted]


def role(name: str) -> str | None:
    """What a column of this name holds, whatever the name's case, singular or plural."""
    if not 0 < len(name) <= _LONGEST_NAME:
        return None
    known = _ROLES.fullmatch(category_key(name).removesuffix("s"))
    return known.lastgroup if known else None


def cell(value: object) -> str:
    """A value of JSON or Python as a cell. None, NaN and nested values leave it empty."""
    empty = value is None or isinstance(value, (list, dict)) or value != value
    return "" if empty else str(value).strip()


def _spread(cells: list[str]) -> list[str]:
    """A sample of the filled ones from end to end: the top of a sorted list is unlike the rest."""
    cells = list(filter(None, cells))
    if len(cells) <= 2 * SAMPLE:
        return cells
    return [cells[i] for i in sorted(Random(0).sample(range(len(cells)), 2 * SAMPLE))]


def _filled(cells: list[str]) -> int:
    """How many cells there are, but for the empty ones at the end."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _header(rows: list[Row], width: int, asked: Column) -> int | None:
    """The place of the first row with several names that we know, or else of one with a heading."""
    likely = None
    for place, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        even = len(cells) == width and place + 1 < len(rows)
        first = place == 0 and min(width, 2) <= len(cells) <= MAX_COLUMNS
        if not (even or first) or any(map(numbers.is_figure, cells)):
            continue
        # Among many common words, a few are bound to be such names.
        if len(cells) > 1 and sum(map(bool, map(role, cells))) > max(1, _filled(cells) / 4):
            return place
        # One name may be data, as "Phrase" is a category, so only a title may stand above it.
        if likely is None and even and _is_below_title(rows, place):
            body = [row for _, row in rows[place + 1 :] if row != cells]
            columns = ([row[i] for row in body if i < len(row)] for i in range(width))
            if any(_heads(name, below, asked) for name, below in zip(cells, columns, strict=True)):
                likely = place
    return likely


def _is_below_title(rows: list[Row], place: int) -> bool:
    """Whether the rows above are narrower, or are one line that a gap sets apart."""
    line, cells = rows[place]
    narrower = place <= _TITLE_ROWS and all(_filled(row) < len(cells) for _, row in rows[:place])
    apart = place == 1 and len(rows) > 2 and rows[0][0] + 1 < line == rows[2][0] - 1
    return narrower or apart


def _heads(name: str, below: list[str], asked: Column) -> bool:
    """Whether a cell is a name that we know or were given, or else a word above figures."""
    if not below or name in below or numbers.is_missing(name):
        return False
    known = role(name) in ("text", "category") or name.lower() == str(asked).lower()
    return known or numbers.are_figures(below)
