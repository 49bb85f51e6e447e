import random
import sys

import pytest

import lmsolve

OWN_GUESSERS = '''
import os
from pathlib import Path

HERE = Path(__file__).parent

class Plain:
    """Goes through `order`, and notes each game that it starts."""

    def __init__(self, order="abcdef"):
        self.order = order

    def guess(self, board):
        if not board.called:
            with open(HERE / "started", "a") as log:
                log.write(".")
        return board.uncalled(self.order)[0]

class Mortal(Plain):
    def guess(self, board):
        if (HERE / "doom").exists() and (HERE / "started").stat().st_size > 25:
            os._exit(9)
        return super().guess(board)

class Faulty(Plain):
    def guess(self, board):
        if len(board.pattern) == 3 and board.called and not (HERE / "mended").exists():
            raise KeyError("<b>three</b>")
        if len(board.pattern) == 4 and not (HERE / "mended").exists():
            return "a"
        return super().guess(board)

class Pupil(Plain):
    def __init__(self, training, words, model, seed):
        (HERE / "taught").write_text(repr((training, list(words), model.novelty, seed)))
        self.order = "abcdef"

class Unloadable(Plain):
    def __reduce__(self):
        return broken, ()

def unpicklable():
    import threading
    guesser = Plain()
    guesser.lock = threading.Lock()
    return guesser

def broken():
    raise RuntimeError("no weights")
'''


@pytest.fixture
def words(tmp_path, monkeypatch):
    """Sixty words of a small language in words.txt, and own.py, in the working folder."""
    draw, words = random.Random(0), set()
    while len(words) < 60:
        words.add("".join(draw.choices("abcdef", k=draw.randint(3, 6))))
    (tmp_path / "words.txt").write_text("\n".join(sorted(words)))
    (tmp_path / "own.py").write_text(OWN_GUESSERS)
    (tmp_path / "started").touch()
    monkeypatch.chdir(tmp_path)
    yield sorted(words)
    sys.modules.pop("own", None)


@pytest.fixture
def sweep(words):
    """Run these guessers on the known list, with three lives and any changes."""

    def run(guessers, changes=None, **options):
        table = {
            "secrets": {"file": "words.txt", "split": "known"},
            "rules": {"lives": 3},
            "model": {"letter_order": 2},
            "guessers": guessers,
        }
        return lmsolve.evaluate(table, changes, **{"workers": 1} | options)

    return run
