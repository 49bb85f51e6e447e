"""How long each form of corpus takes to read, at two sizes and beside an earlier version.

    python evaluation/benchmarks/reading.py [--against CHECKOUT] [FORM...]

The corpora are drawn from SCOWL. Times are the least CPU seconds of several reads, taken in turn
by fresh processes (Unix only). The exit status is 1 if a form is slower than in the checkout, or
takes over 15 times as long at ten times the size.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

ROOT = Path(__file__).parents[2]
SIZE = 300_000  # entries in the larger corpus
ROUNDS = 3
MOST_GROWTH = 15  # sorting and the processor's caches take it above 10


class Draw:
    """Words that never repeat, and tokens and phrases whose words follow Zipf's law."""

    def __init__(self, size: int) -> None:
        listed = gzip.decompress((ROOT / "corpora/scowl/american-english-huge.gz").read_bytes())
        self.size, self.random = size, Random(0)
        self.words = self.random.sample(listed.decode().split(), size)
        self.counts = {word: 1 + 10**7 // rank for rank, word in enumerate(self.words, 1)}

    def tokens(self, size: int) -> list[str]:
        shares = list(accumulate(1 / rank for rank in range(1, 20_001)))
        return self.random.choices(self.words[:20_000], cum_weights=shares, k=size)

    def phrases(self, length: int = 3) -> list[str]:
        tokens = self.tokens(3 * self.size)
        return [" ".join(tokens[i : i + length]) for i in range(0, len(tokens), length)]

    def paragraphs(self) -> list[str]:
        clauses = self.phrases(7)
        sentences = [
            f"{a.capitalize()}, {b}." for a, b in zip(clauses[::2], clauses[1::2], strict=False)
        ]
        joined = (" ".join(sentences[i : i + 5]) for i in range(0, len(sentences), 5))
        return [textwrap.fill(paragraph) + "\n" for paragraph in joined]

    def subtitles(self) -> list[str]:
        times = "00:00:01,000 --> 00:00:02,000"
        return [f"{i}\n{times}\n<i>{said}.</i>\n" for i, said in enumerate(self.phrases(9), 1)]


# A name with a suffix is a file of these lines. Version 0.1.0 misreads those of `NEW`.
FORMS: dict[str, Callable[[Draw], Any]] = {
    "words.txt": lambda draw: sorted(draw.words),
    "tokens.txt": lambda draw: draw.tokens(6 * draw.size),
    "phrases.txt": lambda draw: draw.phrases(),
    "book.txt": lambda draw: draw.paragraphs(),
    "counts.tsv": lambda draw: [f"{word}\t{n}" for word, n in draw.counts.items()],
    "counts.txt": lambda draw: [f"{word} {n}" for word, n in draw.counts.items()],
    "puzzles.csv": lambda draw: (
        ["puzzle,category,round"]
        + [f"{phrase},{draw.words[i % 30]},R{i % 4}" for i, phrase in enumerate(draw.phrases())]
    ),
    "folder": lambda draw: draw.paragraphs()[: draw.size // 100],  # of files with five each
    "list": lambda draw: draw.words,
    "dict": lambda draw: draw.counts,
}
NEW: dict[str, Callable[[Draw], Any]] = {
    "counts.json": lambda draw: [json.dumps(draw.counts)],
    "records.jsonl": lambda draw: [json.dumps({"text": each}) for each in draw.phrases()],
    "hunspell.dic": lambda draw: [str(draw.size), *(f"{word}/SM" for word in draw.words)],
    "subtitles.srt": lambda draw: draw.subtitles(),
}


def save(path: Path, contents: Any) -> None:
    if path.name == "folder":
        for start in range(0, len(contents), 5):
            save(path / f"{start}.txt", contents[start : start + 5])
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(contents) if path.suffix else json.dumps(contents), "utf-8")


def read(path: Path) -> None:
    """Print the seconds and peak megabytes of reading, once the imports are done."""
    from lmsolve import corpus

    source = json.loads(path.read_bytes()) if path.name in ("list", "dict") else path
    times = []
    for _ in range(3):
        start = time.process_time()
        corpus.read(source)
        times.append(time.process_time() - start)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    print(min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)


def measure(path: Path, checkout: Path) -> tuple[float, ...]:
    command = [sys.executable, __file__, "--read", str(path)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)})
    return tuple(map(float, printed.split()))


def compare(name: str, folder: Path, against: Path | None) -> bool:
    """Print a form's row of the table, and say whether it meets the targets."""
    runs = [(folder / "small" / name, ROOT), (folder / "large" / name, ROOT)]
    runs += [(folder / "large" / name, against)] if against and name in FORMS else []
    rounds = [[measure(*run) for run in runs] for _ in range(ROUNDS)]
    (small, _), (large, peak), *earlier = map(min, zip(*rounds, strict=True))
    ratios = [f"{large / seconds:.2f} | {peak / megabytes:.2f}" for seconds, megabytes in earlier]
    print(
        f"| {name} | {large:.2f} | {large / small:.1f} | {''.join(ratios) or ' | '} |", flush=True
    )
    return large <= MOST_GROWTH * small and all(large <= seconds for seconds, _ in earlier)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("forms", nargs="*", metavar="FORM", help=", ".join(FORMS | NEW))
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.read:
        return read(args.read)
    print(
        "| corpus | seconds | times a tenth of it | time against earlier | memory against earlier |"
    )
    print("|---|--:|--:|--:|--:|")
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for name in args.forms or FORMS | NEW:
            for part, size in ("small", SIZE // 10), ("large", SIZE):
                save(Path(folder, part, name), (FORMS | NEW)[name](Draw(size)))
            met.append(compare(name, Path(folder), args.against))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
