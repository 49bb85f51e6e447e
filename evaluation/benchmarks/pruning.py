"""What pruning costs: the guesser's probabilities against those of a far wider posterior.

python evaluation/benchmarks/pruning.py
"""

import gzip
import random
from pathlib import Path

import numpy as np

import lmsolve
from lmsolve.guessers.entropy import LETTER_WIDTH
from lmsolve.inference.posterior import WIDTH

CORPORA = Path(__file__).parents[2] / "corpora"
WIDE = 100_000
GAMES = 100


def report(name, model, secrets):
    guesser = lmsolve.EntropyGuesser(model)
    hits, answers = {LETTER_WIDTH: [], WIDTH: []}, []
    for secret in secrets:
        for move in lmsolve.play(secret, guesser, lives=None).moves:
            wide = lmsolve.Posterior(model, move.board, WIDE)
            for width, errors in hits.items():
                hit, _ = lmsolve.Posterior(model, move.board, width).worth()
                errors.append(abs(hit - wide.worth()[0]).max())
            (found,), (best,) = guesser.answers(move.board, 1), wide.answers(1)
            answers.append(abs(found.probability - best.probability))
    rows = {f"hits, width {width}": errors for width, errors in hits.items()}
    for what, errors in (rows | {f"top answer, width {WIDTH}": answers}).items():
        figures = np.median(errors), np.mean(errors), np.quantile(errors, 0.99), max(errors)
        print(f"| {name} | {what} | {len(errors)} |", " | ".join(f"{f:.4f}" for f in figures), "|")


def main():
    draw = random.Random(0)
    print("| games | error of | boards | median | mean | 99th percentile | worst |")
    phrases = (CORPORA / "phrases.txt").read_text("utf-8").splitlines()
    report("phrases", lmsolve.load(), draw.sample(phrases, GAMES))
    words = gzip.decompress((CORPORA / "scowl/american-english-huge.gz").read_bytes()).decode()
    words = [word for word in words.split() if word.isascii() and word.isalpha() and word.islower()]
    draw.shuffle(words)
    report("unseen words", lmsolve.train(words[::2], novelty=1), words[1::2][:GAMES])


if __name__ == "__main__":
    main()
