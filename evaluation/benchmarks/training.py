"""Training and scoring beside nltk.lm and KenLM, and how training grows with the corpus.

    pip install nltk kenlm
    python evaluation/benchmarks/training.py letters
    python evaluation/benchmarks/training.py scaling TEXT...

`letters` fits a letter 5-gram to 50,000 words, scores them, and has KenLM check our ARPA files.
`scaling` trains a word trigram on 1 and 10 million words of some running text (Unix only).
Times are CPU seconds. The exit status is 1 if a target is missed.
"""

import argparse
import math
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import lmsolve
from lmsolve import corpus, files, text

WORD_LIST = Path(__file__).parents[2] / "corpora/scowl/american-english.gz"
ORDER = 5
BITS = math.log2(10)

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


def train_once(path: Path) -> tuple[float, float, int]:
    """Seconds, peak GB and words. Imports and compiling stay out of the time."""
    import resource

    lmsolve.train(["warm up"])
    start = time.process_time()
    read = corpus.read(path, kind="text")
    lmsolve.train(read, word_order=3)
    spent = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return spent, peak / 1e9, int(read.weights @ np.diff(read.offsets))


def scaling(folder: Path, sources: Sequence[Path]) -> Targets:
    paragraphs = [
        paragraph
        for source in sources
        for path in corpus.paths(source)
        for paragraph in re.split(r"\n\s*\n", files.read_text(path))
    ]
    random.Random(0).shuffle(paragraphs)  # so that the small corpus is like the large one
    ends = np.cumsum([len(text.words(paragraph)) for paragraph in paragraphs])
    if ends[-1] < 10**7:
        sys.exit(f"the text has {ends[-1]:,} words, and 10,000,000 are needed")
    results = []
    for size in (10**6, 10**7):
        path = folder / "text.txt"
        # A little over, since sentences of numbers alone are dropped.
        path.write_text("\n\n".join(paragraphs[: np.searchsorted(ends, 1.01 * size)]), "utf-8")
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            results.append(fresh.submit(train_once, path).result())
        print("{2:,} words: {0:.1f} s".format(*results[-1]))
    (small, _, _), (large, peak, _) = results
    print(f"ten times the words take {large / small:.1f} times as long, and at most {peak:.2f} GB")
    return {
        "under a minute": large < 60,
        "under 2 GB": peak < 2,
        "at most 13 times as long": large <= 13 * small,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("letters")
    commands.add_parser("scaling").add_argument("text", nargs="+", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        targets = letters(folder) if args.command == "letters" else scaling(folder, args.text)
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    sys.exit(not all(targets.values()))


if __name__ == "__main__":
    main()
