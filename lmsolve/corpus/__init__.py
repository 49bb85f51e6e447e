"""Files, iterables and NLTK's corpora in; weighted records of words out."""

from collections.abc import Iterable, Mapping

from lmsolve.corpus import kinds, sources
from lmsolve.corpus.listing import csv_row, rows, texts
from lmsolve.corpus.records import KINDS, Corpus, Entries, Source, collect
from lmsolve.corpus.sources import paths
from lmsolve.errors import InputError
from lmsolve.files import StrPath

__all__ = ["KINDS", "Corpus", "CorpusSource", "Source", "csv_row", "paths", "read", "rows", "texts"]

CorpusSource = Corpus | StrPath | Iterable[StrPath] | Mapping[str, float]


def read(
    source: CorpusSource,
    *,
    kind: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    fold_accents: bool = False,
    progress: bool = False,
) -> Corpus:
    """Read a file, a folder, `-`, `nltk:NAME`, an iterable of texts or `Path`s, or {text: weight}.

    `kind` is words, counts, phrases or text, and is judged from the contents unless given.
    `column` picks a table's text, by name or by number from 1.
    """
    if isinstance(source, Corpus):
        return source
    if kind is not None and kind not in KINDS:
        raise InputError(f"kind is one of {', '.join(KINDS)}, not {kind!r}")
    parts: Iterable[Entries]
    if isinstance(source, Mapping):
        parts = [kinds.weighted(source, kind)]
    else:
        parts = (kinds.entries(each, kind, column) for each in sources.documents(source, encoding))
    return collect(parts, fold_accents, progress)
