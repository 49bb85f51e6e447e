"""Training and scoring beside nltk.lm and KenLM, and how training grows with the corpus.

    pip install nltk kenlm
    python evaluation/benchmarks/training.py letters
    python evaluation/benchmarks/training.py words TEXT... [--lmplz PROGRAM]
    python evaluation/benchmarks/training.py scaling TEXT...

`letters` fits a letter 5-gram to 50,000 words, scores them, and has KenLM check our ARPA files.
Its times are CPU seconds. `words` runs `lmsolve train` and KenLM's `lmplz -o 3` on the sentences of
some running text, which should have about ten million words. `scaling` trains on those and on
eleven times as many. These two need Unix and time whole commands, so leave the machine idle.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np

import lmsolve
from lmsolve import corpus, files

WORD_LIST = Path(__file__).parents[2] / "corpora/scowl/american-english.gz"
ORDER = 5
BITS = math.log2(10)
LMSOLVE = [sys.executable, "-m", "lmsolve"]
COPIES = 11
FIXED_WORDS, BAND = 100, 50  # see `write_sentences`

Targets = dict[str, bool]


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def letters(folder: Path) -> Targets:
    import kenlm
    from nltk.lm import WittenBellInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    draw = random.Random(0)
    words = draw.sample(re.findall("^[a-z]+$", files.read_text(WORD_LIST), re.M), 60_000)
    words, unseen = words[:50_000], words[50_000:]

    # All of `train` but deriving, which nltk lacks. nltk only counts, whichever its estimator.
    fit = seconds(lambda: lmsolve.train(words, letter_order=ORDER, derive=False))
    peer = WittenBellInterpolated(ORDER)
    peer_fit = seconds(lambda: peer.fit(*padded_everygram_pipeline(ORDER, words)), 1)
    print(f"fit: lmsolve {fit:.3f} s, nltk.lm {peer_fit:.1f} s, {peer_fit / fit:.0f} times as long")

    model = lmsolve.train(words, letter_order=ORDER, derive=False)
    lmsolve.export_arpa(model, folder / "letters.arpa", "letters")
    quiet = kenlm.Config()
    quiet.show_progress = False
    score = kenlm.Model(str(folder / "letters.arpa"), quiet).score
    spaced = [" ".join(word) for word in words]  # not timed, in KenLM's favour
    ours = seconds(lambda: model.letters.scores(words)) / len(words)
    theirs = seconds(lambda: list(map(score, spaced))) / len(words)
    print(f"score a word: lmsolve {1e6 * ours:.2f} µs, kenlm {1e6 * theirs:.2f} µs")

    asked = [*words, *unseen, "naïve"]
    gaps = [gap(model.letters.scores(asked), [score(" ".join(word)) for word in asked])]
    zipf = 1 / np.arange(1, 2001)
    phrases = [
        " ".join(draw.choices(words[:2000], zipf, k=draw.randint(1, 8))) for _ in range(22_000)
    ]
    for order in (1, 2, 3):
        model = lmsolve.train(phrases[:20_000], word_order=order, novelty=0)
        lmsolve.export_arpa(model, folder / "words.arpa")
        score = kenlm.Model(str(folder / "words.arpa"), quiet).score
        asked = [p for p, listed in zip(phrases, model.listed(phrases), strict=True) if listed]
        gaps.append(gap(model.scores(asked), list(map(score, asked))))
    print(f"worst gap from kenlm in log10: letters {gaps[0]:.1e}, words {max(gaps[1:]):.1e}")
    return {
        "fits 50 times faster than nltk.lm": peer_fit >= 50 * fit,
        "scores faster than kenlm": ours < theirs,
        "agrees with kenlm within 1e-4": max(gaps) < 1e-4,
    }


def gap(log2: np.ndarray, log10: Sequence[float]) -> float:
    return float(np.abs(log2 / BITS - log10).max())


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return "{:.1f} s ({:.1f} s of CPU), {:,.0f} MB".format(*self)


def cost(command: Sequence[object], output: Path) -> Cost:
    start = time.perf_counter()
    with output.open("wb") as file:
        child = subprocess.Popen(list(map(str, command)), stdout=file, stderr=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes)


def write_sentences(sources: Sequence[Path], path: Path, copies: int) -> int:
    """Write the texts' sentences, one to a line and without numbers, and say how many words.

    Plain copies would add no n-grams. So in each further copy all but the commonest words trade
    places within bands of like frequency, which keeps the statistics and makes the n-grams new.
    """
    read, draw = corpus.read(*sources, kind="text"), np.random.default_rng(0)
    repeats = read.weights.astype(int)
    worded = read.tokens >= 0
    tokens, offsets = read.tokens[worded], np.append(0, np.cumsum(worded))[read.offsets].tolist()
    ranked = np.argsort(-np.bincount(tokens), kind="stable")
    words = np.array(read.words, object)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(copies):
            spelled = words[tokens].tolist()
            for i in draw.permutation(np.repeat(np.arange(len(repeats)), repeats)).tolist():
                file.write(" ".join(spelled[offsets[i] : offsets[i + 1]]) + "\n")
            for start in range(FIXED_WORDS, len(ranked), BAND):
                band = ranked[start : start + BAND]
                words[band] = words[draw.permutation(band)]
    return copies * int(repeats @ np.diff(offsets))


def sentences(sources: Sequence[Path], path: Path, copies: int = 1) -> Path:
    # In another process, since a child's peak memory is never less than its parent's.
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        print(f"{fresh.submit(write_sentences, sources, path, copies).result():,} words")
    return path


def train(text: Path) -> tuple[Cost, list[int]]:
    """What training costs, and how many n-grams of each order it finds."""
    info = text.with_suffix(".json")
    spent = cost([*LMSOLVE, "train", text, "-o", text.with_suffix(".npz"), "--json"], info)
    return spent, json.loads(info.read_bytes())["components"][0]["ngrams"]


def beside_lmplz(folder: Path, sources: Sequence[Path], lmplz: str, rounds: int) -> Targets:
    text, arpa = sentences(sources, folder / "text.txt"), folder / "text.arpa"
    # By default lmplz takes most of the machine's memory, and is slower for it.
    peer = [lmplz, "-o", 3, "-S", "1G", "-T", folder, "--text", text]
    runs = [(train(text), cost(peer, arpa)) for _ in range(rounds)]  # the first may compile
    (ours, ngrams), theirs = map(min, zip(*runs, strict=True))
    with arpa.open() as file:
        sizes = list(map(int, re.findall(r"ngram \d=(\d+)", file.read(100))))
    slower, larger = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    print(f"lmsolve: {ours}, n-grams {ngrams}\nlmplz: {theirs}, n-grams {sizes}")
    print(f"lmsolve takes {slower:.2f} times as long, and {larger:.2f} times the memory")
    return {
        "at most 1.5 times the time of lmplz": slower <= 1.5,
        "at most 1.7 times its memory": larger <= 1.7,
        "the same numbers of n-grams, within 0.1%": np.allclose(ngrams, sizes, rtol=1e-3),
    }


def scaling(folder: Path, sources: Sequence[Path]) -> Targets:
    text = sentences(sources, folder / "small.txt")
    small, ngrams = min(train(text), train(text))  # the first may compile
    print(f"{small}, n-grams {ngrams}")
    large, ngrams = train(sentences(sources, folder / "large.txt", COPIES))
    print(f"{large}, n-grams {ngrams}")
    print(f"{COPIES} times the words take {large.seconds / small.seconds:.1f} times as long")
    model, game = folder / "large.npz", folder / "game.txt"
    played = cost([*LMSOLVE, "play", "a blessing in disguise", "-m", model], game)
    print(f"a file of {model.stat().st_size / 2**20:,.0f} MB loads and plays a phrase in {played}")
    return {
        "under 8 GB": large.megabytes < 8e9 / 2**20,
        "at most 13 times as long": large.seconds <= 13 * small.seconds,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("letters")
    beside = commands.add_parser("words")
    beside.add_argument("text", nargs="+", type=Path)
    beside.add_argument("--lmplz", default="lmplz", metavar="PROGRAM")
    beside.add_argument("--rounds", type=int, default=3, help="of which the quickest counts")
    commands.add_parser("scaling").add_argument("text", nargs="+", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if args.command == "words":
            targets = beside_lmplz(folder, args.text, args.lmplz, args.rounds)
        else:
            targets = letters(folder) if args.command == "letters" else scaling(folder, args.text)
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    sys.exit(not all(targets.values()))


if __name__ == "__main__":
    main()
