"""Files, iterables and NLTK's corpora in; weighted records of words out."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict, Unpack

from lmsolve.corpus import kinds, sources
from lmsolve.corpus.listing import csv_row, rows, texts
from lmsolve.corpus.records import KINDS, Corpus, Entries, Source, collect
from lmsolve.corpus.sources import paths
from lmsolve.errors import InputError
from lmsolve.files import StrPath

__all__ = [
    "KINDS",
    "Corpus",
    "CorpusSource",
    "Reading",
    "Source",
    "csv_row",
    "paths",
    "read",
    "rows",
    "texts",
]

CorpusSource = Corpus | StrPath | Iterable[Any] | Mapping[str, float]


class Reading(TypedDict, total=False):
    """How to read a corpus. A column is a name, or a number from 1."""

    kind: str | None  # words, counts, phrases or text; judged from the contents unless given
    column: str | int | None  # a table's text
    category_column: str | int | None  # or "none"
    weight_column: str | int | None  # or "none"
    language: str | None
    letters: str | None
    fold_accents: bool
    encoding: str | None


def read(
    source: CorpusSource, *more: CorpusSource, progress: bool = False, **reading: Unpack[Reading]
) -> Corpus:
    """Read files, folders, `-`, `nltk:NAME`, iterables of texts or records, or {text: weight}."""
    if isinstance(source, Corpus):
        return source
    kind, column = reading.get("kind"), reading.get("column")
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind is one of {', '.join(KINDS)}, not {kind!r}")

    def entries(source: Any) -> Iterable[Entries]:
        if isinstance(source, Mapping):
            return [kinds.weighted(source, kind)]
        if isinstance(source, list) and source and isinstance(source[0], Mapping):
            named = sources.Document.of(repr(source), "the input").source
            labels = [row.get("category") or "" for row in source]
            return [kinds._from_cells(named, kind, [row["phrase"] for row in source], [], labels)]
        found = sources.documents(source, reading.get("encoding"))
        return (kinds.entries(each, kind, str(column) if column else None) for each in found)

    parts = (part for each in (source, *more) for part in entries(each))
    return collect(parts, reading.get("fold_accents", False), progress)
