"""Running a sweep: each player plays what it has not yet played, and its games are tallied."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path

import joblib
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

import lmsolve
from lmsolve import files
from lmsolve.errors import InputError
from lmsolve.sweeps import players, report
from lmsolve.sweeps.match import Deal, Match
from lmsolve.sweeps.plan import Player, Sweep, Table, read_sweep
from lmsolve.sweeps.players import Knowledge
from lmsolve.sweeps.results import GAMES, PROGRESS, REPORT, RESULTS, Results
from lmsolve.sweeps.splits import Puzzle, Split, split
from lmsolve.sweeps.store import Store, open_store
from lmsolve.sweeps.summary import Played, summarise
from lmsolve.sweeps.workers import importing_from, pool, spread
from lmsolve.text import printable

MAX_GAMES = 10**8  # for one player
TASKS = 100  # a player's games go out in about so many tasks,
LARGEST_TASK = 250  # or in more where a kill would otherwise lose too much


def evaluate(
    sweep: files.StrPath | Table,
    changes: Table | None = None,
    *,
    guessers: Iterable[str] | None = None,
    out: files.StrPath | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    progress: bool = False,
) -> Results:
    """Run a sweep, given as a TOML file or as a mapping of the same shape.

    `changes` overrides its settings, as in {"secrets.games": 100}. `guessers` names those to play,
    the baseline first. Results go to the folder `out`, by default results/NAME beside the sweep
    file, and games that were played there before are not played again.
    `workers` is a number of processes, by default one a core; `cluster` is a dask address.
    """
    plan = read_sweep(sweep, changes, guessers)
    folder = plan.folder / "results" / plan.name if out is None else Path(out)
    path = plan.path(plan.secrets.file)
    with importing_from(str(plan.folder.absolute())):
        for player in plan.players:
            players.check(player, plan)
        halves = split(path, plan.secrets, plan.seed)
        if len(halves.test) * plan.repeats > MAX_GAMES:
            raise InputError(f"a player plays at most {MAX_GAMES:,} games")
        inputs = {path.name: hashlib.sha256(files.read_bytes(path)).hexdigest()}
        with pool(workers, cluster), open_store(_claimed(folder) / PROGRESS) as store:
            played = list(_play_all(plan, halves, store, progress))
            with files.replacing(folder / GAMES) as records:
                rows = summarise(plan, played, store, records)
    results = Results(
        folder=folder,
        title=plan.title,
        version=lmsolve.__version__,
        code=_own_code(),
        seed=plan.seed,
        sweep=json.loads(json.dumps(plan.table, default=str)),
        inputs=inputs | {name: sha for each in played for name, sha in each.inputs.items()},
        secrets=len(halves.test),
        rows=rows,
    )
    with files.replacing(folder / RESULTS) as file:
        file.write(results.to_json().encode())
    with files.replacing(folder / REPORT) as file:
        file.write(report.page(results).encode())
    return results


def _claimed(folder: Path) -> Path:
    """Make the folder, and be sure that what will be replaced in it is a sweep's own."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = [name for name in (RESULTS, GAMES, REPORT) if (folder / name).exists()]
    if taken and not (folder / PROGRESS).exists():
        try:
            Results.load(folder)
        except InputError as error:
            raise InputError(f"{folder / taken[0]} is in the way: name another --out") from error
    return folder


@cache
def _own_code() -> str:
    """A digest of this package's source, which changes between versions too."""
    sources = sorted(Path(lmsolve.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _play_all(plan: Sweep, halves: Split, store: Store, progress: bool) -> Iterator[Played]:
    """Fill the store with every player's games. One model is held at a time."""
    knowledge = None
    for player in plan.players:
        if knowledge is None or knowledge.recipe != player.recipe:
            knowledge = players.learn(player.recipe, plan, halves)
        played = _described(player, knowledge, plan, halves.test)
        left = np.ones(played.games, bool)
        left[np.fromiter(store.finished(played.key, played.games), int)] = False
        if left.any():
            match = Match(player.rules, players.make(player, knowledge, played.seeds))
            tasks = _tasks(played, np.flatnonzero(left))
            name, done = printable(player.name), played.games - int(left.sum())
            bar = tqdm(None, name, played.games, initial=done, unit=" games", disable=not progress)
            with bar:
                for games in spread(Match.play, match, tasks, plan.folder):
                    store.add(played.key, games)
                    bar.update(len(games))
        yield played


def _described(player: Player, knowledge: Knowledge, plan: Sweep, puzzles: list[Puzzle]) -> Played:
    """A player's games, under a key that digests everything on which they depend."""
    model, training = knowledge.model.fingerprint, knowledge.training
    code = hashlib.sha256(players.code(player)).hexdigest()
    # Arguments given from Python may be any object, and joblib knows how to hash those.
    guesser = [player.use, player.version, joblib.hash(player.arguments), code, _own_code()]
    causes = [
        guesser,
        model,
        training and training.digest,
        asdict(player.rules),
        plan.seed,
        puzzles,
    ]
    inputs = {player.use: code} if ":" in player.use else {}
    if training and plan.secrets.train:
        inputs |= {f"train/{source.name}": source.sha256 for source in training.sources}
    chance = players.is_seeded(player) or player.rules.game == "tossup"
    return Played(
        player=player,
        key=hashlib.sha256(json.dumps(causes).encode()).hexdigest(),
        puzzles=puzzles,
        seeds=range(plan.seed, plan.seed + (plan.repeats if chance else 1)),
        inputs=inputs,
        model=model,
        training=len(training.weights) if training else 0,
        in_training=knowledge.in_training,
        unlisted=knowledge.unlisted,
    )


def _tasks(played: Played, numbers: NDArray[np.intp]) -> Iterator[list[Deal]]:
    size = min(len(numbers) // TASKS + 1, LARGEST_TASK)
    for start in range(0, len(numbers), size):
        yield [played.deal(number) for number in numbers[start : start + size].tolist()]
