"""Tables whose cells are parted by a delimiter.

Any delimiter may also stand in a phrase, so it takes evidence to call a text a table: a header,
counts, a repeating category, or a name such as `.csv` that declares it one.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import methodcaller
from typing import NamedTuple

from lmsolve.corpus import columns, numbers, plain
from lmsolve.corpus.documents import Document
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Column, Row, Table, role
from lmsolve.errors import InputError


class _Delimiter(NamedTuple):
    name: str
    mark: str
    split: Callable[[str], list[str]] | None = None  # where the quoting of CSV is unknown
    counts: int | None = None  # the column of the count that it parts off


_SPACED_MARKS = (" - ", " – ", " — ", " -- ", " / ", " > ", " -> ", "] ", ") ")
_COMMA = _Delimiter("commas", ",")
_DELIMITERS = (
    _Delimiter("tabs", "\t"),
    _Delimiter("semicolons", ";"),
    _COMMA,
    _Delimiter("bars", "|"),
    _Delimiter("colons", ":"),
    _Delimiter("equals signs", "="),
    _Delimiter("hashes", "#"),
    *(_Delimiter(repr(mark), mark, methodcaller("split", mark)) for mark in _SPACED_MARKS),
    _Delimiter("spaces", " ", str.split),
    _Delimiter("spaces", " ", methodcaller("rsplit", None, 1), counts=1),  # "plum jam 5"
    _Delimiter("spaces", " ", methodcaller("split", None, 1), counts=0),  # "5 plum jam"
)
# The share of the rows that must be of one width: with evidence, and where a table was declared.
_MOST, _HALF = 0.75, 0.5
_IN_NUMBER = re.compile(r"[,:](?<=\d.)(?=\d)")  # "heron 1,234" is not parted by its comma
# Frequency lists count the quotation mark like any word, and do not escape it.
_STRAY_QUOTE = re.compile(r'(?<![^\t])"(?=[^"\t]*\t[^"]*$)')


def table(document: Document, reading: Reading) -> Table | None:
    """The table of the delimiter that suits the first lines best, if any does."""
    head, column = list(islice(document.lines(strip=False), 2 * SAMPLE)), reading.get("column")
    trials = {
        each: Table.of_rows("", _rows(head, each, trial=True), each.mark, column)
        for each in _candidates(head, document, reading)
    }
    suited = [each for each in trials if _suits(each, trials[each], document, reading)]
    if not suited:
        return None
    best = max(suited, key=lambda d: (_is_headed(trials[d]), d.mark != " ", _evenness(trials[d])))
    trial, rows = trials[best], _rows(document.lines(strip=False), best)
    if not any(trial.names) and columns.texts(trial, columns.categories(trial)) == [1]:
        # A line that lacks the category or the count before its text is a text all the same.
        rows = ((n, ["", *c] if len(c) == 1 and not c[0].isdecimal() else c) for n, c in rows)
    return Table.of_rows(f"a table parted by {best.name}", rows, best.mark, column)


def one_column(document: Document, reading: Reading) -> Table | None:
    """A declared table that no delimiter suits, which may still have a header and quoted cells."""
    if not (document.is_table or reading.get("column")):
        return None
    rows = _rows(document.lines(), _COMMA)
    rows = ((line, [", ".join(filter(None, cells))]) for line, cells in rows)
    return Table.of_rows("a table of one column", rows, ",", reading.get("column"))


def _candidates(head: list[str], document: Document, reading: Reading) -> list[_Delimiter]:
    """Those worth a trial. Spaces need figures to part off, or a column that was asked for."""
    text = _IN_NUMBER.sub("", "\n".join(head))
    fewest = 1 if document.is_table else max(1, sum(map(bool, map(str.strip, head))) / 4)
    figures = len(re.findall(r"\d.*", text)) >= fewest
    asked = reading.get("column") and not document.is_table
    spaced = (figures or asked) and reading.get("kind") not in ("phrases", "text")
    return [d for d in _DELIMITERS if (spaced if d.mark == " " else text.count(d.mark) >= fewest)]


def _suits(delimiter: _Delimiter, trial: Table, document: Document, reading: Reading) -> bool:
    mark, rows, even = delimiter.mark, len(trial.lines), _evenness(trial)
    column = reading.get("column")
    if mark == " ":
        return even > _MOST and _spaces_suit(delimiter, trial, column)
    if _is_headed(trial):  # unlike "Words, words and more words", which heads no rows
        parted = even * rows + len(trial.spills) >= _HALF * rows
        return bool(parted or mark in "\t|" or document.is_table or column)
    if column or (document.is_table and rows > 1):
        return even > _HALF
    # "Austin, Texas" may be a phrase, however often Texas comes.
    phrases = document.itemised or (mark == "," and ", " in document.text[:200])
    labelled = columns.categories(trial) and reading.get("category_column") != "none"
    evident = _is_counted(trial) or (labelled and not phrases) or (mark == "\t" and rows > 1)
    return bool(evident) and even > _MOST


def _spaces_suit(delimiter: _Delimiter, trial: Table, column: Column) -> bool:
    """Spaces part any phrase, so they need counts in their place, or a column to be asked for."""
    lines = list(map(" ".join, zip(*trial.columns, strict=True))) if column else []
    asked = column and (str(column) != "1" or plain.record(lines))  # a phrase is all column 1
    if delimiter.counts is None:
        return len(trial.names) > 2 and bool(asked or _is_counted(trial))
    first = asked and delimiter.counts == 0 and not trial.figures
    return bool(first) or (trial.figures == [delimiter.counts] and _is_counted(trial))


def _is_counted(trial: Table) -> bool:
    """Unlike phrases with the odd "route 66" among them."""
    counts = (sum(map(numbers.is_figure, trial.columns[i])) for i in trial.figures)
    return len(trial.worded) == 1 and max(counts, default=0) > _MOST * len(trial.lines)


def _is_headed(trial: Table) -> bool:
    return any(trial.names[1:]) and any(map(role, trial.names))


def _evenness(trial: Table) -> float:
    """The share of the rows that have several cells, and none to spare."""
    rows = enumerate(zip(*trial.columns, strict=True))
    parted = {row for row, cells in rows if sum(map(bool, cells)) > 1}
    return len(parted.difference(trial.spills)) / max(1, len(trial.lines))


def _rows(lines: Iterable[str], delimiter: _Delimiter, trial: bool = False) -> Iterator[Row]:
    """The cells of each line. Bad quoting only ends a `trial`, as prose need not be good CSV."""
    if delimiter.split:
        yield from enumerate(map(delimiter.split, map(str.strip, lines)), 1)
        return
    if delimiter.mark == "\t":
        lines = (_STRAY_QUOTE.sub("", line) if '"' in line else line for line in lines)
    ended = [line.rstrip(" ") + "\n" for line in lines]
    reader, done = csv.reader(ended, delimiter=delimiter.mark, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a cell with line breaks, or a quotation left open
                next(csv.reader(ended[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, list(map(str.strip, cells))
            done = reader.line_num
    except csv.Error as error:
        if not trial:
            raise InputError(f"line {done + 1}: check the quotation marks ({error})") from error
