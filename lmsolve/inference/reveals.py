"""What calling a letter would reveal of a word, and what that is worth."""

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import inlined, kernel
from lmsolve.lm.symbols import Codes, Floats

Keys = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)


@kernel
def reveals(spellings: Codes, blanks: NDArray[np.intp], size: int) -> Keys:
    """For each code and spelling, a 64-bit hash of the blanks where it would show; 0 if none."""
    keys = np.zeros((size, len(spellings)), np.uint64)
    mark = _ODD
    for cell in blanks:
        mark = (mark ^ (mark >> np.uint64(29))) * _ODD + _ODD
        for i in range(len(spellings)):
            keys[spellings[i, cell], i] += mark
    return keys


@inlined
def _slot(table: Keys, key: np.uint64) -> int:
    """The place of a non-zero key in a hash table, which takes the key in if it is new."""
    at = np.int64(key >> np.uint64(24)) & (len(table) - 1)
    while table[at] and table[at] != key:
        at = (at + 1) & (len(table) - 1)
    table[at] = key
    return int(at)


@kernel
def tally(keys: Keys, probabilities: Floats, blanks: int) -> tuple[Floats, Floats]:
    """For each code, the probability that it shows, and the entropy of where it does, in bits."""
    hit, bits = np.zeros(len(keys)), np.zeros(len(keys))
    outcomes = min(len(probabilities), 1 << min(blanks, 30)) + 1
    room = 4 << int(np.log2(outcomes))
    table, mass = np.zeros(room, np.uint64), np.zeros(room)
    used, shows = np.empty(outcomes + 1, np.intp), np.empty(len(probabilities) + 1, np.intp)
    total = probabilities.sum()
    for code in range(len(keys)):
        showing = count = 0
        for i in range(len(probabilities)):  # with no branch to mispredict
            shows[showing] = i
            showing += (keys[code, i] != 0) & (probabilities[i] > 0)
        for i in shows[:showing]:
            at = used[count] = _slot(table, keys[code, i])
            count += mass[at] == 0
            mass[at] += probabilities[i]
        for at in used[:count]:
            hit[code] += mass[at]
            bits[code] -= mass[at] * np.log2(mass[at] / total)
            table[at], mass[at] = 0, 0.0
        absent = total - hit[code]
        if count and absent > 0:
            bits[code] -= absent * np.log2(absent / total)
    return hit, np.maximum(bits, 0) / max(total, 1e-300)


@kernel
def solvable(keys: Keys, probabilities: Floats, picks: NDArray[np.intp]) -> Floats:
    """For each row of codes called together, the chance that the best answer is then right.

    That is the sum, over the patterns which they could reveal, of each one's likeliest spelling.
    Spellings come likeliest first.
    """
    chances = np.zeros(len(picks))
    table = np.zeros(4 << int(np.log2(len(probabilities) + 1)), np.uint64)
    patterns = np.empty(len(probabilities), np.uint64)
    for row in range(len(picks)):
        table[:], patterns[:] = 0, _ODD
        for code in picks[row]:
            for i in range(len(patterns)):
                patterns[i] = (patterns[i] + keys[code, i]) * _ODD
        for i, pattern in enumerate(patterns):
            at = np.int64(pattern >> np.uint64(24)) & (len(table) - 1)
            while table[at] and table[at] != pattern:
                at = (at + 1) & (len(table) - 1)
            chances[row] += probabilities[i] * (table[at] == 0)
            table[at] = pattern
    return chances
