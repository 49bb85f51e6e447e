"""Files, iterables and named corpora in; weighted records of words out.

`sources` fetches each input, `forms` parses it into a table (with `nested` and `delimited`) or has
`plain` check it, `tables` finds the columns, `kinds` tells words from phrases and running text,
and `records` makes the corpus.
"""

import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from lmsolve.corpus import kinds, sources
from lmsolve.corpus.records import IN_MEMORY, KINDS, Corpus, Entries, Reading, Source, collect
from lmsolve.corpus.sources import is_named, paths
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
    if unknown := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    if reading.get("kind") not in (None, *KINDS):
        raise InputError(f"kind is one of {', '.join(KINDS)}, not {reading['kind']!r}")
    for origin, table in sources.tables(source, reading):
        with sources.naming(origin.name):
            yield kinds.entries(origin, table, reading)


def rows(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[dict[str, str]]:
    """A table's rows, by lower-case column name. A plain list is a table of one column.

    Whatever their columns are called, the text is also under `phrase`, and the category under
    `category` ("" if there is none). Rows without a text are left out.
    """
    for origin, table in sources.tables(source, reading):
        with sources.naming(origin.name):
            text, label = table.text_and_category(
                reading.get("column"), reading.get("category_column")
            )
        if origin.name != IN_MEMORY:
            how = table.describe(text=text, categories=label)
            log.info("read %s: %d texts%s", origin.name, sum(map(bool, table.columns[text])), how)
        names = [name.lower() or str(i) for i, name in enumerate(table.names, 1)]
        for cells in (cells for cells in zip(*table.columns, strict=True) if cells[text]):
            picked = {"phrase": cells[text], "category": "" if label is None else cells[label]}
            yield dict(zip(names, cells, strict=True)) | picked


def texts(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[str]:
    """Each line that is not blank, or each cell of a table's text column."""
    return (row["phrase"] for row in rows(source, **reading))
