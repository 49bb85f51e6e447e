"""Tables whose cells are parted by a delimiter.

Any delimiter may also stand in a phrase, so it takes evidence to call a text a table: a header,
counts, a repeating category, or a name such as `.csv` that declares it one.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lmsolve.corpus import columns, numbers, plain
from lmsolve.corpus.documents import Document
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Row, Table, role
from lmsolve.errors import InputError


class _Delimiter(NamedTuple):
    name: str
    mark: str
    split: Callable[[str], list[str]] | None = None  # where the quoting of CSV is unknown


_COMMA = _Delimiter("commas", ",")
_DELIMITERS = (
    _Delimiter("tabs", "\t"),
    _Delimiter("semicolons", ";"),
    _COMMA,
    _Delimiter("bars", "|"),
    _Delimiter("colons", ":"),
    _Delimiter("equals signs", "="),
    _Delimiter("hashes", "#"),
    _Delimiter("dashes", " - ", lambda line: line.split(" - ")),
    _Delimiter("dashes", " – ", lambda line: line.split(" – ")),
    _Delimiter("spaces", " ", str.split),
    _Delimiter("spaces", " ", lambda line: line.split(None, 1)),  # "5 plum jam"
    _Delimiter("spaces", " ", lambda line: line.rsplit(None, 1)),  # "plum jam 5"
)
# The share of the rows that must be of one width: with evidence, and where a table was declared.
_MOST, _HALF = 0.75, 0.5
_LONGEST_NAME = 4  # words; a header with a longer name may be a sentence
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
    suited = [each for each, trial in trials.items() if _is_table(trial, document, reading)]
    if not suited:
        return None
    best = max(suited, key=lambda d: (_is_headed(trials[d]), d.mark != " ", _evenness(trials[d])))
    trial, rows = trials[best], _rows(document.lines(strip=False), best)
    if not any(trial.names) and columns.texts(trial, columns.categories(trial)) == [1]:
        # A line that lacks the category or the count before its text is a text all the same.
        rows = ((line, ["", *cells] if len(cells) == 1 else cells) for line, cells in rows)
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


def _is_table(trial: Table, document: Document, reading: Reading) -> bool:
    column = reading.get("column")
    mark, rows, even = trial.delimiter, len(trial.lines), _evenness(trial)
    counts = (sum(map(numbers.is_figure, trial.columns[i])) for i in trial.figures)
    counted = len(trial.worded) == 1 and max(counts, default=0) > _MOST * rows
    declared = document.is_table or column is not None
    if mark == " ":  # "route 66" is a phrase, unless most lines are like it
        whole = str(column) != "2" and len(trial.names) <= 2  # column 1 may be the whole phrase
        fields = column and (not whole or plain.record(list(document.counts)[:SAMPLE]))
        return bool(counted or fields) and even > _MOST
    if _is_headed(trial):  # unlike "Words, words and more words", which heads no rows
        sentence = any(len(name.split()) > _LONGEST_NAME for name in trial.names)
        named = sum(map(bool, map(role, trial.names))) > 1 or not sentence
        if declared or mark == "\t" or (named and even * rows + len(trial.spills) >= _HALF * rows):
            return True
    if declared and (column or rows > 1):
        return even > _HALF
    # "Austin, Texas" is a phrase, however often Texas comes.
    phrases = document.itemised or (mark == "," and ", " in document.text[:200])
    labelled = (
        not phrases and reading.get("category_column") != "none" and columns.categories(trial)
    )
    return bool(counted or labelled or (mark == "\t" and rows > 1)) and even > _MOST


def _is_headed(trial: Table) -> bool:
    return any(trial.names[1:]) and any(map(role, trial.names))


def _evenness(trial: Table) -> float:
    """The share of the rows that have several cells, and none to spare."""
    parted = sum(sum(map(bool, cells)) > 1 for cells in zip(*trial.columns, strict=True))
    return (parted - len(trial.spills)) / max(1, len(trial.lines))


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
