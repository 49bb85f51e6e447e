"""What calling each letter would reveal of one word, and how much that would tell.

A *summary* of some weighted spellings is an array with a column for each code. It has a row for
each blank, the weight of the spellings that have the code there, and a last row for those that
have it under any blank. Column END holds their whole weight. Summaries add and subtract. For `t__`,
with `tea` at 3 and `tee` at 1:

                  END  a  e
    first blank   4    0  4
    second blank  4    3  1
    any blank     4    3  4
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.inference.graph import Indices
from lmsolve.kernels import inlined, kernel, signed, unsigned
from lmsolve.lm.symbols import END, FIRST, Codes, Floats, Ints, row_hashes
from lmsolve.text import MAX_WORD

NOISE = 1e-13  # of a sum: what rounding may leave once all its terms are taken out again
_ODD = np.uint64(0x9E3779B97F4A7C15)
_MARKS = row_hashes(
    np.arange(1, MAX_WORD + 1, dtype=np.uint64).repeat(2).reshape(-1, 2)
)  # one for each blank

Hashes = NDArray[np.uint64]


class Outcomes(NamedTuple):
    """The ways in which a letter can show. This is `board.places` for many spellings at once."""

    of: Ints  # spellings × blanks: how the letter under that blank would show
    code: Ints  # for each outcome, the letter that shows
    times: Ints  # and under how many blanks


def less(whole: Floats, part: NDArray[Any]) -> Floats:
    """A difference of weights, which is 0 where rounding alone would leave something."""
    left: Floats = whole - part
    left[left <= NOISE * whole] = 0
    return left


def summary(spellings: Codes, blanks: Indices, weights: Floats, size: int) -> Floats:
    totals = np.zeros((len(blanks) + 1, size))
    _add_up(spellings, blanks, weights, totals, np.zeros(size, np.intp))
    return totals


@kernel
def _add_up(
    spellings: Codes, blanks: Indices, weights: Floats, totals: Floats, last_in: Indices
) -> None:
    whole = 0.0
    for i in range(len(spellings)):
        whole += weights[i]
        for blank in range(len(blanks)):
            code = spellings[i, blanks[blank]]
            totals[blank, code] += weights[i]
            totals[-1, code] += weights[i] * (last_in[code] != i + 1)
            last_in[code] = i + 1
    for row in range(len(totals)):
        totals[row, END] = whole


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


def outcomes(spellings: Codes, blanks: Indices, size: int) -> Outcomes:
    most = min(len(spellings) * len(blanks), size << min(len(blanks), 30)) + 1
    return Outcomes(*_number(spellings, blanks, _MARKS, size, most, 2 << most.bit_length()))


@kernel
def _number(
    spellings: Codes, blanks: Indices, marks: Hashes, size: int, most: int, room: int
) -> tuple[Ints, Ints, Ints]:
    """Number the outcomes as they are met. Each is a letter and its blanks, hashed to 64 bits."""
    of, table = np.empty((len(spellings), len(blanks)), np.int32), np.zeros(room, np.int32)
    code, times = np.empty(most, np.int32), np.empty(most, np.int32)
    places, keys = np.zeros(size, np.uint64), np.empty(most, np.uint64)
    found = 0
    for i in range(len(spellings)):
        for blank in range(len(blanks)):
            places[spellings[i, blanks[blank]]] += marks[blank]
        for blank in range(len(blanks)):
            letter = spellings[i, blanks[blank]]
            key = places[letter] + _ODD * np.uint64(letter)
            at = signed(key >> np.uint64(24)) & (len(table) - 1)
            while table[at] and keys[table[at] - 1] != key:
                at = (at + 1) & (len(table) - 1)
            if not table[at]:
                keys[found], code[found], times[found], table[at] = key, letter, 0, found + 1
                for other in range(len(blanks)):
                    times[found] += spellings[i, blanks[other]] == letter
                found += 1
            of[i, blank] = table[at] - 1
        for blank in range(len(blanks)):
            places[spellings[i, blanks[blank]]] = 0
    return of, code[:found].copy(), times[:found].copy()


def worth(listed: Outcomes, weights: Floats, rest: Floats) -> Floats:
    """Two rows by code: the probability that it shows, and the entropy of where it does, in bits.

    The word is one of the `listed` spellings, which have those `weights`, or else one of those in
    the summary `rest`. Together they sum to 1.
    """
    figures = np.zeros((2, rest.shape[1]))
    _worth(*listed, weights, rest, figures)
    return figures


@kernel
def _worth(
    of: Ints,
    code: Ints,
    times: Ints,
    weights: Floats,
    rest: Floats,
    figures: Floats,
) -> None:
    hit, bits, mass = figures[0], figures[1], np.zeros(len(code))
    for i in range(len(of)):
        for blank in range(of.shape[1]):
            mass[unsigned(of[i, blank])] += weights[i]
    for outcome in range(len(code)):
        hit[code[outcome]] += mass[outcome] / times[outcome]
        bits[code[outcome]] += _surprise(mass[outcome] / times[outcome])
    # The entropy of whether a letter shows, plus that of where it does, given that it does.
    for letter in range(FIRST, len(hit)):
        bits[letter] -= _surprise(hit[letter])
        shows = rest[-1, letter]
        if shows > 0:
            hit[letter] += shows
            bits[letter] += shows * _where(rest, letter)
        bits[letter] = max(bits[letter], 0.0) + _surprise(hit[letter]) + _surprise(1 - hit[letter])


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
