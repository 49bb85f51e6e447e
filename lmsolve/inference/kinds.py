"""Taking as one the words that the word model cannot tell apart.

Most listed words are in no stored n-gram, and are known only by their class. Two such words differ
by a constant factor in every context, and say the same of what follows, so one node serves both.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.reveals import Indices
from lmsolve.kernels import kernel
from lmsolve.lm.symbols import Codes, Floats, Ints, row_hashes
from lmsolve.lm.words import Mixture


class Likeness(NamedTuple):
    """For each word of one length, whose ids begin at `offset`."""

    offset: int
    first: Ints  # the first word of its kind, counted from `offset`
    times: Floats  # how many times as likely it is as that one


class Kinds(NamedTuple):
    """A slot's candidates, by kind."""

    ids: Ints  # of a word of each kind
    factors: Floats  # multiply its probability, to give that of the whole kind
    of: NDArray[np.uint32]  # each candidate's kind
    parts: Floats  # and how much of that kind it is


def likeness(mixture: Mixture, ids: range) -> Likeness:
    rows = slice(ids.start, ids.stop)
    scale = np.maximum(mixture.emission[rows].sum(axis=1), 1e-300)
    shape = (mixture.emission[rows] / scale[:, None]).astype(np.float32)  # less the rounding
    traits = mixture.tokens[rows], shape.view(np.int32), mixture.weight[rows].view(np.int64)
    key = row_hashes(np.hstack(traits).view(np.uint64))
    _, first, kind = np.unique(key, return_index=True, return_inverse=True)
    return Likeness(ids.start, first[kind].astype(np.int32), scale / scale[first[kind]])


@kernel
def kinds(ids: Ints, factors: Floats, alike: Likeness) -> Kinds:
    """The factors are scaled so that the greatest is 1, as only their ratios matter."""
    offset, first, times = alike
    chosen, whole, of = np.empty_like(ids), np.zeros(len(ids)), np.empty(len(ids), np.uint32)
    parts, count, place = factors / factors.max(), 0, np.zeros(len(first), np.uint32)
    for i in range(len(ids)):
        row = ids[i] - offset
        if not 0 <= row < len(first):  # a marker
            chosen[count], of[i] = ids[i], count
            count += 1
        else:
            if not place[first[row]]:
                chosen[count], place[first[row]] = offset + first[row], count + 1
                count += 1
            of[i] = place[first[row]] - 1
            parts[i] *= times[row]
        whole[of[i]] += parts[i]
    for i in range(len(ids)):
        parts[i] /= max(whole[of[i]], 1e-300)
    return Kinds(chosen[:count].copy(), whole[:count].copy(), of, parts)


@kernel
def absences(
    words: Kinds, spellings: Codes, blanks: Indices, allowed: NDArray[np.bool_], unlisted: Floats
) -> Floats:
    """Kinds × the letters allowed: the part of the kind that has the letter under no blank.

    `unlisted` is the summary of the candidate after the spellings, or zeros.
    """
    column, last_in = np.cumsum(allowed) - 1, np.full(len(allowed), -1)
    absent = np.ones((len(words.ids), (column[-1] + 8) & ~7))  # whole vectors are quicker
    for i in range(len(spellings)):
        kind, part = words.of[i], words.parts[i]
        for cell in blanks:
            code = spellings[i, cell]
            absent[kind, column[code]] -= part * (last_in[code] != i)
            last_in[code] = i
    for code in range(len(allowed)):
        absent[-1, column[code]] -= unlisted[-1, code] * allowed[code]
    return absent
