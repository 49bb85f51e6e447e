"""Making one corpus of the entries of several inputs."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve import text
from lmsolve.arrays import gather, sort_order
from lmsolve.corpus.numbering import GAP, SENTENCE_END, TEXT_END, Runs, numbered, word_numbers
from lmsolve.corpus.records import (
    IN_MEMORY,
    KINDS,
    MAX_WEIGHT,
    Corpus,
    Entries,
    Floats,
    Ints,
    Longs,
    offsets_of,
    renumbered,
)
from lmsolve.errors import InputError
from lmsolve.languages import NO_LANGUAGE

MAX_TOKENS = 400_000_000  # training takes about 30 bytes a word, so these fit in 16 GB
_FEW_TIES = 1000  # records, which Python sorts sooner than NumPy gets through their words

log = logging.getLogger("lmsolve")


class _Texts(NamedTuple):
    """The texts of the inputs that are spelled alike, with each input's weights and categories."""

    runs: Runs
    weights: list[Floats]
    categories: list[Ints]


def collect(parts: Iterable[Entries], progress: bool = False) -> Corpus:
    """Tokenise the inputs, and merge them into one corpus of the richest kind among them."""
    from tqdm import tqdm

    groups: dict[object, _Texts] = {}
    labels: dict[str, int] = defaultdict(count().__next__)
    sources, notes, kind, language, total = [], set(), KINDS[0], NO_LANGUAGE, 0
    bar = tqdm(
        desc="reading", unit=" words", unit_scale=True, disable=not progress, delay=1, leave=False
    )

    def advance(words: int) -> None:
        nonlocal total
        bar.update(words)
        if (total := total + words) > MAX_TOKENS:
            raise InputError(f"the corpus is over the limit of {MAX_TOKENS:,} words")

    with bar:
        for part in parts:
            sources.append(part.source)
            notes.add(part.note)
            kind = max(kind, part.kind, key=KINDS.index)
            language = max(language, part.language, key=lambda each: (each.letters, each.dotless))
            alike = part.language, part.folded, part.kind == "text"
            group = groups.setdefault(alike, _Texts(Runs(part), [], []))
            size = group.runs.add(part.texts, advance)
            keys = {name: labels[text.category_key(name)] for name in {"", *part.categories}}
            group.weights.append(np.array(part.weights, float) if part.weights else np.ones(size))
            blank = np.full(size, keys[""], np.int32)
            group.categories.append(numbered(part.categories, keys) if part.categories else blank)
            del part  # and with it the input's text

    name = sources[0].name if len(sources) == 1 else "the corpus"
    numbers = word_numbers()
    stream = _stream(groups.values(), numbers)
    starts, lengths, owner = _records(stream, single=kind in ("words", "counts"))
    if not len(starts):
        raise InputError(f"{name} holds no letters")
    weights = np.concatenate([each for g in groups.values() for each in g.weights])[owner]
    category = np.concatenate([each for g in groups.values() for each in g.categories])[owner]
    if not (kept := weights > 0).any():
        raise InputError(f"every word of {name} has a weight of 0")
    if weights.max() > MAX_WEIGHT:
        raise InputError(f"{name} has a weight over the limit of {MAX_WEIGHT:g}")

    lengths = lengths[kept]
    tokens = gather(stream, starts[kept], lengths)
    del stream
    words, tokens = renumbered(list(numbers), tokens, text.NUMBER)
    del numbers
    categories, category = renumbered(list(labels), category[kept], "")
    tokens, offsets, weights, category = _merged(tokens, lengths, weights[kept], category)
    if kind == "words":
        weights = np.ones(len(weights))
    arrays = tokens, offsets, weights, categories, category
    corpus = Corpus(kind, words, *arrays, tuple(sources), language)
    if name != IN_MEMORY:
        log.info("read %s%s", corpus, "".join(sorted(notes)[:3]))
    return corpus


def _stream(groups: Iterable[_Texts], numbers: dict[str, int]) -> Ints:
    """The words, gaps and ends of all the texts."""
    stream = array("i")
    for group in groups:
        for block in group.runs.words(numbers):
            stream.frombytes(block.tobytes())
    return np.frombuffer(stream, np.int32)


def _records(stream: Ints, single: bool) -> tuple[Longs, Ints, NDArray[np.intp]]:
    """Where each record starts, its length, and which text it is from. Gaps alone make none.

    A record is a `single` word, or else all that lies between two ends.
    """
    if single:
        starts = np.flatnonzero(stream > GAP)
        lengths = np.ones(len(starts), np.int32)
    else:
        ends = np.flatnonzero(stream <= SENTENCE_END)
        starts = np.append(0, ends + 1)[:-1]
        worded = np.maximum.reduceat(stream, starts) > GAP
        starts, lengths = starts[worded], (ends - starts)[worded].astype(np.int32)
    return starts, lengths, np.flatnonzero(stream == TEXT_END).searchsorted(starts)


def _merged(
    tokens: Ints, lengths: Ints, weights: Floats, category: Ints
) -> tuple[Ints, Longs, Floats, Ints]:
    """Sort the records and add up those that are the same, smallest weight first."""
    starts = offsets_of(lengths)[:-1]
    keys = _ranks(tokens, starts, lengths) * (int(category.max()) + 2) + category + 1
    order = sort_order(weights.view(np.uint64))  # positive floats sort as their bits do
    order = order[sort_order(keys[order])]
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    kept, sums = order[firsts], np.add.reduceat(weights[order], firsts)
    tokens = gather(tokens, starts[kept], lengths[kept])
    return tokens, offsets_of(lengths[kept]), sums, category[kept]


def _ranks(tokens: Ints, starts: Longs, lengths: Ints) -> Longs:
    """For each record, how many come before it when they are compared word by word.

    Each round packs a few more words into one integer, and sorts the records that are still tied.
    """
    rank, tied, depth = np.zeros(len(starts), np.int64), np.arange(len(starts)), 0
    bits = (int(tokens.max()) + 2).bit_length()  # 0 is past the end, and 1 is a gap

    while len(tied):
        key, begin, length = rank[tied], starts[tied], lengths[tied]
        if len(tied) <= _FEW_TIES:
            spans = zip(begin.tolist(), (begin + length).tolist(), strict=True)
            whole = [(tokens[start:end] + 1).astype(">u4").tobytes() for start, end in spans]
            key = numbered(whole, dict(zip(sorted(set(whole)), count()))).astype(np.int64)
            depth = len(tokens) + 1
        else:
            for _ in range((63 - int(key.max()).bit_length()) // bits):
                key <<= bits
                key |= (tokens.take(begin + depth, mode="clip") + 2) * (depth < length)
                depth += 1
        order = sort_order(key)
        tied, key = tied[order], key[order]
        first = key.searchsorted(key)
        rank[tied] += first - rank[tied].searchsorted(rank[tied])
        tied = tied[(np.bincount(first)[first] > 1) & (length[order] >= depth)]
    return rank
