"""How long each form of corpus takes to read, at two sizes.

    python evaluation/benchmarks/reading.py [FORM...]

The corpora are drawn from SCOWL. Times are the least CPU seconds of three reads in a fresh process
(Unix only). The exit status is 1 if a form takes over 15 times as long at ten times the size.
"""

import argparse
import gzip
import json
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


# A name with a suffix is a file of these lines.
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


def measure(path: Path) -> list[float]:
    printed = subprocess.check_output([sys.executable, __file__, "--read", str(path)])
    return list(map(float, printed.split()))


def compare(name: str, folder: Path) -> bool:
    """Print a form's row of the table, and say whether it meets the target."""
    (small, _), (large, peak) = (measure(folder / size / name) for size in ("small", "large"))
    print(f"| {name} | {large:.2f} | {large / small:.1f} | {peak:.0f} |", flush=True)
    return large <= MOST_GROWTH * small


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("forms", nargs="*", metavar="FORM", help=", ".join(FORMS))
    parser.add_argument("--read", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.read:
        return read(args.read)
    print("| corpus | seconds | growth | peak MB |\n|---|--:|--:|--:|")
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for name in args.forms or FORMS:
            for part, size in ("small", SIZE // 10), ("large", SIZE):
                save(Path(folder, part, name), FORMS[name](Draw(size)))
            met.append(compare(name, Path(folder)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
