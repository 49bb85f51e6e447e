"""Every input is parsed into a table. Its text, category and weight columns are found here."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any, Self

from lmsolve.corpus import numbers
from lmsolve.errors import InputError
from lmsolve.text import category_key

SAMPLE = 200  # rows that a layout is judged from
MAX_COLUMNS = 1000  # a longer row is no table's
_HEADER_ROWS, _TITLE_ROWS = 20, 5  # how far down a header may be: with several known names, or one
_LONGEST_NAME = 30  # characters
# Distinct cells as a share of all: a category keeps repeating, and a text seldom does.
_VARIETY_OF_CATEGORY, _VARIETY_OF_TEXT = 0.5, 0.8
_FEWEST_LENGTHS = 5  # rows; in fewer, counts may be the words' lengths by chance

# The names of columns, by what they hold.
_ROLES = {
    "text": "phrase|puzzle|word|text|sentence|answer|solution|term|token|ngram|lemma"
    "|palabra|palavra|frase|mot|parola|wort",
    "category": "category|[ck]ategori[ae]|topic|genre",
    "weight": r"count|weight|occurrence|prob|probabilit(y|ie)|n|f|anzahl|frecuencia"
    r"|(?!.*(l.?g|rank)).*freq.*",  # but no log or rank of a frequency
    "other": "id|index|no|number|rank|row|year|date|length|level|difficulty|key|value|name|title"
    "|clue|hint|question|definition|meaning",
}

Column = str | int | None
Row = tuple[int, list[str]]  # the line where it begins, and its cells


@dataclass(frozen=True)
class Table:
    form: str  # what was parsed, as in "JSON"; "" for plain lines
    names: list[str]  # "" where there is no header
    columns: list[list[str]]
    kind: str | None = None  # if the form tells
    running: str = ""  # plain lines as one text, since sentences may run across them
    lines: Sequence[int] = ()  # where each row begins
    delimiter: str = ""
    spills: Sequence[int] = ()  # rows with cells to spare, which the last column took
    language: str | None = None  # if the source tells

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
        return cls(form, header[:width], columns, lines=lines, delimiter=delimiter, spills=spills)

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
        return [spread(column) for column in self.columns]

    @cached_property
    def figures(self) -> list[int]:
        return [i for i, cells in enumerate(self.samples) if numbers.are_figures(cells)]

    @cached_property
    def worded(self) -> list[int]:
        return [i for i, cells in enumerate(self.samples) if cells and i not in self.figures]

    def labels(self) -> list[int]:
        """The category's column by name, or of two nameless ones the one that keeps repeating."""
        if any(self.names) or len(self.worded) != 2:
            return self._named("category")
        variety = {
            i: len(set(map(category_key, self.samples[i]))) / len(self.samples[i])
            for i in self.worded
        }
        if max(variety.values()) < _VARIETY_OF_TEXT:
            return []
        return [i for i in variety if variety[i] <= _VARIETY_OF_CATEGORY]

    def text_and_category(self, text: Column, category: Column) -> tuple[int, int | None]:
        """The columns asked for, or else those that clearly hold them."""
        labels = self.labels() if category is None else self._asked(category, "--category-column")
        found = self._texts(labels) if text is None else self._asked(text, "--column")
        if not found and not self.worded:
            raise InputError("it holds no letters")
        if len(found) != 1:
            raise self._unclear("no column is clearly the text", "--column")
        is_last = found[0] + 1 == len(self.names)  # then the cells to spare are part of the text
        for row in () if is_last else self.spills:
            if self.columns[found[0]][row]:
                problem = f"more cells than columns; quote one that holds {self.delimiter!r}"
                raise InputError(f"{self.where(row)}: {problem}")
        return found[0], next((i for i in labels if i != found[0]), None)

    def weight(self, asked: Column, text: int, kind: str) -> int | None:
        """The column asked for or so named, or else the only numbers beside a lone text.

        Numbers under other names are no weights, but beside single words they are too like counts
        to pass over. Beside running text they number its lines.
        """
        named = self._named("weight") if asked is None else self._asked(asked, "--weight-column")
        if named or asked is not None:
            return next((i for i in named if i != text), None)
        nameless, lone = not any(self.names), len(self.worded) == 1
        found = [i for i in self.figures if nameless or (self.names[i] and not role(self.names[i]))]
        found = [i for i in found if self._may_weigh(i, text)]
        if nameless and lone and len(found) == 1 and kind != "text":
            return found[0]
        if found and (nameless or lone) and kind in ("words", "counts"):
            raise self._unclear("no column is clearly the counts", "--weight-column (or none)")
        return None

    def describe(self, **picked: int | None) -> str:
        """How the table was read, as the end of a sentence."""
        titles = [
            repr(name[:30]) if name else f"column {i}" for i, name in enumerate(self.names, 1)
        ]
        used = [f"{what} from {titles[i]}" for what, i in picked.items() if i is not None]
        return self.form and "; " + ", ".join([self.form, *used * (len(titles) > 1)])

    def _texts(self, labels: list[int]) -> list[int]:
        """The columns of words; of those, any named as a text; and of those, any named "phrase"."""
        found = [i for i in self.worded if i not in labels] or self._named("text")
        found = [i for i in found if i in self._named("text")] or found
        return [i for i in found if self.names[i].lower() == "phrase"] or found

    def _may_weigh(self, column: int, text: int) -> bool:
        cells, texts = self.columns[column][:SAMPLE], self.columns[text][:SAMPLE]
        lengths = len(cells) >= _FEWEST_LENGTHS and cells == [str(len(each)) for each in texts]
        return not lengths and numbers.may_be_weights(cells, leading=column < text)

    def _named(self, wanted: str) -> list[int]:
        return [i for i, name in enumerate(self.names) if role(name) == wanted]

    def _asked(self, column: Column, option: str) -> list[int]:
        key = category_key(str(column))
        found = [i for i, name in enumerate(self.names) if column and key == category_key(name)]
        found = found[:1] or [i for i in range(len(self.names)) if str(i + 1) == str(column)]
        if not found and key != "none":
            raise self._unclear(f"there is no column {column!r}", option)
        return found

    def _unclear(self, problem: str, option: str) -> InputError:
        firsts = [name or "".join(self.samples[i][:1]) for i, name in enumerate(self.names[:20])]
        listed = ", ".join(f"{i} {first[:30]!r}" for i, first in enumerate(firsts, 1))
        form = self.form or "plain lines"
        return InputError(f"it is {form}, and {problem}; pick one with {option}: {listed}")


def role(name: str) -> str | None:
    """What a column of this name holds, whatever the name's case, singular or plural."""
    key = category_key(name[:_LONGEST_NAME]).removesuffix("s")
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), None)


def cell(value: object) -> str:
    """A value of JSON or Python as a cell. None, NaN and nested values leave it empty."""
    empty = value is None or isinstance(value, list | dict) or value != value
    return "" if empty else str(value).strip()


def spread(cells: list[str]) -> list[str]:
    """A sample of the filled ones from end to end: the top of a sorted list is unlike the rest."""
    places = sorted(Random(0).sample(range(len(cells)), min(len(cells), 2 * SAMPLE)))
    sample = [cells[i] for i in places if cells[i]]
    return sample or list(islice(filter(None, cells), SAMPLE))


def _filled(cells: list[str]) -> int:
    """How many cells there are, but for the empty ones at the end."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def _header(rows: list[Row], width: int, asked: Column) -> int | None:
    """The place of the first row with several names that we know, or else of one with a heading."""
    likely = None
    for place, (_, cells) in enumerate(rows[:_HEADER_ROWS]):
        if not min(width, 2) <= len(cells) <= MAX_COLUMNS or any(map(numbers.is_figure, cells)):
            continue
        even = len(cells) == width and place + 1 < len(rows)
        # Among many common words, a few are bound to be such names.
        known = sum(role(name) is not None for name in cells)
        if known > max(1, _filled(cells) / 4) and (even or place == 0):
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
