"""Precision and recall of `lmsolve.discover`, which is given a grid and nothing else.

    python evaluation/benchmarks/discovery.py [--puzzles N] [--seed N] [--commonest N]

Each puzzle is 15x15 and hides 12 words, drawn evenly from the English model's commonest words of 4
to 15 letters. A find counts if both its word and its cells are right. The method was tuned on seeds
from 1000 up. The exit status is 1 if a figure falls short.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator

import numpy as np

import lmsolve

BOUNDS = {"uniform": 0.92, "english": 0.85}


def commonest(model: lmsolve.Model, count: int) -> list[str]:
    ranked = map(
        model.vocabulary.word, np.argsort(-model.words.prior(), kind="stable")[: 3 * count]
    )
    return [word for word in ranked if word.isalpha() and 4 <= len(word) <= 15][:count]


def puzzles(words: list[str], filler: str, seeds: range) -> Iterator[lmsolve.Matches]:
    for seed in seeds:
        draw = random.Random(seed)
        while True:  # a word inside another could not be told from a fragment
            hidden = draw.sample(words, 12)
            if sum(a in b or a[::-1] in b for a in hidden for b in hidden) == len(hidden):
                break
        yield lmsolve.generate(hidden, 15, filler=filler, seed=seed)


def main(count: int, seed: int, common: int) -> bool:
    model, met = lmsolve.load(), True
    words = commonest(model, common)
    for filler, bound in BOUNDS.items():
        right = reported = planted = messages = 0
        start = time.process_time()
        for key in puzzles(words, filler, range(seed, seed + count)):
            found = lmsolve.discover(key.grid, model)
            right += len(set(found.matches) & set(key))
            reported, planted = reported + len(found.matches), planted + len(key)
            messages += bool(found.message)
        print(
            f"{filler:8} filler: precision {right / reported:.3f}, recall {right / planted:.3f}, "
            f"{messages} false messages, {(time.process_time() - start) / count:.2f} s a puzzle"
        )
        met &= min(right / reported, right / planted) >= bound
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--puzzles", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the first puzzle")
    parser.add_argument("--commonest", type=int, default=3000)
    args = parser.parse_args()
    sys.exit(not main(args.puzzles, args.seed, args.commonest))
