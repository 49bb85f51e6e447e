"""The bonus round: several letters called at once, then one answer."""

from itertools import combinations, product
from math import comb, prod

import numpy as np

from lmsolve.errors import InputError
from lmsolve.inference.posterior import Posterior
from lmsolve.inference.reveals import solvable
from lmsolve.lm.symbols import Codes, Floats
from lmsolve.text import BLANK, BOARD_TOKEN, is_vowel

SETS = 20_000  # that are tried; past this, the least likely letters are left out
PHRASES = 1500
COVERED = 0.9  # if those phrases hold this much of the posterior, they are judged whole


def pick(posterior: Posterior, consonants: int, vowels: int) -> list[str]:
    """Try every set of so many consonants and vowels, or of as many as are left."""
    if min(consonants, vowels) < 0:
        raise InputError("the numbers of consonants and vowels cannot be negative")
    sets = _sets(posterior, consonants, vowels)
    codec = posterior.model.codec
    codes = np.array([[codec.code(letter) for letter in letters] for letters in sets], np.intp)
    chances = np.ones(len(sets))
    for fillings, probabilities in _unknowns(posterior):
        chances *= solvable(fillings.copy(), probabilities, codes, codec.size) + 1e-30
    # Of sets that tie, the first has the likeliest letters.
    return sets[int(np.argmax(chances >= chances.max() * (1 - 1e-9)))]


def _sets(posterior: Posterior, consonants: int, vowels: int) -> list[list[str]]:
    """The sets to try, likeliest letters first."""
    letters = [option.letter for option in sorted(posterior.letters(), key=lambda o: -o.hit)]
    pools = [[c for c in letters if not is_vowel(c)], [c for c in letters if is_vowel(c)]]
    wanted = [min(consonants, len(pools[0])), min(vowels, len(pools[1]))]
    while prod(ways := list(map(comb, map(len, pools), wanted))) > SETS:
        pools[ways.index(max(ways))].pop()
    return [[*c, *v] for c, v in product(*map(combinations, pools, wanted))]


def _unknowns(posterior: Posterior) -> list[tuple[Codes, Floats]]:
    """What has to be got right: the phrase or, where it could be too many, each word by itself."""
    fillings, probabilities = posterior.fillings(PHRASES)
    if probabilities.sum() >= COVERED:
        return [(fillings, probabilities)]
    words = []
    for i, token in enumerate(BOARD_TOKEN.findall(posterior.board.pattern)):
        if blanks := [cell for cell, square in enumerate(token) if square == BLANK]:
            spellings, probabilities = posterior.spellings(i)
            words.append((spellings[: 2 * PHRASES, blanks], probabilities[: 2 * PHRASES]))
    return words
