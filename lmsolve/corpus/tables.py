"""The table that every input is parsed into, and how its header is found."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any, Self
from zlib import crc32

from lmsolve.corpus import numbers
from lmsolve.corpus.documents import Document
from lmsolve.errors import InputError
from lmsolve.text import category_key

SAMPLE = 200  # rows that a layout is judged from
JUDGED_LINES = 10_000  # that a kind is judged from
MAX_COLUMNS = 1000  # a longer row is no table's
_HEADER_ROWS = 20  # how far down a header may be
_LETTERS_IN_NAME, _WORDS_IN_NAME = 30, 4  # at most

# The names of columns, by what they hold. The logarithm or rank of a frequency is no weight.
_ROLES = re.compile(
    r"(?P<text>phrase|puzzle|word|text|sentence|answer|solution|term|token|ngram|lemma"
    r"|palabra|palavra|frase|mot|parola|wort|слово)"
    r"|(?P<category>category( name)?|[ck]ategori[ae]|topic|genre)"
    r"|(?P<weight>count( per .*)?|weight|occurrence|prob|probabilit(y|ie)|n|f|anzahl|frecuencia"
    r"|haufigkeit|частота|total|(?!.*(l.?g|rank)).*freq.*)"
    r"|(?P<detail>id|index|number|rank|row|year|date|length|level|difficulty)"
    r"|(?P<other>name|label|title|clue|hint|question|definition|meaning)|(?P<any>key|value)"
)
_PICKED = ("text", "category", "weight")
NESTED = (list, dict, tuple, set)

Column = str | int | None
Row = tuple[int, list[str]]  # the line where it begins, and its cells


@dataclass(frozen=True)
class Table:
    form: str  # what was parsed, as in "JSON"; "" for plain lines
    names: list[str]  # "" where there is no header
    columns: list[list[str]]
    kind: str | None = None  # if the form tells
    language: str | None = None  # likewise
    document: Document | None = None  # of plain lines; the one column is then only a sample
    delimiter: str = ""
    lines: Sequence[int] = ()  # where each row begins
    spills: Sequence[int] = ()  # rows with cells to spare, which the last column took

    @classmethod
    def of_lines(cls, document: Document, kind: str | None = None) -> Self:
        """A table that stands for a document's lines, which are too many to hold one by one."""
        name = "text" if document.itemised else ""
        # Single words will be counted in any case, and then only the distinct ones need a look.
        lines = document.lines() if " " in document.text[:SAMPLE] else document.counts
        return cls("", [name], [sample_of(lines)], kind, document=document)

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> Self:
        """A table of one column, which is the text."""
        return cls("", ["text"], [list(texts)])

    @classmethod
    def of_rows(cls, form: str, rows: Iterable[Row], delimiter: str, asked: Column = None) -> Self:
        """From rows with or without a header, which may be known by the column `asked` for."""
        rows = (row for row in rows if any(row[1]))
        body = list(islice(rows, SAMPLE))
        sizes = [len(cells) for _, cells in reversed(body)]
        reach = int(asked) if asked and str(asked).isdecimal() else 0
        widths = Counter([size for size in sizes if size >= reach] or sizes)
        width = min(max(widths, key=widths.__getitem__, default=1), MAX_COLUMNS)
        header = [""] * width
        if (place := _header(body, asked)) is not None:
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


def role(name: object) -> str | None:
    """What a column of this name holds, whatever the name's case, singular or plural."""
    if not (isinstance(name, str) and 0 < len(name) <= _LETTERS_IN_NAME):
        return None
    known = _ROLES.fullmatch(category_key(name).removesuffix("s"))
    return known.lastgroup if known else None


def cell(value: object) -> str:
    """A value of JSON or Python as a cell. None, NaN and nested values leave it empty."""
    empty = value is None or isinstance(value, NESTED) or value != value
    return "" if empty else str(value).strip()


def sample_of(lines: Iterable[str]) -> list[str]:
    """The distinct lines or, of many, some that checksums pick, so that order does not count."""
    picked: dict[str, int] = {}
    every = 1
    for line in lines:
        checksum = crc32(line.encode("utf-8", "replace"))
        if checksum % every == 0:
            picked[line] = checksum
            while len(picked) > JUDGED_LINES and every < 2**32:
                every *= 2
                picked = {line: c for line, c in picked.items() if c % every == 0}
    return list(picked)


def _spread(cells: list[str]) -> list[str]:
    """A sample of the filled ones from end to end: the top of a sorted list is unlike the rest."""
    cells = list(filter(None, cells))
    if len(cells) <= 2 * SAMPLE:
        return cells
    return [cells[i] for i in sorted(Random(0).sample(range(len(cells)), 2 * SAMPLE))]


def _filled(cells: list[str]) -> int:
    """How many cells there are, but for the empty ones at the end."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _header(rows: list[Row], asked: Column) -> int | None:
    """The place of the header, if there is one. Any rows above it are titles."""
    table = [cells[:MAX_COLUMNS] for _, cells in rows]
    if len(table) < 2:  # a header alone has short names, and we know half of them
        names = table[0] if table else []
        enough = sum(map(bool, map(role, names))) >= max(2, len(names) / 2)
        return 0 if enough and all(len(name.split()) <= 2 for name in names) else None
    usual = Counter(map(_filled, reversed(table))).most_common(1)[0][0]
    top = next(place for place, cells in enumerate(table) if _filled(cells) >= usual)
    places = range(min(len(table) - 1, _HEADER_ROWS))
    worded = [place for place in places if not any(map(numbers.is_figure, table[place]))]
    for place in worded:
        # Data may hold such names too, so most count only at the top, and a few among many never.
        known = sum(r in _PICKED or bool(r and place <= top) for r in map(role, table[place]))
        if known > max(1, _filled(table[place]) / 4):
            return place
    # With less to go by, it is the first full row, or follows one line that a gap sets apart.
    apart = len(rows) > 2 and rows[0][0] + 1 < rows[1][0] == rows[2][0] - 1
    for place in (p for p in worded if p == top or (p == 1 and apart)):
        names = table[place]
        body = [cells for cells in table[place + 1 :] if cells != names]
        columns = ([cells[i] for cells in body if i < len(cells)] for i in range(len(names)))
        if any(_heads(names, i, below, asked) for i, below in enumerate(columns)):
            return place
    return None


def _heads(names: list[str], column: int, below: list[str], asked: Column) -> bool:
    """Whether a cell is a name that we know or were given, or else a word above figures."""
    name = names[column]
    if not name and column == 0:  # pandas and R leave their row numbers without a name
        return below[:2] in (["0", "1"], ["1", "2"])
    if name in below or numbers.is_missing(name):
        return False
    # A sentence may begin with "Word,", and "Phrase" is also the category of a phrase.
    most = 1 if name.lower() == "phrase" else _WORDS_IN_NAME
    known = role(name) in ("text", "category") and all(len(n.split()) <= most for n in names)
    return known or name.lower() == str(asked).lower() or numbers.are_figures(below)
