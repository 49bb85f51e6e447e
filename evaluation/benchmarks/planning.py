"""What a wider search buys: the words of a known list that the planner loses with six lives.

    python evaluation/benchmarks/planning.py [LONGEST]

Full width is tried on words of up to LONGEST letters, 5 unless given: those of 6 to 8 are slow.
"""

import gzip
import re
import sys
import time
from collections import Counter
from pathlib import Path

import lmsolve

SCOWL = Path(__file__).parents[2] / "corpora/scowl/american-english.gz"
LIVES = 6


def main(longest: int = 5) -> None:
    listed = gzip.decompress(SCOWL.read_bytes()).decode().split()
    words = [word for word in listed if re.fullmatch("[a-z]+", word)]
    model, counts = lmsolve.train(words, novelty=0.0), sorted(Counter(map(len, words)).items())
    lmsolve.PlanningGuesser(model).guess(lmsolve.Board("_", lives=1))  # compiles the search
    print(f"{len(words):,} words\nwidth  seconds   lost  by length, from 1")
    for width in (1, 2, 3, 4, None):
        planner, start = lmsolve.PlanningGuesser(model, width=width), time.process_time()
        lost = [
            round(count * (1 - planner.win_rate(lmsolve.Board("_" * length, lives=LIVES))))
            for length, count in counts
            if width or length <= longest
        ]
        seconds = time.process_time() - start
        print(f"{width or 'full':>5}  {seconds:7.1f}  {sum(lost):5} ", *filter(None, lost))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
