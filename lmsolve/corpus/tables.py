"""Tables as spreadsheets and scripts save them: finding the text, category and weight columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from lmsolve.corpus.sources import Document, from_file
from lmsolve.errors import InputError
from lmsolve.files import StrPath
from lmsolve.text import category_key

# Column names, the surest first.
TEXT_NAMES = ("phrase", "puzzle", "word", "text", "sentence", "answer", "solution", "term", "token")
CATEGORY_NAMES = ("category", "topic", "genre")
WEIGHT_NAMES = ("count", "weight", "frequency", "freq", "occurrence", "probability", "prob", "n")
_NOT_WEIGHTS = ("", "id", "index", "no", "number", "rank", "row", "year", "length")
_SAMPLE = 200  # rows that the layout is judged from
_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?%?")

Row = list[str]


@dataclass(frozen=True)
class Table:
    document: Document
    delimiter: str
    header: Row  # empty if there is none
    start: int  # the last line before the data
    width: int
    text: int
    category: int | None
    weight: int | None

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Each row of data, `width` cells long, after the number of its line."""
        for line, row in _rows(self.document, self.delimiter):
            if line <= self.start or row == self.header:  # joined files repeat their header
                continue
            if len(row) > self.width:
                raise InputError(
                    f"{self.document.source.name}, line {line}: {len(row)} cells in a table of "
                    f"{self.width} columns; put a cell that holds {self.delimiter!r} in quotes"
                )
            yield line, row + [""] * (self.width - len(row))


def rows(
    path: StrPath, *, encoding: str | None = None, column: str | None = None
) -> Iterator[dict[str, str]]:
    """A file's rows in order, by lower-case column name. A plain list is a table of one column.

    Whatever their columns are called, the text is also under `phrase`, and the category under
    `category` ("" if there is none). Rows without a text are left out.
    """
    document = from_file(path, encoding)
    if table := find(document, column):
        names = [name.lower() for name in table.header]
        for _, row in table.rows():
            if row[table.text]:
                category = "" if table.category is None else row[table.category]
                named = dict(zip(names, row, strict=False))
                yield named | {"phrase": row[table.text], "category": category}
    else:
        yield from ({"phrase": line, "category": ""} for line in document.lines() if line)


def csv_row(cells: Iterable[object]) -> str:
    """One line of CSV, without its end. A text that a spreadsheet would run gets a leading '."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-+=@]|[\t\r]", cell) else cell
        for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")


def is_number(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def find(document: Document, column: str | None) -> Table | None:
    """The table in a document, or None if it is plain lines.

    A name that ends in .csv or .tsv makes it a table, and so does asking for a column. Otherwise
    it takes a header that we know, or a column of numbers beside the text.
    """
    name = document.source.name
    declared = column is not None or bool(re.search(r"\.[ct]sv(\.gz)?$", name.lower()))
    samples = {delimiter: _sample(document, delimiter) for delimiter in "\t;,|"}
    shares = {d: sum(len(row) > 1 for _, row in s) / max(1, len(s)) for d, s in samples.items()}
    # The header's own delimiter wins over one that the phrases happen to hold.
    headers = {d: _named_header(sample, column) for d, sample in samples.items()}
    delimiter = max(samples, key=lambda d: (len(headers[d][1]) > 1, shares[d]))
    sample, (start, header) = samples[delimiter], headers[delimiter]
    if len(header) == 1 or (not header and shares[delimiter] < 0.5):
        if not declared:
            return None
        delimiter = delimiter if document.text.count(delimiter + "\n") > len(sample) / 2 else "\0"
        sample = _sample(document, delimiter)
    if not sample or (not declared and shares[delimiter] < 0.5):
        return None

    body = [(line, row) for line, row in sample if line > start]
    width = len(header) or Counter(len(row) for _, row in reversed(body)).most_common(1)[0][0]
    numeric = [
        i
        for i in range(width)
        if 2
        * sum(
            any(map(str.isdigit, c)) and not c.isalpha() and _is_figure(c)
            for _, row in body
            for c in row[i : i + 1]
        )
        >= max(1, len(body))
    ]
    if not header and numeric:  # a header is the last row above the first number
        for line, row in body:
            if any(map(_is_figure, row[numeric[0] :][:1])):
                break
            start, header = line, row if len(row) == width else header
    worded = [i for i in range(width) if i not in numeric]
    keys = [_key(cell) for cell in header]

    if column is not None:
        text = _chosen(column, header, width)
    else:
        text = _first(TEXT_NAMES, keys)
        worded = [i for i in worded if i != _first(CATEGORY_NAMES, keys)]
        if text is None and len(worded) == 1 and (declared or numeric):
            text = worded[0]
    if text is None:
        if not declared and not (delimiter == "\t" and shares[delimiter] > 0.9):
            return None
        if not worded:
            raise InputError(f"{name} holds no column of words")
        first = header or next(row for _, row in body if len(row) == width)
        listed = ", ".join(f"{i} {cell[:30]!r}" for i, cell in enumerate(first[:20], 1))
        problem = (
            f"has no column {column!r}" if column else "has no column that is clearly the text"
        )
        raise InputError(f"{name} {problem}: pick one of {listed} with --column")

    weight = _first(WEIGHT_NAMES, keys)
    if weight is None and width == 2 and numeric == [1 - text]:
        figures = [cell for line, row in body if line > start for cell in row[1 - text :][:1]]
        unnamed = not header or keys[1 - text] not in _NOT_WEIGHTS
        if unnamed and is_number(figures[0]) and not (text == 1 and is_numbering(figures)):
            weight = 1 - text
    category = _first(CATEGORY_NAMES, keys)
    return Table(document, delimiter, header, start, width, text, category, weight)


def is_numbering(figures: list[str]) -> bool:
    """Whether these only number the lines: 1, 2, 3 and so on."""
    typed = [figure.rstrip(".)") for figure in figures]
    return any(typed == [str(i + first) for i in range(len(typed))] for first in (0, 1))


def _is_figure(cell: str) -> bool:
    """A number, date or the like."""
    return is_number(cell) or (any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell)))


def _rows(
    document: Document, delimiter: str, limit: int | None = None
) -> Iterator[tuple[int, Row]]:
    """The rows that hold anything, without the empty cells at their ends."""
    lines = (line + "\n" for line in document.lines(strip=False))
    # Quotation marks are words of their own in frequency lists, which do not escape them.
    reader = csv.reader(islice(lines, limit), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            row = [" ".join(cell.split()) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if row:
                yield reader.line_num, row
    except csv.Error as error:
        if limit is None:
            raise InputError(f"{document.source.name}, line {reader.line_num}: {error}") from error


def _sample(document: Document, delimiter: str) -> list[tuple[int, Row]]:
    return list(_rows(document, delimiter, _SAMPLE))


def _named_header(sample: list[tuple[int, Row]], column: str | None) -> tuple[int, Row]:
    """The first row that names its columns as we expect, after its line; (0, []) if none does."""
    wanted = {*TEXT_NAMES, *CATEGORY_NAMES, *([_key(column)] if column else [])} - {""}
    for place, (line, row) in enumerate(sample[:20]):
        keys = [_key(cell) for cell in row]
        named = [i for i, key in enumerate(keys) if key in wanted]
        if not named or any(map(is_number, row)):
            continue
        if len(wanted.union(WEIGHT_NAMES).intersection(keys)) > 1:
            return line, row
        # One known name may be data: "Phrase" is a category, and "answer" is a word.
        i = named[0]
        under_title = all(len(above) < len(row) for _, above in sample[:place])
        under_title |= place == 1 and line > sample[0][0] + 1
        recurs = any(other[i : i + 1] == [row[i]] and other != row for _, other in sample)
        widest = 2 * sum(len(other) > len(row) for _, other in sample) < len(sample) or place == 0
        if under_title and widest and not recurs:
            return line, row
    return 0, []


def _key(name: str) -> str:
    return re.sub("ies$", "y", category_key(name[:100])).removesuffix("s")


def _first(names: Iterable[str], keys: list[str]) -> int | None:
    return next((keys.index(name) for name in names if name in keys), None)


def _chosen(column: str, header: Row, width: int) -> int | None:
    by_name = _first([category_key(column)], [*map(category_key, header)])
    return by_name if by_name is not None else _first([column], [*map(str, range(1, width + 1))])


def is_header(row: Row) -> bool:
    """Whether two words head a list of counts."""
    return len(row) == 2 and _key(row[1]) in WEIGHT_NAMES
