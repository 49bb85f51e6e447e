"""Tables whose cells are parted by a delimiter.

Any delimiter may also stand in a phrase, so it takes evidence to call a text a table: a header,
counts, a repeating category, or a name such as `.csv` that `declared` it one.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lmsolve.corpus import numbers
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Row, Table, role
from lmsolve.errors import InputError

_LAST_SPACE = ""  # parts "plum jam 5" in two
_DELIMITERS = {
    "\t": "tabs",
    ";": "semicolons",
    ",": "commas",
    "|": "bars",
    ":": "colons",
    "=": "equals signs",
    "#": "hashes",
    " - ": "dashes",
    " – ": "dashes",
    " ": "spaces",
    _LAST_SPACE: "spaces",
}
_HEAD = 2**18  # characters on which the delimiters are tried
# The share of the rows that must be of one width: with evidence, and where a table was declared.
_MOST, _HALF = 0.75, 0.5
_LONGEST_NAME = 4  # words; a header with a longer name may be a sentence
# Frequency lists count the quotation mark like any word, and do not escape it.
_STRAY_QUOTE = re.compile(r'(?<![^\t])"(?=[^"\t]*\t[^"]*$)')


class _Fit(NamedTuple):
    """How well a delimiter suits a text. The greatest is the best."""

    has_header: bool
    is_mark: bool  # and no space
    even: float  # the share of the rows that have the table's width
    category_first: bool  # as in "Food: plum jam"


def table(text: str, reading: Reading, declared: bool, itemised: bool) -> Table | None:
    head, column = text[:_HEAD].splitlines()[: 10 * SAMPLE], reading.get("column")
    fits = {each: _fit(head, each, reading, declared, itemised) for each in _DELIMITERS}
    suited = {delimiter: fit for delimiter, fit in fits.items() if fit}
    if not suited:
        return None
    best = max(suited, key=suited.__getitem__)
    form = f"a table parted by {_DELIMITERS[best]}"
    rows = _rows(text.splitlines(), best)
    if suited[best].category_first:  # a line with no category, as in a play, is a text all the same
        rows = ((line, ["", *cells] if len(cells) == 1 else cells) for line, cells in rows)
    return Table.of_rows(form, rows, best or " ", column)


def one_column(lines: list[str], reading: Reading) -> Table:
    """A declared table that no delimiter suits, which may still have a header and quoted cells."""
    rows = ((line, [", ".join(filter(None, cells))]) for line, cells in _rows(lines, ","))
    return Table.of_rows("a table", rows, ",", reading.get("column"))


def _fit(
    head: list[str], delimiter: str, reading: Reading, declared: bool, itemised: bool
) -> _Fit | None:
    """How well the delimiter parts the first lines, if they are a table at all."""
    column, is_mark = reading.get("column"), bool(delimiter.strip(" "))
    rows = list(islice((row for row in _rows(head, delimiter, trial=True) if any(row[1])), SAMPLE))
    trial = Table.of_rows("", rows, delimiter, column)
    width, body = len(trial.names), [cells for _, cells in rows[len(rows) - len(trial.lines) :]]
    even = [cells for cells in body if not any(cells[width:]) and sum(map(bool, cells)) > 1]
    has_header = width > 1 and any(map(role, trial.names))
    has_counts = len(trial.worded) == 1 and bool(trial.figures)

    if not is_mark:  # "route 66" is a phrase, unless most lines are like it
        even = [cells for cells in even if column or any(map(numbers.is_figure, cells))]
        evident = (has_counts or column) and reading.get("kind") not in ("phrases", "text")
        taken = evident and len(even) > _MOST * len(body)
    elif has_header and (declared or delimiter == "\t" or _heads(trial.names, body)):
        taken = True
    elif declared and (column or len(body) > 1):
        taken = len(even) > _HALF * len(body)
    else:  # "Austin, Texas" is a phrase, however often Texas comes
        phrases = itemised or (delimiter == "," and ", " in "\n".join(head)[:200])
        has_categories = bool(trial.labels()) and not phrases
        evident = has_counts or has_categories or (delimiter == "\t" and len(body) > 1)
        taken = evident and len(even) > _MOST * len(body)
    if not taken:
        return None
    category_first = width == 2 and not has_header and trial.labels() == [0]
    return _Fit(has_header, is_mark, len(even) / max(1, len(body)), category_first)


def _heads(names: list[str], body: list[list[str]]) -> bool:
    """Whether a line that holds a column's name is a header, unlike "Words, words and more"."""
    sentence = any(len(name.split()) > _LONGEST_NAME for name in names)
    plain = sum(map(bool, map(role, names))) > 1 or not sentence
    parted = sum(len(cells) > 1 for cells in body) >= _HALF * len(body)
    return any(names[1:]) and plain and parted


def _rows(lines: Iterable[str], delimiter: str, trial: bool = False) -> Iterator[Row]:
    """The cells of CSV. Bad quoting only ends a `trial`, as prose need not be good CSV."""
    if _DELIMITERS[delimiter] in ("spaces", "dashes"):  # these know no quoting
        at, most = delimiter if delimiter.strip() else None, 1 if delimiter == _LAST_SPACE else -1
        yield from enumerate((line.strip().rsplit(at, most) for line in lines), 1)
        return
    if delimiter == "\t":
        lines = (_STRAY_QUOTE.sub("", line) if '"' in line else line for line in lines)
    ended = [line.rstrip(" ") + "\n" for line in lines]
    reader, done = csv.reader(ended, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a cell with line breaks, or a quotation left open
                next(csv.reader(ended[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, list(map(str.strip, cells))
            done = reader.line_num
    except csv.Error as error:
        if not trial:
            raise InputError(f"line {done + 1}: check the quotation marks ({error})") from error
