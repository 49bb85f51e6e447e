"""Files, iterables and named corpora in; weighted records of words out.

Every input takes one path. `sources` fetches it, `forms` parses it into a table, `columns` finds
the text there or refuses it, `kinds` tells words from phrases and running text, and `records` makes
the corpus.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TypeVar, Unpack

from lmsolve.corpus import columns, forms, kinds, sources
from lmsolve.corpus.records import IN_MEMORY, KINDS, Corpus, Entries, Reading, Source, collect
from lmsolve.corpus.sources import is_named, paths
from lmsolve.corpus.tables import Table
from lmsolve.errors import InputError
from lmsolve.files import StrPath

__all__ = [
    "KINDS",
    "Corpus",
    "CorpusSource",
    "Entries",
    "Reading",
    "Source",
    "collect",
    "entries",
    "is_named",
    "paths",
    "read",
    "rows",
    "texts",
]

CorpusSource = Corpus | StrPath | Iterable[Any] | Mapping[str, Any]
T = TypeVar("T")

log = logging.getLogger("lmsolve")


def read(
    source: CorpusSource, *more: CorpusSource, progress: bool = False, **reading: Unpack[Reading]
) -> Corpus:
    """Read files, folders, `-`, named corpora, texts, records, or {text: weight}."""
    if isinstance(source, Corpus) and not more:
        return source
    return collect(
        (part for each in (source, *more) for part in entries(each, **reading)), progress
    )


def entries(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[Entries]:
    """What each input holds, as it was typed. `collect` makes a corpus of these."""
    return _each(source, reading, kinds.entries)


def rows(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[dict[str, str]]:
    """A table's rows, by lower-case column name. A plain list is a table of one column.

    Whatever their columns are called, the text is also under `phrase`, and the category under
    `category` ("" if there is none). Rows without a text are left out.
    """
    return chain.from_iterable(_each(source, reading, _rows))


def texts(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[str]:
    """Each line that is not blank, or each cell of a table's text column."""
    return (row["phrase"] for row in rows(source, **reading))


def _each(
    source: CorpusSource, reading: Reading, take: Callable[[Source, Table, Reading], T]
) -> Iterator[T]:
    """What is taken from each input's table. An error names its input."""
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    if reading.get("kind") not in (None, *KINDS):
        raise InputError(f"kind is one of {', '.join(KINDS)}, not {reading['kind']!r}")
    for origin, found in sources.inputs(source, reading):
        try:
            table = found if isinstance(found, Table) else forms.parse(found, reading)
            yield take(origin, table, reading)
        except InputError as error:
            raise InputError(f"{origin.name}: {error}") from error


def _rows(origin: Source, table: Table, reading: Reading) -> Iterator[dict[str, str]]:
    text, label = columns.text_and_category(table, reading)
    typed = [list(table.document.lines())] if table.document else table.columns
    if origin.name != IN_MEMORY:
        how = columns.describe(table, text=text, categories=label)
        log.info("read %s: %d texts%s", origin.name, sum(map(bool, typed[text])), how)
    names = [name.lower() or str(i) for i, name in enumerate(table.names, 1)]
    names += "phrase", "category"
    picked = typed[text], [""] * len(typed[text]) if label is None else typed[label]
    rows = (cells for cells in zip(*typed, *picked, strict=True) if cells[text])
    return (dict(zip(names, cells, strict=True)) for cells in rows)
