"""How a sweep scales: two workers beside one, and peak memory at ten times the games.

    python evaluation/benchmarks/scaling.py [speed | memory]

Each run is a fresh `lmsolve evaluate`, timed from start to finish, so training and the report
count. Speed needs two idle cores. Memory is that of the command and its workers together, as
psutil (from the dask extra) sees it. The exit status is 1 if a ratio falls short.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

SWEEP = Path(__file__).parents[1] / "unseen.toml"
SPEED_GAMES = 6000
MEMORY_GAMES = 10_000


def run(guesser: str, games: int, workers: int) -> tuple[float, float]:
    """The seconds and peak megabytes of one sweep."""
    with tempfile.TemporaryDirectory() as out:
        options = f"--guesser {guesser} --games {games} --workers {workers}".split()
        command = [sys.executable, "-m", "lmsolve", "evaluate", SWEEP, *options, "--out", out]
        start, peak = time.perf_counter(), 0
        sweep = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while sweep.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = (sweep, *sweep.children(recursive=True))
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.2)
        if sweep.returncode:
            sys.exit(sweep.stderr.read().decode())
        return time.perf_counter() - start, peak / 2**20


def speed() -> bool:
    run("entropy", 10, 1)  # compiles the kernels, if nothing has yet
    (one, _), (two, _) = (run("entropy", SPEED_GAMES, workers) for workers in (1, 2))
    print(f"{SPEED_GAMES:,} games: {one:.1f} s on one worker, {two:.1f} s on two")
    print(f"speed-up {one / two:.2f} (at least 1.7)")
    return one / two >= 1.7


def memory() -> bool:
    (_, few), (_, many) = (run("dictionary", MEMORY_GAMES * times, 2) for times in (1, 10))
    print(f"{few:.0f} MB for {MEMORY_GAMES:,} games, {many:.0f} MB for ten times as many")
    print(f"ratio {many / few:.2f} (at most 1.1)")
    return many / few <= 1.1


if __name__ == "__main__":
    checks = {"speed": speed, "memory": memory}
    passed = [checks[name]() for name in sys.argv[1:] or checks]
    sys.exit(not all(passed))
