"""Running a sweep, from its file to its folder of results."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import lmsolve
from lmsolve import corpus, files
from lmsolve.errors import InputError
from lmsolve.sweeps.plan.splits import split
from lmsolve.sweeps.plan.sweep import Settings, Sweep, read_sweep
from lmsolve.sweeps.play.players import enter
from lmsolve.sweeps.play.schedule import Schedule
from lmsolve.sweeps.play.workers.hosting import open_hosts
from lmsolve.sweeps.play.workers.worker import search_path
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

MAX_GAMES = 10**8  # for one player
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
) -> Results:
    """Run a sweep, given as a TOML file or as a mapping of the same shape, which may hold objects.

    `changes` overrides its settings, as in {"secrets.games": 100}. `guessers` names those to play,
    the baseline first. Results go to the folder `out`, by default results/NAME beside the sweep
    file, and games that were played there before are not played again. A file there that is no
    sweep's is replaced only with `force`.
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
    with open_hosts(workers, cluster, str(plan.folder.absolute())) as hosts:
        _claim(folder, paths + _files(*map(plan.source, named)), force)
        with open_store(folder / PROGRESS, search_path(str(plan.folder))) as store:
            store.forget(f"{keys.ONCE}*")
            entrants = [enter(player, plan, halves.test, hosts, store) for player in plan.players]
            if plan.repeats > 1 and all(len(entrant.seeds) == 1 for entrant in entrants):
                log.warning("no player takes a seed: to repeat one, give `repeats` in its table")
            shelf = models.Models(plan, halves, folder, store, progress)
            schedule = Schedule(plan, halves.test, folder, shelf, hosts, store, progress)
            played = [schedule.complete(entrant) for entrant in entrants]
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
    return results


def check(plan: Sweep) -> None:
    """Refuse a model that could not be made, before anything is read."""
    for player in plan.players:
        models.check(player.recipe, plan, "model.")
    if plan.judge:
        models.check(plan.judge, plan, "judge.")


def _files(*sources: object) -> list[Path]:
    return [Path(path) for each in sources if isinstance(each, Path) for path in corpus.paths(each)]


def _claim(folder: Path, inputs: list[Path], force: bool) -> None:
    """Make the folder, and be sure that what will be replaced in it is a sweep's own."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, kind in OUTPUTS.items():
        files.protect(folder / name, *inputs, kind=kind, force=force)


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
