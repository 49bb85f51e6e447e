"""Reading CMU Sphinx's binary trigram, which Sphinx's own tools cannot export.

The file is little-endian: 19 bytes of magic, the order, three counts, 4 unused bytes, three
tables of 65,536 logs to base 1.0001, the unigrams, bit-packed bigrams and trigrams, and the
words. Its trie runs backwards: a child adds the word before. The header overstates the number
of bigrams, which the last unigram gives truly.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import END, FIRST, START, Floats
from lmsolve.text import NUMBER
from lmsolve.text import words as words_of

Longs = NDArray[np.int64]
_COUNTS_AT, _TABLES_AT, _TABLE_SIZE = 20, 36, 65_536
_UNIGRAM = np.dtype([("p", "<f4"), ("backoff", "<f4"), ("first", "<u4")])
_BIGRAM_BITS = (17, 16, 16, 21)  # word, back-off, probability, first child
_TRIGRAM_BITS = (17, 16)  # word, probability


def read(data: bytes) -> tuple[list[str], NGram]:
    """The plain words, shortest first, and a trigram whose tokens from FIRST on are those."""
    counts = np.frombuffer(data, "<u4", 3, _COUNTS_AT).tolist()
    tables = np.frombuffer(data, "<f4", 3 * _TABLE_SIZE, _TABLES_AT)
    bigram_p, bigram_backoff, trigram_p = _linear(tables).reshape(3, -1)
    at = _TABLES_AT + tables.nbytes
    unigrams = np.frombuffer(data, _UNIGRAM, counts[0] + 1, at)
    at += unigrams.nbytes
    bigrams, at = _unpack(data, at, counts[1] + 1, _BIGRAM_BITS)
    trigrams, at = _unpack(data, at, counts[2] + 1, _TRIGRAM_BITS)
    names = data[at + 4 :].decode().split("\0")[: counts[0]]

    words = [name for name in names if words_of(name) == [name] and name != NUMBER]
    words.sort(key=lambda word: (len(word), word))
    tokens = {"</s>": END, "<s>": START} | {word: i for i, word in enumerate(words, FIRST)}
    token, size = np.array([tokens.get(name, -1) for name in names]), FIRST + len(words)

    p1, backoff1 = _linear(unigrams["p"][:-1]), _linear(unigrams["backoff"][:-1])
    last = np.repeat(np.arange(counts[0]), np.diff(unigrams["first"]))
    before, backoff_code, p_code = (column[: len(last)] for column in bigrams[:3])
    backoff2, p2 = bigram_backoff[backoff_code], bigram_p[p_code]
    suffix = np.repeat(np.arange(len(last)), np.diff(bigrams[3][: len(last) + 1]))
    oldest, p3 = trigrams[0][: len(suffix)], trigram_p[trigrams[1][: len(suffix)]]
    keys = last * counts[0] + before
    order, sought = np.argsort(keys), before[suffix] * counts[0] + oldest
    context = order[np.minimum(np.searchsorted(keys[order], sought), len(keys) - 1)]

    # An entry's share is what it gives beyond backing off. The few that give less are dropped.
    share2 = np.maximum(p2 - backoff1[before] * p1[last], 0)
    share3 = p3 - backoff2[context] * p2[suffix]
    plain = (token[before] >= START) & (token[last] >= 0) & (token[last] != START)
    keep3 = np.flatnonzero(
        (keys[context] == sought) & plain[context] & plain[suffix] & (share3 > 0)
    )
    keep2 = np.flatnonzero(plain & ((share2 > 0) | np.isin(np.arange(len(last)), context[keep3])))
    keep2 = keep2[np.lexsort((token[last[keep2]], token[before[keep2]]))]
    rank = np.zeros(len(last), np.int64)
    rank[keep2] = np.arange(len(keep2))
    keep3 = keep3[np.lexsort((token[last[suffix[keep3]]], rank[context[keep3]]))]
    unigram = np.bincount(token[token >= 0], p1[token >= 0], size)
    unigram[START] = 0
    return words, NGram.of(
        unigram / unigram.sum(),
        (token[before[keep2]], token[last[keep2]], share2[keep2]),
        (rank[context[keep3]], token[last[suffix[keep3]]], share3[keep3]),
    )


def _linear(logs: NDArray[Any]) -> Floats:
    return np.asarray(1.0001 ** logs.astype(np.float64))


def _unpack(data: bytes, at: int, rows: int, widths: tuple[int, ...]) -> tuple[list[Longs], int]:
    """The columns of a bit-packed table, and where it ends."""
    length = (rows * sum(widths) + 7) // 8
    windows = np.ndarray((length,), "<i8", data, at, (1,))
    starts = np.arange(rows) * sum(widths)
    columns = []
    for width in widths:
        columns.append(windows[starts >> 3] >> (starts & 7) & ((1 << width) - 1))
        starts += width
    return columns, at + length + 8
