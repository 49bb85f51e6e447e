"""Running a sweep, from its file to its folder of results."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import filelock

import lmsolve
from lmsolve import corpus, files
from lmsolve.errors import InputError
from lmsolve.sweeps.plan.splits import split
from lmsolve.sweeps.plan.sweep import Settings, Sweep, read_sweep
from lmsolve.sweeps.play.schedule import Schedule
from lmsolve.sweeps.play.workers.placing import open_pools
from lmsolve.sweeps.report import page
from lmsolve.sweeps.report.results import (
    GAMES,
    PLOTS,
    PROGRESS,
    REPORT,
    RESULTS,
    Results,
    digest_of,
)
from lmsolve.sweeps.report.summary import summarise
from lmsolve.sweeps.store import keys, models
from lmsolve.sweeps.store.database import PROGRESS_FILE, open_store
from lmsolve.sweeps.store.sources import Source

MAX_GAMES = 10**8  # for one player
LOCK = ".lmsolve.lock"
OUTPUTS = {
    GAMES: files.Kind("a sweep's games", rb'\A\{"player": [^\n]*"guesser": [^\n]*"secret": '),
    PROGRESS: PROGRESS_FILE,
    REPORT: page.PAGE,
    RESULTS: files.Kind("a sweep's results", rb'\A\{\s*"format": \d+,\s*"title": '),
}

log = logging.getLogger("lmsolve")


def evaluate(
    sweep: files.StrPath | Settings,
    changes: Settings | None = None,
    *,
    guessers: Iterable[str] | None = None,
    out: files.StrPath | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
    force: bool = False,
    fresh: bool = False,
) -> Results:
    """Run a sweep, given as a TOML file or as a mapping of the same shape, which may hold objects.

    `changes` overrides its settings, as in {"secrets.games": 100}. `guessers` names those to play,
    the baseline first. Results go to the folder `out`, by default results/NAME beside the sweep
    file, and games that were played there before are not played again, unless `fresh`. A file there
    that is no sweep's is replaced only with `force`.
    `workers` is a number of processes, by default one a core; `cluster` is a dask address.
    """
    if keys.own_code() != keys.IMPORTED_CODE:  # its workers would run other code than it does
        raise InputError("lmsolve has changed on disk since it was imported: restart Python")
    plan = read_sweep(sweep, changes, guessers)
    check(plan)
    folder = plan.folder / "results" / plan.name if out is None else Path(out)
    source = plan.source(plan.secrets.file)
    halves = split(source, plan.secrets, plan.seed)
    if len(halves.test) * max(p.repeats or plan.repeats for p in plan.players) > MAX_GAMES:
        raise InputError(f"a player plays at most {MAX_GAMES:,} games")
    paths = _files(source)
    named = {each for p in plan.players for each in p.recipe.train or () if isinstance(each, str)}
    with ExitStack() as held:  # until the report is written, when the workers have long gone
        with open_pools(workers, cluster, str(plan.folder.absolute())) as pools:
            held.enter_context(_claimed(folder, paths + _files(*map(plan.source, named)), force))
            store = held.enter_context(open_store(folder / PROGRESS, plan.folder, fresh))
            # The user's code may name this folder for its logs, which makes no source of our files.
            store.add_sources("", [Source("written", str(folder / n)) for n in (*OUTPUTS, LOCK)])
            trained = models.Models(plan, halves, folder, store, progress)
            schedule = Schedule(plan, halves.test, folder, trained, pools, store, progress)
            played = schedule.play_all()
        with files.replacing(folder / GAMES) as records:
            rows = summarise(played, records)
        results = Results(
            folder=folder,
            title=plan.title,
            version=lmsolve.__version__,
            code=keys.IMPORTED_CODE,
            seed=plan.seed,
            sweep=plan.labels,
            inputs={path.name: keys.file_digest(path) for path in paths} | schedule.inputs,
            secrets=len(halves.test),
            rows=rows,
            judge=_judge_name(plan.labels["judge"]) if plan.judge else None,
            games_digest=digest_of(folder / GAMES),
        )
        _write(results)
    _tell_reuse(schedule.reused, sum(row.games for row in rows))
    return results


def check(plan: Sweep) -> None:
    """Refuse a model that could not be made, before anything is read."""
    for player in plan.players:
        models.check(player.recipe, plan, "model.")
    if plan.judge:
        models.check(plan.judge, plan, "judge.")


def _files(*sources: object) -> list[Path]:
    return [Path(path) for each in sources if isinstance(each, Path) for path in corpus.paths(each)]


@contextmanager
def _claimed(folder: Path, inputs: list[Path], force: bool) -> Iterator[None]:
    """Keep the folder to this sweep, and be sure that what will be replaced in it is a sweep's.

    The system drops the lock when a process dies, so a killed sweep leaves none behind.
    """
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = filelock.FileLock(folder / LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(
            f"another sweep is running in {folder}: wait for it, or name another folder with --out"
        ) from None
    with held:
        for name, kind in OUTPUTS.items():
            files.protect(folder / name, *inputs, kind=kind, force=force)
        yield


def _tell_reuse(reused: int, games: int) -> None:
    """If any were reused this is a warning, which Python shows without being asked."""
    advice = "; --fresh, or fresh=True in Python, plays them afresh" if reused else ""
    level = logging.WARNING if reused else logging.INFO
    log.log(level, f"reused {reused:,} of {games:,} games from earlier runs{advice}")


def _judge_name(given: Any) -> str:
    if isinstance(given, dict):
        return ", ".join(f"{key}={value}" for key, value in given.items()) or "a trained model"
    return "the sweep's model" if given == "model" else str(given)


def _write(results: Results) -> None:
    """Drawing plots is slow, so results that have not changed keep their report."""
    folder, text = results.folder, results.to_json().encode()
    if not ((folder / RESULTS).exists() and (folder / RESULTS).read_bytes() == text):
        (folder / REPORT).unlink(missing_ok=True)
        with files.replacing(folder / RESULTS) as file:
            file.write(text)
    if not (page.PAGE.matches(folder / REPORT) and (folder / PLOTS).is_dir()):
        page.write(results)
