"""Word search in eight directions: `lmsolve.search` beside ahocorasick-rs and `str.find`.

    pip install ahocorasick-rs
    python evaluation/benchmarks/search.py [--shortest LETTERS]

Each side starts from the same Python strings and finds every occurrence. Times are CPU time, the
best of five. Only the peer's search is timed, not the turning of its offsets into cells, and it is
credited with the fastest of its configurations. The exit status is 1 if a bound is missed.
"""

import argparse
import gc
import gzip
import random
import re
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation

import lmsolve

SCOWL = Path(__file__).parents[2] / "corpora/scowl/american-english-huge.gz"
FIND_WORDS = 50  # `str.find` takes the same time for each word, so a sample of them is timed

T = TypeVar("T")
Hits = list[list[tuple[int, int, int]]]  # for each text: pattern, start, end


def timed(run: Callable[[], T], repeats: int = 5) -> tuple[T, float]:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = run()
        times.append(time.process_time() - start)
    return result, 1000 * min(times)


def puzzle(side: int, count: int, shortest: int) -> tuple[list[str], list[str]]:
    """A generated grid that hides 2,000 long words of the list. Others occur by chance."""
    listed = re.findall(
        rf"(?m)^[a-z]{{{shortest},}}$", gzip.decompress(SCOWL.read_bytes()).decode()
    )
    words = random.Random(0).sample(listed, count)
    planted = [word for word in words if len(word) in (9, 10) and word[-1] != "s"][:2000]
    return list(lmsolve.generate(planted, side).grid), words


def lines(cells: np.ndarray, gap: int) -> list[np.ndarray]:
    """The cells read east, south, south-east and south-west, with `gap` between the lines."""
    width = cells.shape[1]
    flat = np.pad(cells, ((0, 3), (0, 1)), constant_values=gap).ravel()
    strides = (1, width + 1, width + 2, width)
    return [flat[: len(flat) // s * s].reshape(-1, s).T.ravel() for s in strides]


def texts(rows: list[str]) -> list[bytes]:
    cells = np.frombuffer("".join(rows).lower().encode(), np.uint8).reshape(len(rows), -1)
    return [line.tobytes() for line in lines(cells, gap=0)]


def aho_corasick(rows: list[str], words: list[str], kind: Implementation, passes: int) -> Hits:
    """Eight passes with the words, or four with the words and their reversals."""
    patterns, haystacks = [word.encode() for word in words], texts(rows)
    if passes == 4:
        patterns += [pattern[::-1] for pattern in patterns]
    else:
        haystacks += [text[::-1] for text in haystacks]
    automaton = BytesAhoCorasick(patterns, implementation=kind)
    return [automaton.find_matches_as_indexes(text, overlapping=True) for text in haystacks]


def str_find(rows: list[str], words: list[str]) -> Hits:
    hits: Hits = []
    for text in map(bytes.decode, texts(rows)):
        hits.append([])
        for i, pattern in enumerate(words + [word[::-1] for word in words]):
            start = -1
            while (start := text.find(pattern, start + 1)) >= 0:
                hits[-1].append((i, start, start + len(pattern)))
    return hits


def ends(hits: Hits, words: list[str], side: int) -> set[tuple[str, int, int]]:
    """Each hit as its word and the numbers of its two end cells, the lower first."""
    numbers = lines(np.arange(side * side).reshape(side, side), gap=-1)
    numbers += [line[::-1] for line in numbers]
    return {
        (words[pattern % len(words)], *sorted((int(line[start]), int(line[end - 1]))))
        for found, line in zip(hits, numbers, strict=False)
        for pattern, start, end in found
    }


def compare(side: int, count: int, shortest: int) -> bool:
    rows, words = puzzle(side, count, shortest)
    matches, our_ms = timed(partial(lmsolve.search, rows, words))
    ours = {
        (match.word, *sorted(r * side + c for r, c in (match.cells[0], match.cells[-1])))
        for match in matches
    }
    equal = len(ours) == len(matches)
    print(f"{side}x{side}, {count:,} words, {len(matches):,} matches")
    print(f"  lmsolve                                  {our_ms:9.0f} ms")
    ratios = []
    for kind, passes in product(("DFA", "ContiguousNFA"), (4, 8)):
        hits, ms = timed(partial(aho_corasick, rows, words, getattr(Implementation, kind), passes))
        equal &= ends(hits, words, side) == ours
        ratios.append(ms / our_ms)
        print(f"  ahocorasick-rs, {kind:13}, {passes} passes  {ms:9.0f} ms {ratios[-1]:7.1f} times")
    sample = words[:FIND_WORDS]
    hits, ms = timed(partial(str_find, rows, sample), repeats=1)
    equal &= ends(hits, sample, side) == {match for match in ours if match[0] in sample}
    ms *= count / FIND_WORDS
    print(f"  str.find, scaled from {FIND_WORDS} words {ms:19.0f} ms {ms / our_ms:7.0f} times")
    print(f"  equal matches: {equal}")
    return equal and min(ratios) >= 2


def scale(shortest: int) -> bool:
    small, words = puzzle(1000, 10_000, shortest)
    _, small_ms = timed(partial(lmsolve.search, small, words))
    _, large_ms = timed(partial(lmsolve.search, [row * 2 for row in small * 5], words))
    print(f"10 times the cells of 1000x1000: {large_ms / small_ms:.1f} times as long")
    tracemalloc.start()  # counts the rows and every array, on any system
    rows = [row * 10 for row in small * 10]
    matches, ms = timed(partial(lmsolve.search, rows, words), repeats=1)
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    print(f"10000x10000: {len(matches):,} matches in {ms / 1000:.1f} s, {peak:.2f} GB at the peak")
    return large_ms <= 12 * small_ms and peak <= 2


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shortest", type=int, default=3, help="letters in the shortest word")
    gc.disable()  # it would charge the peer, which returns tuples, for this script's objects
    least = parser.parse_args().shortest
    sys.exit(not all([compare(2000, 10_000, least), compare(1000, 100_000, least), scale(least)]))
