"""A corpus as arrays of word numbers, in one form whatever order its records came in."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve import text
from lmsolve.errors import InputError

KINDS = ("words", "counts", "phrases", "text")  # each says more than the one before
MAX_TOKENS = 100_000_000
_BATCH = 20_000  # texts tokenised at once, which bounds the strings alive

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float64]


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
    weights: Sequence[float] | None = None
    categories: Sequence[str] | None = None


def collect(parts: Iterable[Entries], fold_accents: bool, progress: bool) -> Corpus:
    """Tokenise the inputs, and merge them into one corpus of the richest kind among them."""
    from tqdm import tqdm

    word_ids: dict[str, int] = defaultdict(count().__next__)
    category_ids: dict[str, int] = defaultdict(count().__next__)
    sources, batches, kind, total = [], [], KINDS[0], 0
    with tqdm(desc="reading", unit=" lines", disable=not progress, delay=1, leave=False) as bar:
        for part in parts:
            sources.append(part.source)
            kind = max(kind, part.kind, key=KINDS.index)
            size = len(part.texts)
            bar.total = bar.n + size
            weights = np.ones(size) if part.weights is None else np.array(part.weights, float)
            names = part.categories or [""] * size
            category = np.fromiter(map(category_ids.__getitem__, names), np.int32, size)
            for start in range(0, size, _BATCH):
                batch = slice(start, start + _BATCH)
                tokens, lengths = _tokenise(part.texts[batch], word_ids, fold_accents)
                bar.update(len(lengths))
                owner = np.arange(start, start + len(lengths))
                if part.kind in ("words", "counts"):
                    owner, lengths = np.repeat(owner, lengths), np.ones(len(tokens), np.int64)
                batches.append((tokens, lengths, weights[owner], category[owner]))
                if (total := total + len(tokens)) > MAX_TOKENS:
                    raise InputError(f"the corpus is over the limit of {MAX_TOKENS:,} words")

    name = sources[0].name if len(sources) == 1 else "the corpus"
    if not word_ids.keys() - {text.NUMBER}:
        raise InputError(f"{name} holds no letters")
    tokens, lengths, weights, category = map(np.concatenate, zip(*batches, strict=True))
    del batches

    # A record of numbers alone, or of no weight, says nothing.
    spelled = np.cumsum(np.append(False, tokens != word_ids[text.NUMBER]), dtype=np.int32)
    kept = (np.diff(spelled[_offsets(lengths)]) > 0) & (weights > 0)
    if not kept.any():
        raise InputError(f"every word of {name} has a weight of 0")
    words, tokens = _renumber(list(word_ids), tokens[np.repeat(kept, lengths)], text.NUMBER)
    categories, category = _renumber([*map(text.category_key, category_ids)], category[kept], "")
    tokens, offsets, weights, category = _merge(tokens, lengths[kept], weights[kept], category)
    if weights.max() > 1e100 or weights.min() < 1e-100:
        raise InputError(f"the weights of {name} must lie between 1e-100 and 1e100, or be 0")
    if kind == "words":
        weights = np.ones(len(weights))
    return Corpus(kind, words, tokens, offsets, weights, categories, category, tuple(sources))


def _tokenise(texts: Sequence[str], ids: dict[str, int], fold_accents: bool) -> tuple[Ints, Longs]:
    """The numbers of the texts' words, and how many each text has.

    No word holds a space, so `text.words` need only see each distinct run between spaces once,
    and not even those that are all letters.
    """
    block = text.normalise(" \n ".join(texts))
    runs = (text.fold(block) if fold_accents else block).split(" ")
    places: dict[str, int] = defaultdict(count(1).__next__, {"\n": 0})
    place = np.fromiter(map(places.__getitem__, runs), np.int64, len(runs))
    words = [[run] if run.isalpha() else text.words(run) for run in places]
    spelling = np.array([ids[word] for run in words for word in run], np.int32)
    sizes = np.fromiter(map(len, words), np.int64, len(words))
    owner = np.cumsum(place == 0)
    lengths = np.bincount(owner, sizes[place], len(texts)).astype(np.int64)
    return _gather(spelling, _offsets(sizes)[place], sizes[place]), lengths


def _renumber(names: list[str], ids: Ints, nothing: str) -> tuple[list[str], Ints]:
    """The names in use, sorted, and the ids as places among them; `nothing` becomes -1."""
    used = np.flatnonzero(np.bincount(ids)).tolist()
    ordered = sorted(dict.fromkeys(names[i] for i in used if names[i] != nothing))
    places = dict(zip(ordered, count()))
    return ordered, np.array([places.get(name, -1) for name in names], np.int32)[ids]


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
    with np.errstate(over="ignore"):
        sums = np.add.reduceat(weights[order], firsts)
    tokens = _gather(tokens, offsets[kept], lengths[kept])
    return tokens, _offsets(lengths[kept]), sums, category[kept]


def _offsets(lengths: Longs) -> Longs:
    return np.cumsum(np.append(0, lengths), dtype=np.int64)


def _gather(values: Ints, starts: Longs, lengths: Longs) -> Ints:
    """The slices `values[start:start + length]`, end to end."""
    index = np.repeat((starts - _offsets(lengths)[:-1]).astype(np.int32), lengths)
    index += np.arange(len(index), dtype=np.int32)
    return values[index]
