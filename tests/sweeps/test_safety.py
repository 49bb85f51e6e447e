"""No game and no file is lost: to another sweep, a fork, a Ctrl-C or an export."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import lmsolve
from lmsolve import InputError

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")
STORED = Path(__file__).with_name("format-1")
FORKS = """
import multiprocessing, os
from own import Plain

class Careless(Plain):
    def guess(self, board):
        if not board.called and os.fork():
            os.wait()
        return super().guess(board)

def read():
    return open("words.txt").read(1)

class Helped(Plain):
    def __init__(self):
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.order = pool.apply(read) + "abcdef"
"""


def test_a_second_sweep_leaves_a_running_ones_folder_alone(sweep):
    begun, released = threading.Event(), threading.Event()

    class Patient:
        def guess(self, board):
            begun.set()
            released.wait(60)
            return board.uncalled("abcdef")[0]

    with ThreadPoolExecutor() as notebook:
        first = notebook.submit(sweep, {"patient": Patient()})
        try:
            assert begun.wait(60)
            with pytest.raises(InputError, match="another sweep is running"):
                sweep({"frequency": {}})
        finally:
            released.set()
    assert len(list(first.result().games())) == 60
    assert sweep({"frequency": {}})["frequency"].games == 60


@posix
def test_a_guesser_that_forks_plays_each_game_once(sweep):
    Path("forks.py").write_text(FORKS)
    guessers = {"plain": "own:Plain", "careless": "forks:Careless", "helped": "forks:Helped"}
    games = list(sweep(guessers, {"secrets.games": 20}).games())
    played = [[(g["secret"], g["moves"]) for g in games if g["player"] == p] for p in guessers]
    assert len(played[0]) == 20 and played[0] == played[1] == played[2]


def test_a_sweep_never_reports_fewer_games_than_it_was_asked_for(sweep, monkeypatch):
    from lmsolve.sweeps.store.database import Store

    add = Store.add
    monkeypatch.setattr(Store, "add", lambda s, k, all: add(s, k, [g for g in all if g["number"]]))
    with pytest.raises(InputError, match="frequency: 1 of 60 games never came back"):
        sweep({"frequency": {}})


@posix
def test_on_windows_a_worker_has_its_own_group_and_ends_with_its_children(monkeypatch):
    """Windows ignores `start_new_session`, and has no `killpg`."""
    from lmsolve.sweeps.play.workers import jobs, pools, worker

    flags, commands, popen = [], [], subprocess.Popen

    def start(command, creationflags=0, **options):
        flags.append(creationflags)
        return popen(command, **options)

    def taskkill(command, **_):
        commands.append(command)
        os.kill(int(command[-1]), signal.SIGKILL)

    def hang(_, tell):
        tell("note", os.getpid())
        signal.pause()

    monkeypatch.setattr(worker, "sys", type(sys)("sys"))
    worker.sys.platform, worker.sys.executable = "win32", sys.executable
    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(subprocess, "run", taskkill)
    with pools.Pool(1) as pool:
        (pid,) = pool.run(jobs.Job(hang, timeout=0.1)).notes
    assert flags == [0x200]  # CREATE_NEW_PROCESS_GROUP
    assert commands == [["taskkill", "/F", "/T", "/PID", str(pid)]]


@pytest.mark.parametrize("form", ["latex", "markdown", "csv"])
def test_an_export_replaces_only_a_table_like_itself(tmp_path, form):
    results, path = lmsolve.Results.load(STORED), tmp_path / "paper"
    export = getattr(results, f"to_{form}")
    for table in ("figures", "length", "differences", "figures"):
        assert export(path, table=table) == path.read_text("utf-8")
    papers = ["My thesis\n", f"My thesis\n{export()}"]
    if form != "csv":
        papers += [f"{export()}\nMy thesis\n", f"{export()}\nMy thesis\n{export()}"]
    for paper in papers:
        path.write_text(paper, "utf-8")
        with pytest.raises(InputError, match="exists and is not a sweep's"):
            export(path)
        assert path.read_text("utf-8") == paper
    assert export(path, force=True) == path.read_text("utf-8")
