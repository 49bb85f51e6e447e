"""The game tree of hangman over a set of weighted answers, searched by branch and bound.

    lost(answers, lives) = min over letters of
        lost(those that lack it, lives - 1) + Σ lost(those that show it in the same squares, lives)

Weights are whole numbers, so that ties and bounds are exact.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from lmsolve.kernels import kernel

Ints = NDArray[np.int64]

MAX_BLANKS = 63  # the squares of a letter are the bits of one integer
MAX_MEMO = 2**19  # boards remembered, at 24 bytes each
STEPS = 20_000_000  # answers looked at, over all boards: about a second
NO_LETTER = -1  # the choice makes no difference


def best_play(filled: Ints, weights: Ints, lives: int, width: int | None) -> tuple[int, int] | None:
    """The letter to call, and the weight of the answers that are lost even so.

    Letters are numbered from 0, and each answer is a distinct row of `filled`. `width` letters are
    tried at each board, and the result is None if that takes more than `STEPS`. With no width, all
    are, however long it takes.
    """
    count, squares = len(filled), _squares(np.ascontiguousarray(filled))
    tried = width or squares.shape[1]
    memo = np.zeros((min(count * count * tried, MAX_MEMO if width else 8 * MAX_MEMO), 3), np.int64)
    steps_left = np.array([STEPS if width else 2**62])
    state = np.arange(count), min(lives, count), int(weights.sum()) + 1, tried
    if width:
        found = _search(*state, squares, weights, memo, steps_left)
        return found if steps_left[0] >= 0 else None
    with ThreadPoolExecutor(1) as pool:  # so that this thread is free to hear Ctrl-C
        try:
            return pool.submit(_search, *state, squares, weights, memo, steps_left).result()
        finally:
            steps_left[0] = -1


@kernel
def _squares(filled: Ints) -> Ints:
    """Answers × letters: the squares where the letter would show."""
    squares = np.zeros((len(filled), int(filled.max()) + 1), np.int64)
    for answer in range(filled.shape[0]):
        for square in range(filled.shape[1]):
            squares[answer, filled[answer, square]] |= 1 << square
    return squares


@kernel
def _search(
    answers: Ints,
    lives: int,
    bound: int,
    width: int,
    squares: Ints,
    weights: Ints,
    memo: Ints,
    steps_left: Ints,
) -> tuple[int, int]:
    """The best letter and the weight that it loses, or `bound` if no letter loses less."""
    if len(answers) <= lives:  # each miss rules out at least one
        return NO_LETTER, 0
    if steps_left[0] < 0:
        return NO_LETTER, bound
    steps_left[0] -= len(answers)

    total, key = 0, _scramble(-lives - 1)
    for answer in answers:
        total += weights[answer]
        key += _scramble(answer)
    if lives == 0:
        return NO_LETTER, min(total, bound)
    slot = key % len(memo)  # a row holds a key, the least that is lost, and whether that is exact
    if memo[slot, 0] == key and (memo[slot, 2] or memo[slot, 1] >= bound):
        return NO_LETTER, min(memo[slot, 1], bound)

    hit = _hits(answers, squares, weights)
    best, least, saved = NO_LETTER, bound, total
    for tried in range(width):
        letter = int(hit.argmax())  # the likeliest first, so that the bound soon bites
        missed, hit[letter] = total - hit[letter], 0
        if missed == total:
            break
        if tried == 1 and (lives == 1 or width >= len(hit)):
            # After a miss, exact play saves no more than it would of all these with a life less.
            saved -= _search(
                answers, lives - 1, total + 1, width, squares, weights, memo, steps_left
            )[1]
        floor = max(missed - saved, 0)
        if floor >= least:  # and the letters to come miss more
            break
        family = _sort_by_squares(answers, squares[:, letter])
        lost, start = floor, 0
        while start < len(family) and lost < least:
            shown, end = squares[family[start], letter], start + 1
            while end < len(family) and squares[family[end], letter] == shown:
                end += 1
            left = lives if shown else lives - 1
            lost -= 0 if shown else floor
            if end - start > left:
                lost += _search(
                    family[start:end], left, least - lost, width, squares, weights, memo, steps_left
                )[1]
            start = end
        if lost < least:
            best, least = letter, lost
        if missed == 0 or least == 0:  # a free letter can do no harm
            break
    memo[slot, 0], memo[slot, 1], memo[slot, 2] = key, least, least < bound
    return best, least


@kernel
def _hits(answers: Ints, squares: Ints, weights: Ints) -> Ints:
    """The weight of the answers that hold each letter; 0 for a letter that tells none apart."""
    hit, varies = np.zeros(squares.shape[1], np.int64), np.zeros(squares.shape[1], np.int64)
    for answer in answers:
        for letter in range(len(hit)):
            hit[letter] += weights[answer] * (squares[answer, letter] != 0)
            varies[letter] |= squares[answer, letter] ^ squares[answers[0], letter]
    for letter in range(len(hit)):
        hit[letter] *= varies[letter] != 0
    return hit


@kernel
def _sort_by_squares(answers: Ints, squares: Ints) -> Ints:
    """The misses go last: they are the most work, and the hits tighten their bound."""
    return answers[np.argsort(-squares[answers], kind="mergesort")]


@kernel
def _scramble(number: int) -> np.int64:
    """SplitMix64. The sum of these names a set, whatever its order."""
    x = (np.uint64(np.int64(number)) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(x ^ (x >> np.uint64(31)))
