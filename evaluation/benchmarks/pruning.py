"""What a width costs and saves: its hits and its time, against the exact ones.

python evaluation/benchmarks/pruning.py
"""

import random
import time
from pathlib import Path

import numpy as np

import lmsolve

PHRASES = Path(__file__).parents[2] / "corpora/phrases.txt"
GAMES = 200
WIDTHS = (None, 10_000, 1000, 100)


def main():
    secrets = random.Random(0).sample(PHRASES.read_text("utf-8").splitlines(), GAMES)
    guesser = lmsolve.EntropyGuesser(lmsolve.load())
    boards = [move.board for s in secrets for move in lmsolve.play(s, guesser, lives=None).moves]
    print(f"{len(boards):,} boards of {GAMES} games; the error is that of a board's worst letter\n")
    print("| width | mean error | worst error | time against exact |\n|--:|--:|--:|--:|")
    exact = None
    for width in WIDTHS:
        model, start = lmsolve.load(), time.process_time()  # a new model remembers nothing
        hits = [[x.hit for x in lmsolve.Posterior(model, b, width).letters()] for b in boards]
        seconds = time.process_time() - start
        exact = exact or (hits, seconds)
        errors = [np.abs(np.subtract(*both)).max() for both in zip(hits, exact[0], strict=True)]
        figures = f"{np.mean(errors):.4f} | {max(errors):.4f} | {seconds / exact[1]:.2f}"
        print(f"| {width or 'none'} | {figures} |")


if __name__ == "__main__":
    main()
