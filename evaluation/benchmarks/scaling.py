"""How a sweep scales with workers, with games and with agents that wait.

    python evaluation/benchmarks/scaling.py [speed | memory | agents]

speed:   two workers beside one
memory:  the peak at ten times the games, of the command and its workers together
agents:  sixteen workers beside one, for a guesser that sleeps 50 ms a move

Each run is a fresh `lmsolve evaluate`, timed from start to finish, so training and the report
count. All but memory need two idle cores. psutil comes with the dask extra. The exit status is 1
if a ratio falls short.
"""

import argparse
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
    megabytes: float


def run(source: tuple, guesser: str, games: int, workers: int) -> Cost:
    """One sweep, in an empty folder."""
    options = f"--guesser {guesser} --games {games} --workers {workers} --out out".split()
    command = [sys.executable, "-m", "lmsolve", "evaluate", *source, *options]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        Path(folder, "timed.py").write_text(GUESSERS)
        start, peak = time.perf_counter(), 0
        sweep = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, cwd=folder)
        while sweep.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (sweep, *sweep.children(recursive=True))
                peak = max(peak, sum(process.memory_info().rss for process in family))
            with suppress(psutil.TimeoutExpired):
                sweep.wait(0.1)
        if sweep.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
        return Cost(time.perf_counter() - start, peak / 2**20)


def speed() -> bool:
    run((SWEEP,), "entropy", 10, 1)  # compiles the kernels, if nothing has yet
    one, two = (run((SWEEP,), "entropy", SPEED_GAMES, workers).seconds for workers in (1, 2))
    print(f"{SPEED_GAMES:,} games: {one:.1f} s on one worker, {two:.1f} s on two")
    print(f"speed-up {one / two:.2f} (at least 1.7)")
    return one / two >= 1.7


def memory() -> bool:
    few, many = (run((SWEEP,), "dictionary", MEMORY_GAMES * n, 2).megabytes for n in (1, 10))
    print(f"{few:.0f} MB for {MEMORY_GAMES:,} games, {many:.0f} MB for ten times as many")
    print(f"ratio {many / few:.2f} (at most 1.1)")
    return many / few <= 1.1


def agents() -> bool:
    run(WORDS, "timed:Plain", 10, 1)
    one, many = (run(WORDS, "timed:Sleepy", AGENT_GAMES, workers).seconds for workers in (1, 16))
    print(f"{AGENT_GAMES} games at 50 ms a move: {one:.1f} s on one worker, {many:.1f} s on 16")
    print(f"speed-up {one / many:.1f} (at least 12)")
    return one / many >= 12


if __name__ == "__main__":
    checks = {"speed": speed, "memory": memory, "agents": agents}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("check", nargs="?", choices=checks)
    chosen = parser.parse_args().check
    passed = [checks[name]() for name in ([chosen] if chosen else checks)]
    sys.exit(not all(passed))
