"""The bonus round: several letters called at once, then one answer."""

from collections.abc import Sequence
from itertools import combinations, product
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Answer, Board, Letter
from lmsolve.errors import InputError
from lmsolve.guessers.fillings import fillings
from lmsolve.kernels import kernel
from lmsolve.languages import is_vowel
from lmsolve.lm.symbols import Floats

SETS = 20_000  # that are tried; past this, the least likely letters are left out
PHRASES = 1500  # over which each set is judged
_ODD = np.uint64(0x9E3779B97F4A7C15)


def pick(
    board: Board,
    alphabet: str,
    letters: Sequence[Letter],
    answers: Sequence[Answer],
    consonants: int,
    vowels: int,
) -> list[str]:
    """Try every set of so many consonants and vowels, or of as many as are left."""
    if min(consonants, vowels) < 0:
        raise InputError("the numbers of consonants and vowels cannot be negative")
    symbols = "".join(option.letter for option in sorted(letters, key=lambda option: -option.hit))
    sets = _sets([is_vowel(c, alphabet) for c in symbols], consonants, vowels)
    probabilities = np.array([answer.probability for answer in answers], np.float64)
    chances = _solvable(fillings(board, answers, symbols), probabilities, sets, len(symbols))
    # Of sets that tie, the first has the likeliest letters.
    return [symbols[i] for i in sets[np.argmax(chances >= chances.max() * (1 - 1e-9))]]


def _sets(kinds: list[bool], consonants: int, vowels: int) -> NDArray[np.intp]:
    """The sets to try, as rows of places in `kinds`: whether each letter is a vowel."""
    pools = [[i for i, vowel in enumerate(kinds) if vowel == kind] for kind in (False, True)]
    wanted = [min(consonants, len(pools[0])), min(vowels, len(pools[1]))]
    while prod(ways := list(map(comb, map(len, pools), wanted))) > SETS:
        pools[ways.index(max(ways))].pop()
    return np.array([c + v for c, v in product(*map(combinations, pools, wanted))], np.intp)


@kernel
def _solvable(
    filled: NDArray[np.intp], probabilities: Floats, sets: NDArray[np.intp], symbols: int
) -> Floats:
    """For each set of letters called together, the chance that the best answer is then right.

    That is the sum, over the patterns which they could reveal, of each one's likeliest answer.
    Answers come likeliest first. A pattern is known by a hash, to which each blank adds a mark.
    """
    marks, mark = np.zeros((symbols, len(filled)), np.uint64), _ODD
    for blank in range(filled.shape[1]):
        mark = (mark ^ (mark >> np.uint64(29))) * _ODD + _ODD
        for i in range(len(filled)):
            marks[filled[i, blank], i] += mark
    chances = np.zeros(len(sets))
    seen = np.zeros(4 << int(np.log2(len(filled) + 1)), np.uint64)  # open addressing
    patterns, mask = np.empty(len(filled), np.uint64), len(seen) - 1
    for row in range(len(sets)):
        seen[:], patterns[:] = 0, _ODD
        for letter in sets[row]:
            for i in range(len(patterns)):
                patterns[i] = (patterns[i] + marks[letter, i]) * _ODD
        for i in range(len(patterns)):
            at = np.int64(patterns[i] >> np.uint64(24)) & mask
            while seen[at] and seen[at] != patterns[i]:
                at = (at + 1) & mask
            chances[row] += probabilities[i] * (seen[at] == 0)
            seen[at] = patterns[i]
    return chances
