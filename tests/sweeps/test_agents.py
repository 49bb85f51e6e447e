"""Guessers that behave as real agents do, on this computer's workers and on a dask cluster."""

import os
import signal
import subprocess
import sys
import threading
import time
from itertools import product
from pathlib import Path

import numpy as np
import psutil
import pytest

import lmsolve
from lmsolve import Board, InputError
from lmsolve.sweeps.play.workers.cluster import EXPIRY

AGENTS = '''
import ctypes, os, random, signal, sys, threading, time
from pathlib import Path
from own import HERE, Plain

def stuck(board):
    return board.pattern == "______" and board.missed == "a"

class Stateful(Plain):
    """Holds a lock, and insists that each board follows from its last."""

    def __init__(self):
        self.lock, self.last, self.order = threading.Lock(), None, "abcdef"

    def guess(self, board):
        with self.lock:
            assert not board.called or board.called[:-1] == self.last.called
            self.last = board
            time.sleep(0.001)
            return super().guess(board)

class Doomed(Plain):
    def __init__(self, how):
        self.how, self.order = how, "abcdef"

    def guess(self, board):
        if stuck(board):
            (HERE / "pid").write_text(str(os.getpid()))
            exec(self.how)
        return super().guess(board)

class Batched(Doomed):
    def guess_many(self, boards):
        with open(HERE / "batches", "a") as log:
            log.write(f"{len(boards)} ")
        return [self.guess(board) for board in boards]

class Chatty(Plain):
    def guess(self, board):
        print("thinking")
        return ["a", "a", "I would say e or f", None][-board.lives % 4]

class Diarist(Plain):
    def __init__(self):
        self.order, self.diary = "abcdef", open(HERE / "diary", "a")

    def guess(self, board):
        self.diary.write(".")
        return super().guess(board)

class Unseeded(Plain):
    def guess(self, board):
        return random.choice(board.uncalled(self.order))

class Sleepy(Plain):
    def guess(self, board):
        time.sleep(0.02)
        return super().guess(board)
'''
PLAIN = {"use": "own:Plain"}
STUCK = "Board('______', missed='a', lives=2)"
DEATHS = {
    "os._exit(0)": "Crash: the process exited with status 0",
    "os.kill(os.getpid(), signal.SIGKILL)": "Crash: the process was ended by signal 9",
    "sys.exit(3)": "SystemExit: 3",
}
HANG = "ctypes.PyDLL(None).sleep(1000)"  # which lets no other thread of its process run


@pytest.fixture
def doomed(words):
    """Of twelve secrets, the two on which `stuck` comes true."""
    Path("agents.py").write_text(AGENTS)
    Path("words.txt").write_text(
        "\n".join([*[w for w in words if len(w) < 6][:10], "bcdbcd\nbbccdd"])
    )
    return {"bcdbcd", "bbccdd"}


@pytest.fixture(params=["local", "dask"])
def place(request):
    if request.param == "local":
        return {"workers": 1}
    return {"cluster": request.getfixturevalue("cluster").scheduler_address}


def games_of(results, player):
    return {game["secret"]: game for game in results.games() if game["player"] == player}


def assert_lost_alone(results, player, doomed, error):
    games, plain = games_of(results, player), games_of(results, "plain")
    assert {secret for secret, game in games.items() if game["error"]} == doomed
    for secret, game in games.items():
        if secret in doomed:
            assert game["error"].startswith(error)
            assert (game["won"], game["moves"], game["misses"]) == (False, ["a"], 1)
            assert game["board"] == STUCK
        else:
            assert game["moves"] == plain[secret]["moves"]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stuck_process():
    until(lambda: Path("pid").exists() and Path("pid").read_text())
    return int(Path("pid").read_text())


def test_workers_and_a_cluster_give_the_same_records(sweep, doomed, cluster, untimed):
    guessers = {"random": {}, "entropy": {}, "stateful": "agents:Stateful"}
    alone = sweep(guessers, {"repeats": 2}, out="one")
    assert [(row.games, row.failed) for row in alone.rows] == [(24, 0), (12, 0), (12, 0)]
    assert untimed(sweep(guessers, {"repeats": 2}, out="two", workers=2)) == untimed(alone)
    before = cluster.scheduler.n_tasks
    spread = sweep(guessers, {"repeats": 2}, out="dask", cluster=cluster.scheduler_address)
    assert untimed(spread) == untimed(alone)
    assert cluster.scheduler.n_tasks - before >= 48


def test_a_cluster_of_one_thread_is_used(words):
    from distributed import LocalCluster

    model, boards = lmsolve.train(words), [Board.hide(w).after("a", w) for w in words] * 2
    quiet = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    quiet["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **quiet) as cluster:
        hits = lmsolve.hit_probabilities(model, boards, cluster=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 2
    assert np.array_equal(hits, lmsolve.hit_probabilities(model, boards, workers=1))


def test_a_guesser_that_exits_or_crashes_loses_only_that_game(sweep, doomed, place):
    guessers = {how: {"use": "agents:Doomed", "how": how} for how in DEATHS}
    results = sweep({"plain": PLAIN} | guessers, **place)
    for how, error in DEATHS.items():
        assert_lost_alone(results, how, doomed, error)


def test_a_quick_guessers_crash_is_traced_to_its_game_too(sweep, doomed):
    short = ["".join(letters) for letters in product("abcdef", repeat=4)]
    Path("words.txt").write_text("\n".join([*short, *doomed]))
    results = sweep({"plain": PLAIN, "quick": {"use": "agents:Doomed", "how": "os._exit(0)"}})
    assert_lost_alone(results, "quick", doomed, "Crash")


def test_a_guesser_that_hangs_loses_only_that_game(sweep, doomed, place):
    guessers = {"plain": PLAIN, "hung": {"use": "agents:Doomed", "how": HANG}}
    results = sweep(guessers, {"rules.timeout": 1.5}, **place)
    assert_lost_alone(results, "hung", doomed, "Timeout: no move within 1.5 s")
    until(lambda: is_gone(stuck_process()))


def test_an_object_that_cannot_be_copied_plays_here_and_may_hang_too(sweep, doomed, cluster):
    class Client:
        released = threading.Event()

        def guess(self, board):
            if board.pattern == "______" and board.missed == "a":
                self.released.wait()
            return board.uncalled("abcdef")[0]

    results = sweep({"plain": PLAIN, "client": Client()}, {"rules.timeout": 1.5}, workers=2)
    Client.released.set()
    assert_lost_alone(results, "client", doomed, "Timeout")
    with pytest.raises(InputError, match="client cannot go to a cluster"):
        sweep({"client": Client}, cluster=cluster.scheduler_address)


def test_guess_many_gets_many_boards_and_a_bad_one_costs_its_own_game(sweep, doomed):
    errors = {"1 / 0": "ZeroDivisionError", "os._exit(0)": "Crash"}
    guessers = {how: {"use": "agents:Batched", "how": how} for how in ("pass", *errors)}
    results = sweep({"plain": PLAIN} | guessers)
    assert Path("batches").read_text().startswith("12 12 ")
    assert_lost_alone(results, "pass", set(), "")
    for how, error in errors.items():
        assert_lost_alone(results, how, doomed, error)


def test_illegal_guesses_may_cost_a_life_each(sweep, doomed, place, capfd):
    rules = {"rules.illegal": ["miss", "fail"], "rules.lives": 4}
    results = sweep({"chatty": "agents:Chatty"}, rules, **place)
    game = games_of(results, "chatty illegal=miss")["bcdbcd"]
    assert game["moves"] == ["a", "a", "I would say e or f", "None"]
    assert (game["misses"], game["illegal"], game["error"]) == (4, 3, None)
    assert [row.failed for row in results.rows] == [0, 12]
    assert [move.kind for move in results.replay("bcdbcd", "chatty illegal=miss")] == game["kinds"]
    assert "thinking" not in capfd.readouterr().out


@pytest.mark.parametrize("method", ["guess", "guess_many"])
def test_an_async_guesser_is_refused(sweep, method):
    async def ask(self, board):
        return "a"

    agent = type("Agent", (lmsolve.FrequencyGuesser,), {method: ask})
    with pytest.raises(InputError, match="Agent: a guesser cannot be async"):
        sweep({"agent": agent() if method == "guess" else agent}, {"rules.illegal": "miss"})


def test_what_a_guesser_has_written_is_not_lost_when_its_worker_ends(sweep, doomed, place):
    results = sweep({"diarist": "agents:Diarist"}, **place)
    assert len(Path("diary").read_text()) == sum(game["guesses"] for game in results.games())


def test_any_guesser_may_ask_for_repeats(sweep, doomed):
    results = sweep({"plain": PLAIN, "dice": {"use": "agents:Unseeded", "repeats": 20}})
    assert [row.games for row in results.rows] == [12, 240]
    assert len({tuple(g["moves"]) for g in results.games() if g["secret"] == "bcdbcd"}) > 5


def test_waiting_is_wall_time_and_a_shorter_timeout_tries_slow_games_again(sweep, doomed, started):
    def run(timeout):
        return sweep({"sleepy": "agents:Sleepy"}, {"secrets.games": 2, "rules.timeout": timeout})

    for game in run(60).games():
        assert game["wall_ms"] - game["cpu_ms"] >= 19 * game["guesses"]
    assert started() == 2
    run(30)
    assert started() == 0
    assert run(0.015)["sleepy"].failed + started() >= 2


def test_a_killed_sweep_takes_its_workers_with_it_and_resumes(doomed, started, no_plots, untimed):
    Path("s.toml").write_text(
        'secrets = {file = "words.txt", split = "known"}\nrules.lives = 3\n[guessers.mine]\n'
        f'use = "agents:Doomed"\nhow = "os.path.exists(\'doom\') and {HANG}"'
    )
    Path("doom").touch()
    command = "-m lmsolve evaluate s.toml --workers 1 --out killed"
    with subprocess.Popen([sys.executable, *command.split()]) as sweep:
        try:
            worker = stuck_process()
        finally:
            sweep.kill()
    until(lambda: is_gone(worker))
    Path("doom").unlink()
    assert started() > 4
    resumed = lmsolve.evaluate("s.toml", out="killed", workers=1)
    assert started() < 12
    assert untimed(resumed) == untimed(lmsolve.evaluate("s.toml", out="whole", workers=1))


def test_a_cluster_ends_the_workers_of_a_sweep_that_falls_silent(doomed, cluster):
    from distributed import Client

    Path("s.toml").write_text(
        'secrets = {file = "words.txt", split = "known"}\n'
        f'[guessers.mine]\nuse = "agents:Doomed"\nhow = "{HANG}"'
    )
    command = f"-m lmsolve evaluate s.toml --cluster {cluster.scheduler_address}"
    with subprocess.Popen([sys.executable, *command.split()]) as sweep:
        try:
            worker = stuck_process()
        finally:
            os.kill(sweep.pid, signal.SIGKILL)
    with Client(cluster, set_as_default=False) as client:
        expiry = "import lmsolve.sweeps.play.workers.cluster as cluster; cluster.EXPIRY = "
        client.run(exec, f"{expiry}0", {})
        try:
            until(lambda: is_gone(worker))
        finally:
            client.run(exec, f"{expiry}{EXPIRY}", {})
