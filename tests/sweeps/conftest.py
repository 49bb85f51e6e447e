import random
import sys
from pathlib import Path

import pytest

import lmsolve
from lmsolve.sweeps.play import analysis
from lmsolve.sweeps.report import page as report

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

def broken():
    raise RuntimeError("no weights")

def fatal():
    os._exit(0)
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
def no_plots(request, monkeypatch):
    """Plots and worst games take most of a small sweep's time, so only some tests have them."""
    if request.path.name not in ("test_report.py", "test_shipped.py"):
        monkeypatch.setattr(report, "drawn", lambda *_: {})
        monkeypatch.setattr(analysis, "WORST", 0)


@pytest.fixture
def sweep(words, no_plots):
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


@pytest.fixture
def started(words):
    """Says how many games own.py has begun since it was last asked."""

    def count():
        found = len(Path("started").read_text())
        Path("started").write_text("")
        return found

    return count


@pytest.fixture(scope="session")
def untimed():
    times = dict.fromkeys(("cpu_ms", "wall_ms", "slowest_ms"))
    return lambda results: [game | times for game in results.games()]


@pytest.fixture(scope="session")
def cluster():
    """A real dask cluster: one worker process with four threads."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1,
        threads_per_worker=4,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster
