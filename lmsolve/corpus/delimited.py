"""Tables whose cells are parted by a delimiter.

A name such as `.csv` declares a table, and says which delimiters to expect. In any other file a
delimiter may well be part of a phrase, so it takes evidence to call that a table: a header, counts,
a repeating category, or a column that the user asked for.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from operator import methodcaller
from typing import NamedTuple

from lmsolve.corpus import columns, numbers, plain
from lmsolve.corpus.documents import ITEM_END, Document
from lmsolve.corpus.records import Reading
from lmsolve.corpus.tables import SAMPLE, Column, Row, Table, role
from lmsolve.errors import InputError


class _Delimiter(NamedTuple):
    name: str
    mark: str
    split: Callable[[str], list[str]] | None = None  # where the quoting of CSV is unknown
    counts: int | None = None  # the column of the count that it parts off


_SPACED_MARKS = (" - ", " – ", " — ", " -- ", " / ", " > ", " -> ", "] ", ") ")
_TABS, _SEMICOLONS = _Delimiter("tabs", "\t"), _Delimiter("semicolons", ";")
_COMMAS, _BARS = _Delimiter("commas", ","), _Delimiter("bars", "|")
_DECLARED = {".tsv": (_TABS,), ".csv": (_TABS, _SEMICOLONS, _COMMAS, _BARS)}
_DELIMITERS = (
    *_DECLARED[".csv"],
    _Delimiter("colons", ":"),
    _Delimiter("equals signs", "="),
    _Delimiter("hashes", "#"),
    *(_Delimiter(repr(mark), mark, methodcaller("split", mark)) for mark in _SPACED_MARKS),
    _Delimiter("spaces", " ", str.split),
    _Delimiter("spaces", " ", methodcaller("rsplit", None, 1), counts=1),  # "plum jam 5"
    _Delimiter("spaces", " ", methodcaller("split", None, 1), counts=0),  # "5 plum jam"
)
# The share of the rows that must be of one width: with evidence, and where a column was asked for.
_MOST, _HALF = 0.75, 0.5
_IN_NUMBER = re.compile(r"[,:](?<=\d.)(?=\d)")  # "heron 1,234" is not parted by its comma
# Between tabs, a quotation mark is text unless it closes at the end of its cell. Frequency lists
# and collections of sentences do not escape theirs.
_OPENS_CELL = re.compile(
    r"""(?<![^\t\n]) (?: ( "(?:[^"\t]|"")*+" | "(?:[^"\n]|"")*+" ) [ ]* (?![^\t\n])  # it closes
                      | "[^\t\n]* )""",
    re.VERBOSE,
)


def declared(document: Document, column: Column) -> Table | None:
    """The table that a name such as `.csv` declares, be it of one column."""
    if not (delimiters := _DECLARED.get(document.suffix)):
        return None
    head = _head(document)
    found = [each for each in delimiters if each.mark in head.text] or [_COMMAS]
    trials = {each: _table(head, each, column, trial=True) for each in found}
    best = max(found, key=lambda each: (_is_headed(trials[each]), _parted(head, each)))
    if len(trials[best].names) > 2 and not any(trials[best].names):
        return _numbered(document, head, column) or _whole(document, best, trials[best], column)
    return _whole(document, best, trials[best], column)


def evident(document: Document, reading: Reading) -> Table | None:
    """The table of the delimiter that suits the first lines best, if any does."""
    head, column = _head(document), reading.get("column")
    trials = {each: _table(head, each, column, trial=True) for each in _candidates(head, reading)}
    suited = [each for each in trials if _suits(each, trials[each], document, reading)]
    if not suited:
        return _numbered(document, head, column)
    best = max(suited, key=lambda d: (_is_headed(trials[d]), d.mark != " ", _evenness(trials[d])))
    return _whole(document, best, trials[best], column)


def one_column(document: Document, column: Column) -> Table:
    rows = ((line, [row.strip()]) for line, row in enumerate(document.rows(), 1))
    return Table.of_rows("a table of one column", rows, ",", column)


def _numbered(document: Document, head: Document, column: Column) -> Table | None:
    """Lines such as `7;Well; it was late`, in which only the first mark is a delimiter.

    The others are punctuation if spaces follow them and their number varies, or if they part
    thousands. `7, Food, plum jam` is a row of three cells.
    """
    lines = list(head.lines())
    for delimiter in _SEMICOLONS, _COMMAS:
        mark = delimiter.mark
        punctuation = rf"{mark}(?:['\"”’]? |$)|(?<=\d){mark}\d\d\d\b"
        prose = re.compile(rf"\d+{mark}(?!\d)( ?)(?:[^{mark}]|{punctuation})++")
        found = list(filter(None, map(prose.fullmatch, lines)))
        widths = Counter(
            line[0].count(mark) for line in found if line[1] or line[0].count(mark) > 1
        )
        if len(found) > max(1, _MOST * len(lines)) and (
            max(widths.values(), default=0) <= _MOST * len(found)
        ):
            once = delimiter._replace(split=partial(_parted_once, mark))
            return _whole(document, once, _table(head, once, column, trial=True), column)
    return None


def _parted_once(mark: str, line: str) -> list[str]:
    number, _, text = line.partition(mark)
    return [number, text.strip()] if number.isdecimal() else [line]


def _head(document: Document) -> Document:
    return Document("\n".join(islice(document.rows(), 2 * SAMPLE)))


def _table(document: Document, delimiter: _Delimiter, column: Column, trial: bool) -> Table:
    return Table.of_rows("", _rows(document, delimiter, trial), delimiter.mark, column)


def _whole(document: Document, delimiter: _Delimiter, trial: Table, column: Column) -> Table:
    rows = _rows(document, delimiter)
    if not any(trial.names) and columns.texts(trial, columns.categories(trial)) == [1]:
        # A line that lacks the category or the count before its text is a text all the same.
        rows = ((n, ["", *c] if len(c) == 1 and not c[0].isdecimal() else c) for n, c in rows)
    form = f"parted by {delimiter.name}" if len(trial.names) > 1 else "of one column"
    return Table.of_rows(f"a table {form}", rows, delimiter.mark, column)


def _parted(head: Document, delimiter: _Delimiter) -> int:
    """How many rows a delimiter parts."""
    return sum(len(cells) > 1 for _, cells in _rows(head, delimiter, trial=True))


def _candidates(head: Document, reading: Reading) -> list[_Delimiter]:
    """Those worth a trial. Spaces need figures to part off, or a column that was asked for."""
    text = _IN_NUMBER.sub("", head.text)
    fewest = max(1, head.counts.total() / 4)
    figures = len(re.findall(r"\d.*", text)) >= fewest
    spaced = (figures or reading.get("column")) and reading.get("kind") not in ("phrases", "text")
    return [d for d in _DELIMITERS if (spaced if d.mark == " " else text.count(d.mark) >= fewest)]


def _suits(delimiter: _Delimiter, trial: Table, document: Document, reading: Reading) -> bool:
    mark, rows, even = delimiter.mark, len(trial.lines), _evenness(trial)
    column = reading.get("column")
    if mark == " ":
        return even > _MOST and _spaces_suit(delimiter, trial, column)
    if _is_headed(trial):  # unlike "Words, words and more words", which heads no rows
        parted = even * rows + len(trial.spills) >= _HALF * rows
        return bool(parted or mark in "\t|" or column)
    if column:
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


def _rows(document: Document, delimiter: _Delimiter, trial: bool = False) -> Iterator[Row]:
    """The cells of each line. Bad quoting only ends a `trial`, as prose need not be good CSV."""
    if delimiter.split:
        yield from enumerate(map(delimiter.split, map(str.strip, document.rows())), 1)
        return
    if delimiter is _TABS and '"' in document.text:
        document = Document(_OPENS_CELL.sub(_quoted, document.text.replace(ITEM_END, "\n")))
    ended = [line.rstrip(" ") + "\n" for line in document.rows()]
    reader, done = csv.reader(ended, delimiter=delimiter.mark, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:  # a cell with line breaks, or a quotation left open
                next(csv.reader(ended[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, list(map(str.strip, cells))
            done = reader.line_num
    except csv.Error as error:
        if trial:
            return
        if "field limit" in str(error):
            problem = (
                f"a cell is over the limit of {csv.field_size_limit():,} characters; "
                "save long texts as JSON Lines, or look for a quotation mark that is never closed"
            )
        else:
            problem = f"check the quotation marks ({error})"
        raise InputError(f"line {done + 1}: {problem}") from error


def _quoted(cell: re.Match[str]) -> str:
    """A cell that opens with a quotation mark, as CSV would have it."""
    return cell[1] or '"' + cell[0].replace('"', '""') + '"'
