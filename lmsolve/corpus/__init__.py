"""Files, iterables and named corpora in; weighted records of words out.

Every input takes one path. `sources` fetches it, `forms` parses it into a table, `columns` finds
the text there or refuses it, and `kinds` tells words from phrases and running text. Then
`numbering` turns the words into numbers, and `collecting` makes the corpus.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, NamedTuple, TypeVar, Unpack

from lmsolve.corpus import columns, forms, kinds, sources
from lmsolve.corpus.collecting import collect
from lmsolve.corpus.records import IN_MEMORY, KINDS, Corpus, Entries, Reading, Source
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
    "Stimulus",
    "collect",
    "entries",
    "is_named",
    "paths",
    "read",
    "rows",
    "sentences",
    "stimuli",
    "texts",
]

CorpusSource = Corpus | StrPath | Iterable[Any] | Mapping[str, Any]
T = TypeVar("T")

log = logging.getLogger("lmsolve")


class Stimulus(NamedTuple):
    """One line or row of a file that is to be scored."""

    text: str  # as typed; a row of a table may have none
    cleaned: str  # without the markup that training leaves out
    cells: dict[str, str]  # a table's whole row, by the names in its header


def read(
    source: CorpusSource, *more: CorpusSource, progress: bool = False, **reading: Unpack[Reading]
) -> Corpus:
    """Read files, folders, `-`, named corpora, texts, records, or {text: weight}."""
    if isinstance(source, Corpus) and not more:
        return source
    parts = (_each(each, reading, kinds.entries) for each in (source, *more))
    return collect(chain.from_iterable(parts), progress)


def entries(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[Entries]:
    """What each input holds, as it was typed. `collect` makes a corpus of these."""
    return (part._replace(texts=list(part.texts)) for part in _each(source, reading, kinds.entries))


def rows(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[dict[str, str]]:
    """A table's rows, by lower-case column name. A plain list is a table of one column.

    Whatever their columns are called, the text is also under `phrase`, and the category under
    `category` ("" if there is none). Rows without a text are left out.
    """
    return chain.from_iterable(_each(source, reading, _rows))


def texts(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[str]:
    """Each line that is not blank, or each cell of a table's text column."""
    return (row["phrase"] for row in rows(source, **reading))


def stimuli(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[Stimulus]:
    """Each line that is not blank, or each row of a table, ready for a model to score."""
    return chain.from_iterable(_each(source, reading, _stimuli))


def sentences(source: CorpusSource, **reading: Unpack[Reading]) -> Iterator[str]:
    """The texts as training cuts them, in order: running text's sentences, or else each entry."""
    return chain.from_iterable(_each(source, reading, _sentences))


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
            found = found if isinstance(found, Table) else forms.parse(found, reading)
            yield take(origin, found, reading)
        except InputError as error:
            raise InputError(f"{origin.name}: {error}") from error


def _typed(
    origin: Source, table: Table, reading: Reading
) -> tuple[list[list[str]], int, int | None]:
    """A table's columns, and which hold the text and the category. Says how it was read."""
    text, label = columns.text_and_category(table, reading)
    typed = [list(table.document.lines())] if table.document else table.columns
    if origin.name != IN_MEMORY:
        how = columns.describe(table, text=text, categories=label) + columns.first_entry(
            table, text
        )
        log.info("read %s: %d texts%s", origin.name, sum(map(bool, typed[text])), how)
    return typed, text, label


def _rows(origin: Source, table: Table, reading: Reading) -> Iterator[dict[str, str]]:
    typed, text, label = _typed(origin, table, reading)
    names = [name.lower() or str(i) for i, name in enumerate(table.names, 1)]
    names += "phrase", "category"
    picked = typed[text], [""] * len(typed[text]) if label is None else typed[label]
    rows = (cells for cells in zip(*typed, *picked, strict=True) if cells[text])
    return (dict(zip(names, cells, strict=True)) for cells in rows)


def _stimuli(origin: Source, table: Table, reading: Reading) -> Iterator[Stimulus]:
    typed, text, _ = _typed(origin, table, reading)
    _, cleaned = kinds.cleaned(table, text, reading)
    names: list[str] = []
    for i, name in enumerate(table.names, 1):
        names.append(name if name and name not in names else f"{name or 'column'}_{i}")
    return (
        Stimulus(cells[text], plain, dict(zip(names, cells, strict=True)) if len(cells) > 1 else {})
        for plain, cells in zip(cleaned, zip(*typed, strict=True), strict=True)
    )


def _sentences(origin: Source, table: Table, reading: Reading) -> list[str]:
    _, text, _ = _typed(origin, table, reading)
    kind, cleaned = kinds.cleaned(table, text, reading)
    if kind != "text":
        return cleaned
    paragraphs = kinds.entries(origin, table, reading | {"weight_column": "none"}).texts
    return [sentence for paragraph in paragraphs for sentence in kinds.sentences(paragraph)]
