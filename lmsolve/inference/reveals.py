"""What calling letters would reveal of some spellings, and what that is worth.

The blanks where a letter shows are summed up in a key: each blank adds a 64-bit mark of its own.
"""

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import Codes, Floats

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]
_ODD = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _next_mark(mark: np.uint64) -> np.uint64:
    return (mark ^ (mark >> np.uint64(29))) * _ODD + _ODD


@inlined
def _find(table: Keys, key: np.uint64) -> int:
    """Where a non-zero key is in a hash table, or the empty place where it would go."""
    at = np.int64(key >> np.uint64(24)) & (len(table) - 1)
    while table[at] and table[at] != key:
        at = (at + 1) & (len(table) - 1)
    return int(at)


def held(spellings: Codes, weights: Floats, blanks: Indices, size: int) -> Floats:
    """For each blank and code, the weight of the spellings that have that code there."""
    rows = [np.bincount(spellings[:, cell], weights, size) for cell in blanks]
    return np.array(rows, np.float64).reshape(-1, size)


@kernel
def absences(spellings: Codes, blanks: Indices, codes: Indices, size: int, rows: int) -> Floats:
    """Rows × codes: 0 where that spelling has that code under a blank, and 1 elsewhere.

    `codes` must have all that the blanks hold. Rows past the last spelling are the caller's.
    """
    column = np.full(size, -1)
    for i in range(len(codes)):
        column[codes[i]] = i
    absent = np.ones((rows, len(codes)))
    for i in range(len(spellings)):
        for cell in blanks:
            absent[i, column[spellings[i, cell]]] = 0
    return absent


@kernel
def tally(
    spellings: Codes, blanks: Indices, probabilities: Floats, size: int
) -> tuple[Floats, Floats]:
    """For each code, the probability that it shows, and the entropy of where it does, in bits.

    A negative probability takes mass away from that spelling's other rows.
    """
    most = min(len(spellings) * len(blanks), size << min(len(blanks), 30)) + 1
    table = np.zeros(2 << int(np.log2(most) + 0.5), np.uint64)
    mass, used, shows = np.empty(len(table)), np.empty(most, np.intp), np.empty(most, np.uint8)
    keys, outcomes, total = np.zeros(size, np.uint64), 0, 1e-300
    for i in range(len(spellings)):
        total += probabilities[i]
        mark = _ODD
        for cell in blanks:
            mark = _next_mark(mark)
            keys[spellings[i, cell]] += mark
        for cell in blanks:
            code = spellings[i, cell]
            if keys[code]:
                key, keys[code] = keys[code] + _ODD * np.uint64(code), 0
                at = _find(table, key)
                if not table[at]:
                    table[at], mass[at], used[outcomes], shows[outcomes] = key, 0.0, at, code
                    outcomes += 1
                mass[at] += probabilities[i]
    hit, bits = np.zeros(size), np.zeros(size)
    for i in range(outcomes):
        hit[shows[i]] += mass[used[i]]
        bits[shows[i]] += _surprise(mass[used[i]] / total)
    for code in range(size):
        if hit[code]:
            bits[code] += _surprise(1 - hit[code] / total)
    return hit, bits


@inlined
def _surprise(p: float) -> float:
    return -p * float(np.log2(p)) if 0 < p < 1 - 1e-14 else 0.0


@kernel
def solvable(fillings: Codes, probabilities: Floats, picks: Indices, size: int) -> Floats:
    """For each row of codes called together, the chance that the best answer is then right.

    That is the sum, over the patterns which they could reveal, of each one's likeliest filling.
    Fillings come likeliest first.
    """
    keys, mark = np.zeros((size, len(fillings)), np.uint64), _ODD
    for cell in range(fillings.shape[1]):
        mark = _next_mark(mark)
        for i in range(len(fillings)):
            keys[fillings[i, cell], i] += mark
    chances = np.zeros(len(picks))
    table = np.zeros(4 << int(np.log2(len(fillings) + 1)), np.uint64)
    patterns = np.empty(len(fillings), np.uint64)
    for row in range(len(picks)):
        table[:], patterns[:] = 0, _ODD
        for code in picks[row]:
            for i in range(len(patterns)):
                patterns[i] = (patterns[i] + keys[code, i]) * _ODD
        for i in range(len(patterns)):
            at = _find(table, patterns[i])
            chances[row] += probabilities[i] * (table[at] == 0)
            table[at] = patterns[i]
    return chances
