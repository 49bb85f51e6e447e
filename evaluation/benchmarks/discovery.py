"""Precision and recall of `lmsolve.discover`, which is given a grid and nothing else.

    python evaluation/benchmarks/discovery.py [--scale X] [--seed N]

Each puzzle hides words drawn evenly from the English model's commonest words of 4 to 15 letters. A
find counts if both its word and its cells are right. The method was tuned on seeds from 1000 up.
The exit status is 1 if a figure falls short.
"""

import argparse
import random
import sys
import time
from typing import NamedTuple

import numpy as np

import lmsolve


class Setting(NamedTuple):
    side: int
    words: int
    filler: str
    commonest: int  # the words are drawn from so many
    puzzles: int
    precision: float = 0.75  # the least that passes
    recall: float = 0.75
    paths: str = "all"  # of the planted words; the solver is not told


SETTINGS = [
    Setting(15, 4, "english", 3000, 400),
    Setting(15, 12, "english", 3000, 200, 0.867, 0.875),
    Setting(15, 24, "english", 3000, 60),
    Setting(25, 15, "english", 3000, 80),
    Setting(25, 50, "english", 3000, 30),
    Setting(15, 12, "uniform", 3000, 200, 0.921, 0.923),
    Setting(15, 12, "english", 20_000, 100, 0.896, 0.828),
    Setting(15, 12, "uniform", 20_000, 100, 0.911, 0.872),
    Setting(15, 12, "english", 20_000, 60, paths="E,S"),
]


def commonest(model: lmsolve.Model, count: int) -> list[str]:
    ranked = map(
        model.vocabulary.word, np.argsort(-model.words.prior(), kind="stable")[: 3 * count]
    )
    return [word for word in ranked if word.isalpha() and 4 <= len(word) <= 15][:count]


def puzzle(words: list[str], setting: Setting, seed: int) -> lmsolve.Matches:
    draw = random.Random(seed)
    while True:  # a word inside another could not be told from a fragment
        hidden = draw.sample(words, setting.words)
        if sum(a in b or a[::-1] in b for a in hidden for b in hidden) == len(hidden):
            side, filler, paths = setting.side, setting.filler, setting.paths
            return lmsolve.generate(hidden, side, filler=filler, paths=paths, seed=seed)


def measure(model: lmsolve.Model, setting: Setting, seeds: range) -> bool:
    words = commonest(model, setting.commonest)
    right = reported = messages = 0
    start = time.process_time()
    for seed in seeds:
        key = puzzle(words, setting, seed)
        found = lmsolve.discover(key.grid, model)
        right += len(set(found.matches) & set(key))
        reported, messages = reported + len(found.matches), messages + bool(found.message)
    precision, recall = right / max(reported, 1), right / (setting.words * len(seeds))
    print(
        f"{setting.side}x{setting.side}, {setting.words:2} of {setting.commonest:6,} words, "
        f"paths {setting.paths}, {setting.filler} filler, {len(seeds):3} puzzles: "
        f"precision {precision:.3f}, recall {recall:.3f}, {messages} false messages, "
        f"{(time.process_time() - start) / len(seeds):.2f} s a puzzle",
        flush=True,
    )
    return precision >= setting.precision and recall >= setting.recall


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the number of puzzles")
    parser.add_argument("--seed", type=int, default=0, help="of the first puzzle")
    args, english = parser.parse_args(), lmsolve.load()
    met = [
        measure(english, s, range(args.seed, args.seed + max(1, round(args.scale * s.puzzles))))
        for s in SETTINGS
    ]
    sys.exit(not all(met))
