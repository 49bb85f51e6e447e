"""How well and how fast damaged texts are restored, beside the wordsegment package.

pip install wordsegment
python evaluation/benchmarks/fragments.py [PHRASES]
"""

import random
import re
import sys
import time
from pathlib import Path

import wordsegment

import lmsolve
from lmsolve import Fragment, Posterior

PHRASES = Path(__file__).parents[2] / "corpora/phrases.txt"
KEYS = {
    letter: f"[{key}]"
    for key in ["abc", "def", "ghi", "jkl", "mno", "pqrs", "tuv", "wxyz"]
    for letter in key
}


def gap(text, draw):
    start = draw.randrange(max(len(text) - 4, 1))
    return Fragment(f"{text[:start]}.+{text[start + 4 :]}")


DAMAGE = {
    "no spaces": lambda text, draw: Fragment.joined(text.replace(" ", "")),
    "no spaces or vowels": lambda text, draw: Fragment.joined(
        re.sub("[aeiou ]", "", text), "aeiou"
    ),
    "no spaces, and 30% of letters lost": lambda text, draw: Fragment.joined(
        "".join("_" if draw.random() < 0.3 else c for c in text.replace(" ", ""))
    ),
    "typed on a keypad": lambda text, draw: Fragment("".join(KEYS.get(c, c) for c in text)),
    "a gap of unknown length": gap,
}


def timed(work, items):
    """The results, and the CPU ms for each. The first is done twice, to load its kernels."""
    work(items[0])
    start = time.process_time()
    results = [work(item) for item in items]
    return results, 1000 * (time.process_time() - start) / len(items)


def restoring(model, texts):
    wordsegment.load()
    parted, peer = timed(lambda text: " ".join(wordsegment.segment(text.replace(" ", ""))), texts)
    print("| what is left | right | ms | times wordsegment's |\n|---|--:|--:|--:|")
    right = sum(map(str.__eq__, parted, texts)) / len(texts)
    print(f"| no spaces, by wordsegment | {right:.1%} | {peer:.1f} | 1 |")
    for name, damage in DAMAGE.items():

        def restore(text, damage=damage):
            return Posterior(model, damage(text, random.Random(text))).answers(10)[0].text

        found, ms = timed(restore, texts)
        right = sum(map(str.__eq__, found, texts)) / len(texts)
        print(f"| {name} | {right:.1%} | {ms:.1f} | {ms / peer:.1f} |", flush=True)


def growth(model, texts):
    letters = "".join(texts).replace(" ", "") * 2
    for length in 100, 1000:
        runs = [letters[start : start + length] for start in range(0, 1000, 200)]
        _, ms = timed(lambda run: Posterior(model, Fragment.joined(run)).answers(10), runs)
        print(f"{length} joined letters: {ms:.0f} ms")


def boards(model, texts):
    """Why boards have a path of their own: the same evidence, as a board and as a fragment."""
    guesser = lmsolve.EntropyGuesser(model)
    seen = [move.board for text in texts[:40] for move in lmsolve.play(text, guesser).moves]
    patterns = [b.pattern.replace("_", f"[{''.join(b.uncalled(model.alphabet))}]") for b in seen]
    fresh = lmsolve.load()  # which remembers no slot
    _, ours = timed(lambda board: Posterior(fresh, board).blanks(), seen)
    _, general = timed(lambda pattern: Posterior(fresh, Fragment(pattern)).squares(), patterns)
    print(f"each square of a game's board: {ours:.1f} ms, or {general:.1f} ms as a fragment")


if __name__ == "__main__":
    lines = (
        Path(sys.argv[1] if len(sys.argv) > 1 else PHRASES).read_text("utf-8").lower().split("\n")
    )
    plain = [line for line in lines if re.fullmatch("[a-z]+( [a-z]+)*", line)][:200]
    for measure in restoring, growth, boards:
        measure(lmsolve.load(), plain)
