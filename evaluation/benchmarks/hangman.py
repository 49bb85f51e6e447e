"""Whole games of the textbook strategy: `DictionaryGuesser` beside the hangman-solver-rs package.

    pip install hangman-solver-rs
    python evaluation/benchmarks/hangman.py [GAMES]

Both sides play the same secrets, with six lives, on the English list that the package holds.
By default every word is played. Our time includes indexing the list.
The exit status is 1 if a ratio falls short.
"""

import random
import sys
import time
from collections.abc import Callable
from functools import cache

import hangman_solver

import lmsolve

ENGLISH = hangman_solver.Language.En
LIVES = 6
UNMEMOISED_GAMES = 500  # each of these takes the same time however many there are


def peer_guess(pattern: str, missed: str) -> str:
    counts = hangman_solver.solve(pattern, missed, ENGLISH, 0).letter_frequency
    return min((-count, letter) for letter, count in counts if letter not in pattern)[1]


def peer_misses(secret: str, guess: Callable[[str, str], str]) -> int:
    pattern, missed = "_" * len(secret), ""
    while "_" in pattern and len(missed) < LIVES:
        if (letter := guess(pattern, missed)) in secret:
            pattern = "".join(c if c == letter else p for c, p in zip(secret, pattern, strict=True))
        else:
            missed = "".join(sorted(missed + letter))
    return len(missed)


def timed(misses: Callable[[str], int], secrets: list[str]) -> tuple[list[int], float]:
    start = time.process_time()
    results = [misses(secret) for secret in secrets]
    return results, 1000 * (time.process_time() - start) / len(secrets)


def main(games: int | None = None) -> bool:
    words = [w for n in range(1, 64) for w in hangman_solver.read_words_with_length(ENGLISH, n)]
    secrets = random.Random(0).sample(words, games or len(words))
    make = lmsolve.DictionaryGuesser
    lmsolve.play("warm", make(["warm", "worm"]))  # loads the compiled code
    guesser, memoised = cache(lambda: make(words)), cache(peer_guess)

    ours, our_ms = timed(lambda secret: lmsolve.play(secret, guesser(), LIVES).misses, secrets)
    _, plain_ms = timed(lambda secret: peer_misses(secret, peer_guess), secrets[:UNMEMOISED_GAMES])
    theirs, memoised_ms = timed(lambda secret: peer_misses(secret, memoised), secrets)

    differing = sum(a != b for a, b in zip(ours, theirs, strict=True))
    print(f"{len(words):,} words, {len(secrets):,} games, {differing} unlike the peer's in misses")
    print(f"lmsolve                      {our_ms:7.3f} ms a game")
    print(f"hangman-solver-rs            {plain_ms:7.3f} ms, {plain_ms / our_ms:.1f} times ours")
    print(f"hangman-solver-rs, memoised  {memoised_ms:7.3f} ms, {memoised_ms / our_ms:.1f} times")
    return plain_ms >= 20 * our_ms and memoised_ms >= our_ms and not differing


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
