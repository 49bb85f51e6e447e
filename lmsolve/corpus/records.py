"""A corpus as arrays of word numbers, in one form whatever order its records came in."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from lmsolve import text
from lmsolve.arrays import gather
from lmsolve.languages import NO_LANGUAGE, Language

IN_MEMORY = "the input"  # the name of a source that is no file
KINDS = ("words", "counts", "phrases", "text")  # each says more than the one before
MAX_WEIGHT = 1e100

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]


class Reading(TypedDict, total=False):
    """How to read a corpus. A column is a name, or a number from 1."""

    kind: str | None  # one of KINDS; judged from the contents unless given
    column: str | int | None  # a table's text
    category_column: str | int | None  # or "none"
    weight_column: str | int | None  # or "none"
    language: str | Language | None  # spell the corpus as this language's games do
    letters: str | None  # these keep their accents, and others lose them
    fold_accents: bool
    encoding: str | None


@dataclass(frozen=True)
class Source:
    """One input: its name, the SHA-256 of its unpacked bytes, and how many lines it has."""

    name: str
    sha256: str
    lines: int


@dataclass(frozen=True, eq=False)
class Corpus:
    """Distinct, sorted records. Record i is `tokens[offsets[i]:offsets[i + 1]]`, never empty."""

    kind: str  # under words and counts, every record is one word
    words: list[str] = field(repr=False)  # distinct and sorted
    tokens: Ints = field(repr=False)  # places in `words`; -1 is a number
    offsets: Longs = field(repr=False)
    weights: Floats = field(repr=False)  # by record; positive and finite
    categories: list[str]  # sorted, as `text.category_key` spells them
    category: Ints = field(repr=False)  # by record, a place in `categories`; -1 is none
    sources: tuple[Source, ...]
    language: Language = NO_LANGUAGE

    def __str__(self) -> str:
        name = self.sources[0].name if len(self.sources) == 1 else f"{len(self.sources)} files"
        return (
            f"{name} as {self.kind}: {sum(source.lines for source in self.sources):,} lines, "
            f"{len(self.weights):,} distinct records, {len(self.words):,} distinct words"
            + (f"; categories: {len(self.categories):,}" if self.categories else "")
        )

    def texts(self) -> list[str]:
        """Each record's words, parted by spaces."""
        spelled = np.array([*self.words, text.NUMBER], object)[self.tokens].tolist()
        return [" ".join(spelled[start:end]) for start, end in pairwise(self.offsets.tolist())]

    def subset(self, records: Sequence[int] | Longs) -> "Corpus":
        """Only these records, with the words and categories that they use."""
        kept = np.unique(records)
        lengths = np.diff(self.offsets)[kept]
        tokens = gather(self.tokens, self.offsets[kept], lengths)
        words, tokens = renumbered([text.NUMBER, *self.words], tokens + 1, text.NUMBER)
        categories, category = renumbered(["", *self.categories], self.category[kept] + 1, "")
        columns = tokens, offsets_of(lengths), self.weights[kept], categories, category
        return Corpus(self.kind, words, *columns, self.sources, self.language)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the records, which does not depend on how they were saved or ordered."""
        digest = hashlib.sha256(json.dumps([self.kind, self.words, self.categories]).encode())
        for array in (self.offsets, self.tokens, self.category, self.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()


class Entries(NamedTuple):
    """What one input holds, not yet tokenised. The texts may be read only once."""

    source: Source
    kind: str
    texts: Iterable[str]  # of running text, its paragraphs
    weights: Sequence[float] = ()  # or 1 each
    categories: Sequence[str] = ()
    language: Language = NO_LANGUAGE
    folded: bool = False  # whether letters that the language lacks lose their accents
    note: str = ""  # how a structure was read

    def spelled(self, typed: str) -> str:
        return self.language.fold(typed) if self.folded else self.language.lower(typed)


def renumbered(names: list[str], ids: Ints, nothing: str) -> tuple[list[str], Ints]:
    """The names in use, sorted, and the ids as places among them; `nothing` becomes -1."""
    in_use = np.zeros(len(names), bool)
    in_use[ids] = True
    in_use[names.index(nothing)] = False
    used = sorted(np.flatnonzero(in_use).tolist(), key=names.__getitem__)
    places = np.full(len(names), -1, np.int32)
    places[np.fromiter(used, np.intp, len(used))] = np.arange(len(used))
    return list(map(names.__getitem__, used)), places[ids]


def offsets_of(lengths: Ints | Longs) -> Longs:
    return np.cumsum(np.append(0, lengths), dtype=np.int64)
