"""What calling each letter would reveal of one word, and how much that would tell.

A *summary* of some weighted spellings is an array with a column for each code. It has a row for
each blank, the weight of the spellings that have the code there, and a last row for those that
have it under any blank. Column END holds their whole weight. Summaries add and subtract.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import END, FIRST, Codes, Floats

Indices = NDArray[np.intp]
NOISE = 1e-13  # of a sum: what rounding may leave once all its terms are taken out again
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Outcomes(NamedTuple):
    """The ways in which a letter can show. This is `board.places` for many spellings at once."""

    of: NDArray[np.uint32]  # spellings × blanks: how the letter under that blank would show
    code: Codes  # for each outcome, the letter that shows
    times: Codes  # and under how many blanks


def less(whole: Floats, part: NDArray[Any]) -> Floats:
    """A difference of weights, which is 0 where rounding alone would leave something."""
    left: Floats = whole - part
    left[left <= NOISE * whole] = 0
    return left


@kernel
def summary(spellings: Codes, blanks: Indices, weights: Floats, size: int) -> Floats:
    totals = np.zeros((len(blanks) + 1, size))
    last_in, whole = np.full(size, -1), 0.0
    for i in range(len(spellings)):
        whole += weights[i]
        for blank in range(len(blanks)):
            code = spellings[i, blanks[blank]]
            totals[blank, code] += weights[i]
            totals[-1, code] += weights[i] * (last_in[code] != i)
            last_in[code] = i
    for row in range(len(totals)):
        totals[row, END] = whole
    return totals


@kernel
def settle(totals: Floats) -> Floats:
    """Hold the last row between the greatest of the others and their sum, whatever the rounding.

    A letter shows at least as often as at any one blank, and at most as often as at them all.
    """
    for code in range(FIRST, totals.shape[1]):
        most = together = 0.0
        for row in range(len(totals) - 1):
            most, together = max(most, totals[row, code]), together + totals[row, code]
        totals[-1, code] = min(max(totals[-1, code], most), together)
    return totals


@kernel
def outcomes(spellings: Codes, blanks: Indices, size: int) -> Outcomes:
    """Numbered as they are met. An outcome is a letter and its blanks, hashed to 64 bits."""
    marks, mark = np.empty(len(blanks), np.uint64), _ODD
    for blank in range(len(blanks)):
        mark = marks[blank] = (mark ^ (mark >> np.uint64(29))) * _ODD + _ODD
    most = min(len(spellings) * len(blanks), size << min(len(blanks), 30)) + 1
    table = np.zeros(2 << int(np.log2(most) + 0.5), np.uint32)  # outcomes, counted from 1
    keys = np.empty(most, np.uint64)
    code, times = np.empty(most, np.uint8), np.empty(most, np.uint8)
    of, found = np.empty((len(spellings), len(blanks)), np.uint32), 0
    places = np.zeros(size, np.uint64)
    for i in range(len(spellings)):
        for blank in range(len(blanks)):
            places[spellings[i, blanks[blank]]] += marks[blank]
        for blank in range(len(blanks)):
            letter = spellings[i, blanks[blank]]
            key = places[letter] + _ODD * np.uint64(letter)
            at = np.int64(key >> np.uint64(24)) & (len(table) - 1)
            while table[at] and keys[table[at] - 1] != key:
                at = (at + 1) & (len(table) - 1)
            if not table[at]:
                keys[found], code[found], times[found], table[at] = key, letter, 0, found + 1
                for cell in blanks:
                    times[found] += spellings[i, cell] == letter
                found += 1
            of[i, blank] = table[at] - 1
        for cell in blanks:
            places[spellings[i, cell]] = 0
    return Outcomes(of, code[:found].copy(), times[:found].copy())


@kernel
def worth(listed: Outcomes, weights: Floats, rest: Floats, share: float) -> tuple[Floats, Floats]:
    """For each code, the probability that it shows, and the entropy of where it does, in bits.

    The word is one of the `listed` spellings, which have those `weights`, or else one of those in
    the summary `rest`, which is multiplied by `share`. Together they sum to 1.
    """
    of, code, times = listed
    mass = np.zeros(len(code))
    for i in range(len(of)):
        for blank in range(of.shape[1]):
            mass[of[i, blank]] += weights[i]
    hit, bits = np.zeros(rest.shape[1]), np.zeros(rest.shape[1])
    for outcome in range(len(code)):
        hit[code[outcome]] += mass[outcome] / times[outcome]
        bits[code[outcome]] += _surprise(mass[outcome] / times[outcome])
    # The entropy of whether a letter shows, plus that of where it does, given that it does.
    for letter in range(FIRST, len(hit)):
        bits[letter] -= _surprise(hit[letter])
        shows = share * rest[-1, letter]
        if shows > 0:
            hit[letter] += shows
            bits[letter] += shows * _where(rest, letter)
        bits[letter] = max(bits[letter], 0.0) + _surprise(hit[letter]) + _surprise(1 - hit[letter])
    return hit, bits


@inlined
def _where(totals: Floats, letter: int) -> float:
    """The entropy of where a letter shows, given that it does, estimated from a summary.

    It takes the lesser of two bounds: one tells of each blank by itself, and the other names the
    blank of each occurrence. For a letter that never shows twice, the second is exact.
    """
    by_blank = by_occurrence = occurrences = 0.0
    for blank in range(len(totals) - 1):
        p = max(totals[blank, letter] / totals[-1, letter], 0.0)
        occurrences += p
        by_occurrence += _surprise(p)
        by_blank += _surprise(1 - p)
    return by_occurrence + min(by_blank, occurrences * float(np.log2(max(occurrences, 1.0))))


@inlined
def _surprise(p: float) -> float:
    return -p * float(np.log2(p)) if 1e-300 < p < 1 - 1e-14 else 0.0
