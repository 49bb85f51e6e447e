"""A corpus as arrays of word numbers, in one form whatever order its records came in."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from lmsolve import text
from lmsolve.errors import InputError
from lmsolve.languages import NO_LANGUAGE, Language

IN_MEMORY = "the input"  # the name of a source that is no file
KINDS = ("words", "counts", "phrases", "text")  # each says more than the one before
MAX_TOKENS = 100_000_000
MAX_WEIGHT = 1e100
_BATCH = 20_000  # texts tokenised at once, which bounds the strings alive

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]

log = logging.getLogger("lmsolve")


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
        tokens = _gather(self.tokens, self.offsets[kept], lengths)
        words, tokens = _renumber([text.NUMBER, *self.words], tokens + 1, text.NUMBER)
        categories, category = _renumber(["", *self.categories], self.category[kept] + 1, "")
        columns = tokens, _offsets(lengths), self.weights[kept], categories, category
        return Corpus(self.kind, words, *columns, self.sources, self.language)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the records, which does not depend on how they were saved or ordered."""
        digest = hashlib.sha256(json.dumps([self.kind, self.words, self.categories]).encode())
        for array in (self.offsets, self.tokens, self.category, self.weights):
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False).data)
        return digest.hexdigest()


class Entries(NamedTuple):
    """What one input holds, not yet tokenised. No text has a line break."""

    source: Source
    kind: str
    texts: Sequence[str]
    weights: Sequence[float] = ()  # or 1 each
    categories: Sequence[str] = ()
    language: Language = NO_LANGUAGE
    folded: bool = False  # whether letters that the language lacks lose their accents
    note: str = ""  # how a structure was read

    def spelled(self, typed: str) -> str:
        return self.language.fold(typed) if self.folded else self.language.lower(typed)


def collect(parts: Iterable[Entries], progress: bool = False) -> Corpus:
    """Tokenise the inputs, and merge them into one corpus of the richest kind among them."""
    from tqdm import tqdm

    # No word holds a space, so the texts are first cut into runs between spaces, which is quick,
    # and the tokeniser sees each distinct run once.
    ids: dict[str, int] = defaultdict(count(2).__next__, {"\n": 0, text.NUMBER: 1})
    labels: dict[str, int] = defaultdict(count().__next__)
    sources, columns, blocks, kind, total = [], [], [], KINDS[0], 0
    notes, language = set(), NO_LANGUAGE
    with tqdm(desc="reading", unit=" lines", disable=not progress, delay=1, leave=False) as bar:
        for part in parts:
            sources.append(part.source)
            kind = max(kind, part.kind, key=KINDS.index)
            notes.add(part.note)
            language = max(language, part.language, key=lambda each: (each.letters, each.dotless))
            size = len(part.texts)
            keys = {name: labels[text.category_key(name)] for name in {"", *part.categories}}
            category = _numbered(part.categories or [""] * size, keys)
            columns.append((np.array(part.weights or [1.0] * size, np.float64), category))
            bar.total = bar.n + size
            for start in range(0, size, _BATCH):
                batch = part.texts[start : start + _BATCH]
                block = part.spelled(" \n ".join(batch) + " \n")
                runs = list(filter(None, block.split(" ")))
                blocks.append(_numbered(runs, ids))
                bar.update(len(batch))
                if (total := total + len(runs) - len(batch)) > MAX_TOKENS:
                    raise InputError(f"the corpus is over the limit of {MAX_TOKENS:,} words")

    name = sources[0].name if len(sources) == 1 else "the corpus"
    tokens, lengths = _tokenise(np.concatenate([np.zeros(0, np.int32), *blocks]), ids)
    weights, category = map(np.concatenate, zip(*columns, strict=True))
    if kind in ("words", "counts"):
        weights, category = np.repeat(weights, lengths), np.repeat(category, lengths)
        lengths = np.ones(len(tokens), np.int64)

    # A record of numbers alone, or of no weight, says nothing.
    spelled = np.cumsum(np.append(False, tokens != ids[text.NUMBER]), dtype=np.int32)
    if not spelled[-1]:
        raise InputError(f"{name} holds no letters")
    kept = (np.diff(spelled[_offsets(lengths)]) > 0) & (weights > 0)
    if not kept.any():
        raise InputError(f"every word of {name} has a weight of 0")
    if weights.max() > MAX_WEIGHT:
        raise InputError(f"{name} has a weight over the limit of {MAX_WEIGHT:g}")

    words, tokens = _renumber(list(ids), tokens[np.repeat(kept, lengths)], text.NUMBER)
    categories, category = _renumber(list(labels), category[kept], "")
    tokens, offsets, weights, category = _merge(tokens, lengths[kept], weights[kept], category)
    if kind == "words":
        weights = np.ones(len(weights))
    arrays = tokens, offsets, weights, categories, category
    corpus = Corpus(kind, words, *arrays, tuple(sources), language)
    if name != IN_MEMORY:
        log.info("read %s%s", corpus, "".join(sorted(notes)[:3]))
    return corpus


def _numbered(names: Sequence[str], ids: dict[str, int]) -> Ints:
    return np.fromiter(map(ids.__getitem__, names), np.int32, len(names))


def _tokenise(runs: Ints, ids: dict[str, int]) -> tuple[Ints, Longs]:
    """The words in the runs, and how many each text has. Run 0 ends a text.

    Words are numbered in `ids` beside the runs, since most runs are one word as they stand.
    """
    split = {
        i: list(map(text.as_word, text.TEXT_TOKEN.findall(run)))
        for i, run in enumerate(ids)
        if not (run.isalpha() or run.replace(text.APOSTROPHE, "").isalpha())
    }
    places, size = list(split), len(ids)
    sizes, starts = np.ones(size, np.int32), np.arange(size, dtype=np.int32)
    sizes[places] = [len(words) for words in split.values()]
    starts[places] = size + _offsets(sizes[places])[:-1]
    pieces = _numbered([word for words in split.values() for word in words], ids)
    words = np.append(np.arange(size, dtype=np.int32), pieces)
    ends = np.cumsum(sizes[runs], dtype=np.int64)[runs == 0]
    return _gather(words, starts[runs], sizes[runs]), np.diff(ends, prepend=0)


def _renumber(names: list[str], ids: Ints, nothing: str) -> tuple[list[str], Ints]:
    """The names in use, sorted, and the ids as places among them; `nothing` becomes -1."""
    uses = np.bincount(ids, minlength=len(names))
    uses[names.index(nothing)] = 0
    used = np.fromiter(sorted(np.flatnonzero(uses).tolist(), key=names.__getitem__), np.intp)
    places = np.full(len(names), -1, np.int32)
    places[used] = np.arange(len(used))
    return np.array(names, object)[used].tolist(), places[ids]


def _merge(
    tokens: Ints, lengths: Longs, weights: Floats, category: Ints
) -> tuple[Ints, Longs, Floats, Ints]:
    """Sort the records and add up those that are the same, smallest weight first."""
    offsets = _offsets(lengths)
    rank = tokens
    if len(tokens) > len(lengths):  # as big-endian bytes, records compare word by word
        packed = (tokens + 1).astype(">u4").tobytes()
        keys = [packed[start:end] for start, end in pairwise((4 * offsets).tolist())]
        ranks = dict(zip(sorted(set(keys)), count()))
        rank = np.fromiter(map(ranks.__getitem__, keys), np.int32, len(keys))
    order = np.lexsort((weights, category, rank))
    firsts = np.flatnonzero(np.append(True, np.diff(rank[order]) | np.diff(category[order])))
    kept = order[firsts]
    sums = np.add.reduceat(weights[order], firsts)
    tokens = _gather(tokens, offsets[kept], lengths[kept])
    return tokens, _offsets(lengths[kept]), sums, category[kept]


def _offsets(lengths: Ints | Longs) -> Longs:
    return np.cumsum(np.append(0, lengths), dtype=np.int64)


def _gather(values: Ints, starts: Ints | Longs, lengths: Ints | Longs) -> Ints:
    """The slices `values[start:start + length]`, end to end."""
    index = np.repeat((starts - _offsets(lengths)[:-1]).astype(np.int32), lengths)
    index += np.arange(len(index), dtype=np.int32)
    return values[index]
