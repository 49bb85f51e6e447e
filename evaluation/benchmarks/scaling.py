"""How a sweep scales with workers, with games and with agents that wait.

    python evaluation/benchmarks/scaling.py [speed | memory | agents]
    python evaluation/benchmarks/scaling.py plain --against FOLDER

speed:   two workers beside one
memory:  the peak at ten times the games, of the command and its workers together
agents:  sixteen workers beside one, for a guesser that sleeps 50 ms a move
plain:   a quick guesser's sweep beside the same in another checkout of lmsolve

Each run is a fresh `lmsolve evaluate`, timed from start to finish, so training and the report
count. All but memory need two idle cores. psutil comes with the dask extra. The exit status is 1
if a ratio falls short.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[2]
SWEEP = ROOT / "evaluation/unseen.toml"
WORDS = f"--secrets={ROOT}/corpora/scowl/american-english.gz", "--set=secrets.match=[a-z]+"
SPEED_GAMES = 6000
MEMORY_GAMES = 10_000
AGENT_GAMES = 800
PLAIN_GAMES = (1000, 20_000)
ROUNDS = 3  # of which the quickest counts, since runs this short vary by a tenth
GUESSERS = """
import time

class Plain:
    def guess(self, board):
        return board.uncalled("etaoinshrdlcumwfgypbvkjxqz")[0]

class Sleepy(Plain):
    def guess(self, board):
        time.sleep(0.05)
        return super().guess(board)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(source: tuple, guesser: str, games: int, workers: int, checkout: Path = ROOT) -> Cost:
    """One sweep, in an empty folder."""
    options = f"--guesser {guesser} --games {games} --workers {workers} --out out".split()
    command = [sys.executable, "-m", "lmsolve", "evaluate", *source, *options]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        Path(folder, "timed.py").write_text(GUESSERS)
        environment = os.environ | {"PYTHONPATH": str(checkout.absolute())}
        start, peak, cpu = time.perf_counter(), 0, {}
        sweep = psutil.Popen(
            command, stdout=subprocess.DEVNULL, stderr=errors, cwd=folder, env=environment
        )
        while sweep.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (sweep, *sweep.children(recursive=True))
                peak = max(peak, sum(process.memory_info().rss for process in family))
                cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            with suppress(psutil.TimeoutExpired):
                sweep.wait(0.1)
        if sweep.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
        return Cost(time.perf_counter() - start, sum(cpu.values()), peak / 2**20)


def speed(_: Path | None) -> bool:
    run((SWEEP,), "entropy", 10, 1)  # compiles the kernels, if nothing has yet
    one, two = (run((SWEEP,), "entropy", SPEED_GAMES, workers).seconds for workers in (1, 2))
    print(f"{SPEED_GAMES:,} games: {one:.1f} s on one worker, {two:.1f} s on two")
    print(f"speed-up {one / two:.2f} (at least 1.7)")
    return one / two >= 1.7


def memory(_: Path | None) -> bool:
    few, many = (run((SWEEP,), "dictionary", MEMORY_GAMES * n, 2).megabytes for n in (1, 10))
    print(f"{few:.0f} MB for {MEMORY_GAMES:,} games, {many:.0f} MB for ten times as many")
    print(f"ratio {many / few:.2f} (at most 1.1)")
    return many / few <= 1.1


def agents(_: Path | None) -> bool:
    run(WORDS, "timed:Plain", 10, 1)
    one, many = (run(WORDS, "timed:Sleepy", AGENT_GAMES, workers).seconds for workers in (1, 16))
    print(f"{AGENT_GAMES} games at 50 ms a move: {one:.1f} s on one worker, {many:.1f} s on 16")
    print(f"speed-up {one / many:.1f} (at least 12)")
    return one / many >= 12


def plain(against: Path | None) -> bool:
    ratios = []
    for checkout in (ROOT, against):
        run(WORDS, "entropy", 10, 1, checkout)
    for guesser in ("frequency", "timed:Plain"):
        for games in PLAIN_GAMES:
            for workers in (1, 2):
                runs = [run(WORDS, guesser, games, workers, c) for c in (ROOT, against) * ROUNDS]
                ours, theirs = min(runs[::2]), min(runs[1::2])
                ratios.append(ours.seconds / theirs.seconds)
                print(
                    f"{guesser}, {games:,} games, workers={workers}: {ours.seconds:.1f} s against"
                    f" {theirs.seconds:.1f} s, ratio {ratios[-1]:.2f};"
                    f" in CPU time {ours.cpu_seconds:.1f} s against {theirs.cpu_seconds:.1f} s"
                )
    print(f"worst ratio {max(ratios):.2f} (at most 1.2)")
    return max(ratios) <= 1.2


if __name__ == "__main__":
    checks = {"speed": speed, "memory": memory, "agents": agents, "plain": plain}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("check", nargs="?", choices=checks)
    parser.add_argument("--against", type=Path)
    arguments = parser.parse_args()
    if arguments.check == "plain" and not arguments.against:
        parser.error("plain needs --against")
    names = [arguments.check] if arguments.check else ["speed", "memory", "agents"]
    sys.exit(not all([checks[name](arguments.against) for name in names]))  # noqa: C419
