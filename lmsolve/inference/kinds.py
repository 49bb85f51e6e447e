"""Taking as one the words that the word model cannot tell apart.

Most listed words are in no stored n-gram, and are known only by their class. Two such words differ
by a constant factor in every context, and say the same of what follows, so one node serves both.
If `cwm` and `crwth` are of one kind, and `cwm` is thrice as likely:

    words    cat  cwm   crwth            Kinds.words    cat  cwm
    of       0    1     1                Kinds.weights  1    4/3
    parts    1    0.75  0.25
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import kernel, unsigned
from lmsolve.lm.symbols import Floats, Ints
from lmsolve.lm.words import Mixture

Keys = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Kinds(NamedTuple):
    first: Ints  # the place of each kind's first word, which stands for it
    weights: Floats  # multiply that word's probability, to give that of the whole kind
    of: Ints  # each word's kind
    parts: Floats  # and how much of that kind it is


def kinds(mixture: Mixture, keys: Keys, words: Ints, weights: Floats, groups: Ints) -> Kinds:
    """Sort some weighted words into kinds. Words of different `groups` stay apart.

    `keys` has a hash of how the model treats each word id. It starts as zeros, and is filled in.
    """
    first, of = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    sums, parts = np.zeros(len(words)), np.empty(len(words))
    table = np.zeros(2 << len(words).bit_length(), np.int32)
    traits = mixture.tokens, mixture.emission, mixture.weight
    count = _sort(*traits, keys, words, weights, groups, table, first, sums, of, parts)
    return Kinds(first[:count], sums[:count], of, parts)


@kernel
def _sort(
    tokens: Ints,
    emission: Floats,
    weight: Floats,
    keys: Keys,
    words: Ints,
    weights: Floats,
    groups: Ints,
    table: Ints,
    first: Ints,
    sums: Floats,
    of: Ints,
    parts: Floats,
) -> int:
    count, last = 0, unsigned(len(table) - 1)
    for i in range(len(words)):
        word, scale = unsigned(words[i]), 0.0
        for k in range(tokens.shape[1]):
            scale += emission[word, k]
        scale, key = scale or 1.0, keys[word]  # a marker has no emission
        if not key:
            for k in range(tokens.shape[1]):
                shape = np.float32(emission[word, k] / scale).view(np.uint32)  # less the rounding
                key = (key + (np.uint64(shape) << _HALF) + np.uint64(tokens[word, k])) * _ODD
                key = ((key ^ (key >> _HALF)) + np.float64(weight[word, k]).view(np.uint64)) * _ODD
                key ^= key >> _HALF
            keys[word] = key
        at = (key + np.uint64(groups[i])) * _ODD >> _HALF & last
        while table[at]:
            other = unsigned(first[unsigned(table[at] - 1)])
            if keys[unsigned(words[other])] == key and groups[other] == groups[i]:
                break
            at = (at + unsigned(1)) & last
        kind = table[at] - 1
        if kind < 0:
            kind, first[count], table[at] = count, i, count + 1
            count += 1
        of[i], parts[i] = kind, weights[i] * scale
        sums[unsigned(kind)] += parts[i]
    for i in range(len(words)):
        parts[i] = parts[i] / sums[unsigned(of[i])] if parts[i] else 0.0
    for kind in range(count):  # the first word's part is its weight ÷ that of the kind
        sums[kind] = weights[first[kind]] / parts[first[kind]] if parts[first[kind]] else 0.0
    return count
