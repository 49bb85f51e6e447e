"""Counting with integer keys, in parts, gives what counting tuples does."""

from collections import Counter

import numpy as np
import pytest

from lmsolve.lm import counting
from lmsolve.lm.symbols import START, UNKNOWN, padded


def plain_counts(phrases, weights, order):
    """{n-gram: (total, longest, extensions)}"""
    total, longest = Counter(), Counter()
    for phrase, weight in zip(phrases, weights, strict=True):
        for end in range(2, len(phrase) + 1):
            grams = [tuple(phrase[start:end]) for start in range(max(end - order, 0), end)]
            grams = [gram for gram in grams if UNKNOWN not in gram]
            total.update(dict.fromkeys(grams, weight))
            longest.update(dict.fromkeys(grams[:1], weight))
    extensions = Counter(gram[1:] for gram in total)
    return {gram: (total[gram], longest[gram], extensions[gram]) for gram in total}


@pytest.mark.parametrize("piece", [50, 10**6])
@pytest.mark.parametrize(("size", "order"), [(6, 1), (6, 12), (40, 3), (5000, 3)])
def test_counts_agree_with_a_plain_count(monkeypatch, piece, size, order):
    monkeypatch.setattr(counting, "PIECE", piece)
    draw = np.random.default_rng(size)
    lengths, weights = draw.integers(1, 8, 200), draw.integers(1, 4, 200)
    stream = padded(UNKNOWN + draw.zipf(1.2, lengths.sum()) % (size - UNKNOWN), lengths)
    phrases = [each.tolist() for each in np.split(stream, np.cumsum(lengths + 2)[:-1])]
    found, grams = {}, [()]
    for level in counting.count(stream, size, order, 1.0 * weights):
        grams = [(*grams[p], s) for p, s in zip(level.parent, level.symbol, strict=True)]
        assert grams == sorted(grams)
        counts = zip(level.total, level.longest, level.extensions, strict=True)
        found |= {gram: each for gram, each in zip(grams, counts, strict=True) if any(each)}
    assert (START,) not in found
    assert found == plain_counts(phrases, weights, order)
