"""Texts as they were typed and in their order, and CSV that is safe to open."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lmsolve.corpus import sources, tables
from lmsolve.files import StrPath


def rows(source: StrPath | Iterable[StrPath], **reading: Any) -> Iterator[dict[str, str]]:
    """A table's rows, by lower-case column name. A plain list is a table of one column.

    Whatever their columns are called, the text is also under `phrase`, and the category under
    `category` ("" if there is none). Rows without a text are left out.
    """
    for document in sources.documents(source, reading.get("encoding")):
        if table := tables.find(document, str(reading.get("column") or "") or None, spaced=False):
            names = [name.lower() for name in table.header.cells]
            for row in table.rows():
                category = "" if table.category is None else row.at(table.category)
                named = {name: row.at(i) for i, name in enumerate(names)}
                yield named | {"phrase": row.at(table.text), "category": category}
        else:
            yield from ({"phrase": line, "category": ""} for line in document.lines() if line)


def texts(source: StrPath | Iterable[StrPath], **reading: Any) -> Iterator[str]:
    """Each line that is not blank, or each cell of a table's text column."""
    return (row["phrase"] for row in rows(source, **reading))


def csv_row(cells: Iterable[object]) -> str:
    """One line of CSV, without its end. A text that a spreadsheet would run gets a leading '."""
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[-+=@]|[\t\r]", cell) else cell
        for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")
