"""Tables as spreadsheets and scripts save them: finding the text, category and weight columns."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from lmsolve.corpus import numbers
from lmsolve.corpus.sources import Document
from lmsolve.errors import InputError
from lmsolve.text import category_key

TEXT_NAMES = {"phrase", "puzzle", "word", "text", "sentence", "answer", "solution", "term", "token"}
CATEGORY_NAMES = {"category", "topic", "genre"}
WEIGHT_NAMES = {"count", "weight", "frequency", "freq", "occurrence", "probability", "prob", "n"}
_NOT_WEIGHTS = {"", "id", "index", "no", "number", "rank", "row", "year", "date", "length"}

_SAMPLE = 200  # rows that the layout is judged from
_MAX_COLUMNS = 1000  # a longer row is prose
_SPACE = " "  # parts a count from the text before it, or from the one word after it
_UNDIVIDED = ""  # a table of one column
# Frequency lists count the quotation mark like any word, and do not escape it.
_STRAY_QUOTE = re.compile(r'(?<![^\t])"(?=[^"\t]*\t[^"]*$)')

log = logging.getLogger("lmsolve")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


_NO_HEADER = Row(0, [])


@dataclass(frozen=True)
class Table:
    document: Document
    delimiter: str
    header: Row
    width: int
    text: int
    category: int | None
    weight: int | None

    def rows(self) -> Iterator[Row]:
        """The rows under the header that have a text."""
        for row in _rows(self.document, self.delimiter):
            # Files that were joined repeat their header.
            if row.line > self.header.line and row.at(self.text) and row.cells != self.header.cells:
                if len(row.cells) <= self.width:
                    yield row
                elif not all(map(numbers.is_figure, filter(None, row.cells))):
                    raise InputError(
                        f"{self.document.source.name}, line {row.line}: {len(row.cells)} cells "
                        f"under {self.width} columns; quote a cell that holds {self.delimiter!r}"
                    )


def find(document: Document, column: str | None, spaced: bool = True) -> Table | None:
    """The table in a document, or None if it is plain lines.

    A name that ends in .csv or .tsv makes it a table, and so does asking for a column. Otherwise
    it takes even rows with tabs, a header that we know, or numbers beside the text. `spaced`
    allows a mere space before those numbers.
    """
    name = document.source.name
    declared = column is not None or bool(re.search(r"\.[ct]sv(\.gz)?$", name.lower()))
    layouts = [_Layout(document, delimiter, column) for delimiter in "\t;,|"]
    # The header's own delimiter wins over one that the phrases happen to hold.
    best = max(layouts, key=lambda layout: (layout.named, layout.evenness))
    if declared:
        found = best.named or best.evenness > 0.5
    else:
        counted = len(best.worded) == 1 and bool(best.figures)
        found = best.named or (best.evenness >= 0.9 and (best.delimiter == "\t" or counted))
    if found:
        return best.table()
    if spaced and (layout := _Layout(document, _SPACE, column)).is_all_counted():
        return layout.table()
    return _Layout(document, _UNDIVIDED, column).table() if declared else None


class _Layout:
    """What the first rows look like when one delimiter parts them."""

    def __init__(self, document: Document, delimiter: str, column: str | None) -> None:
        self.document, self.delimiter, self.column = document, delimiter, column
        self.body: list[Row] = []
        with suppress(InputError):  # prose need not be good CSV
            self.body.extend(islice(_rows(document, delimiter), _SAMPLE))

        self.header = self._named_header()
        self.named = self.header is not _NO_HEADER
        widths = Counter(len(row.cells) for row in reversed(self.body))
        self.width = len(self.header.cells) or max(widths, key=widths.__getitem__, default=1)
        columns = range(min(self.width, _MAX_COLUMNS))
        self.figures = [i for i in columns if self._holds_figures(i)]
        if self.figures and not self.named:
            self.header = self._header_above(self.figures[0])
        self.body = [row for row in self.body if row.line > self.header.line]

        self.keys = [_key(cell) for cell in self.header.cells]
        filled = {i for row in self.body for i, cell in enumerate(row.cells) if cell}
        self.worded = [i for i in columns if i in filled and i not in self.figures]
        even = [len(r.cells) == self.width and sum(map(bool, r.cells)) > 1 for r in self.body]
        self.evenness = sum(even) / max(1, len(even)) if self.width <= _MAX_COLUMNS else 0

    def _named_header(self) -> Row:
        """The first row that calls its columns by names that we know."""
        known = TEXT_NAMES | CATEGORY_NAMES | {_key(self.column or "")} - {""}
        for place, row in enumerate(self.body[:20]):
            if not 2 <= len(row.cells) <= _MAX_COLUMNS and self.delimiter != _UNDIVIDED:
                continue
            keys = [_key(cell) for cell in row.cells]
            named = [i for i, key in enumerate(keys) if key in known]
            if not named or any(map(numbers.is_figure, row.cells)):
                continue
            above, below = self.body[:place], self.body[place + 1 :]
            even = 2 * sum(len(other.cells) == len(keys) for other in below) >= len(below)
            if len((known | WEIGHT_NAMES).intersection(keys)) > 1 and (even or place == 0):
                return row
            # One known name may be data: "Phrase" is a category, and "answer" is a word.
            titled = place <= 5 and all(len(other.cells) < len(keys) for other in above)
            titled |= place == 1 and row.line > 2 and below != [] and below[0].line == row.line + 1
            name = row.at(named[0])
            recurs = any(r.at(named[0]) == name and r.cells != row.cells for r in below)
            if titled and below and even and not recurs:
                return row
        return _NO_HEADER

    def _holds_figures(self, column: int) -> bool:
        cells = [row.at(column) for row in self.body if row.line > self.header.line]
        return 2 * sum(map(numbers.is_figure, cells)) >= max(1, sum(map(bool, cells)))

    def _header_above(self, column: int) -> Row:
        """Under names that we do not know, the header is the row above the first figure."""
        first = next(i for i, row in enumerate(self.body) if numbers.is_figure(row.at(column)))
        if first == 0 or (first > 5 and self.delimiter == _SPACE):
            return _NO_HEADER
        above = self.body[first - 1]
        if self.delimiter == _SPACE and len(self.body) < 10 * first:  # as likely a phrase
            return above if _key(above.at(1)) in WEIGHT_NAMES else _NO_HEADER
        if len(above.cells) == self.width:
            return above
        return Row(above.line, []) if " " in above.cells[0] else _NO_HEADER  # a title alone

    def is_all_counted(self) -> bool:
        """Whether every line has a count, so that none is a phrase like "route 66"."""
        if len(self.figures) != 1 or not self.worded:
            return False
        rows = (row for row in _rows(self.document, _SPACE) if row.line > self.header.line)
        bare = next((row for row in rows if not numbers.is_figure(row.at(self.figures[0]))), None)
        counts = [numbers.is_figure(row.at(self.figures[0])) for row in self.body]
        if bare and sum(counts) >= 0.8 * len(counts):
            name = self.document.source.name
            log.warning("%s: not read as counts, because line %d has none", name, bare.line)
        return bare is None

    def table(self) -> Table:
        category = next((i for i, key in enumerate(self.keys) if key in CATEGORY_NAMES), None)
        text = self._text(category)
        weight = self._weight(text)
        return Table(self.document, self.delimiter, self.header, self.width, text, category, weight)

    def _text(self, category: int | None) -> int:
        if self.column is not None:
            names = [*map(category_key, self.header.cells)]
            found = [i for i, name in enumerate(names) if name == category_key(self.column)][:1]
            found = found or [i for i in range(self.width) if str(i + 1) == self.column]
            problem = f"has no column {self.column!r}"
        elif not self.worded:
            raise InputError(f"{self.document.source.name} holds no letters")
        else:
            named = [i for i in self.worded if self.keys and self.keys[i] in TEXT_NAMES]
            found = [i for i in named if self.keys[i] == "phrase"] or named
            found = found or [i for i in self.worded if i != category]
            problem = "has no column that is clearly the text"
        if len(found) == 1:
            return found[0]
        rows = (row.cells for row in [self.header, *self.body] if len(row.cells) == self.width)
        listed = ", ".join(f"{i} {cell[:30]!r}" for i, cell in enumerate(next(rows, [])[:20], 1))
        raise InputError(f"{self.document.source.name} {problem}: pick one with --column: {listed}")

    def _weight(self, text: int) -> int | None:
        """The column so named, or else the only one that could be."""
        for i, key in enumerate(self.keys):
            if key in WEIGHT_NAMES and i != text:
                return i
        found = []
        for i in self.figures:
            cells = [row.at(i) for row in self.body if row.at(i)]
            ruled_out = (self.keys and self.keys[i] in _NOT_WEIGHTS) or i == text
            numbering = i < text and numbers.is_numbering(cells)
            if not ruled_out and not numbering and numbers.is_number(cells[0]):
                found.append(i)
        if len(found) == len(self.worded) == 1:
            return found[0]
        if found and len(self.worded) == 1:
            name = self.document.source.name
            log.warning("%s: read without weights; call their column 'count' to use them", name)
        return None


def _rows(document: Document, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, without the empty cells at their ends."""
    for line, cells in _split(document, delimiter):
        cells = [" ".join(cell.split()) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells)


def _split(document: Document, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = document.lines(strip=False)
    if delimiter == _UNDIVIDED:
        for number, line in enumerate(lines, 1):
            line = line.strip().rstrip(",;")
            yield number, [line[1:-1].replace('""', '"') if line[:1] == line[-1:] == '"' else line]
    elif delimiter == _SPACE:
        yield from enumerate((line.rsplit(None, 1) for line in lines), 1)
    else:
        if delimiter == "\t":
            lines = (_STRAY_QUOTE.sub("", line) if '"' in line else line for line in lines)
        ended = (line.rstrip(" ") + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                yield done + 1, cells
                done = reader.line_num
        except csv.Error as error:
            where = f"{document.source.name}, line {done + 1}"
            raise InputError(f"{where}: check the quotation marks ({error})") from error


def _key(name: str) -> str:
    """A column's name, whatever its case, and singular."""
    return re.sub("ies$", "y", category_key(name[:100])).removesuffix("s")
