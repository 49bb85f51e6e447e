"""A player's games go out to the workers, and come back. A worker that is lost costs one game."""

import logging
import math
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from lmsolve.sweeps.makers import GuesserMaker
from lmsolve.sweeps.playing import Deal, unfinished
from lmsolve.sweeps.workers.imports import Import
from lmsolve.sweeps.workers.pools import Pool
from lmsolve.sweeps.workers.worker import Job, Outcome

Task = tuple[int, list[Deal]]

TASK_MS = 1000  # a task aims to take so long, which is all that a killed sweep loses of a worker
LARGEST_TASK = 250
FEWEST_TASKS = 10  # for each worker, so that all finish together
BATCH = 64  # games side by side, for a guesser with `guess_many`

log = logging.getLogger("lmsolve")


def play(
    pool: Pool, job: Job, maker: GuesserMaker, deals: Iterable[Deal], games: int, batches: bool
) -> Iterator[tuple[list[dict[str, Any]], frozenset[Import]]]:
    """The outcomes of so many games, a task at a time, and the modules that played them."""
    if batches:
        size = most = min(math.ceil(games / pool.size), BATCH)
    else:
        size, most = 1, min(math.ceil(games / (FEWEST_TASKS * pool.size)), LARGEST_TASK)

    def dealt() -> Iterator[Task]:
        for seed, same in groupby(deals, lambda deal: deal.seed):
            while chunk := list(islice(same, size)):
                yield seed, chunk

    tasks: Iterable[Task] = dealt()
    while tasks:
        again: list[Task] = []
        for task, outcome in pool.map(job, tasks):
            finished = outcome.parts
            if outcome.death:
                failed, more = _recover(maker, task, outcome)
                finished, again = finished + failed, again + more
            elif not batches:
                fitting = TASK_MS * len(finished) / (1 + sum(game["wall_ms"] for game in finished))
                size = math.ceil(min(fitting, 4 * len(finished), most))
            yield finished, outcome.imports
        tasks = again


def _recover(
    maker: GuesserMaker, task: Task, outcome: Outcome
) -> tuple[list[dict[str, Any]], list[Task]]:
    """The game that lost its worker, and the tasks that are left.

    If the notes do not show which game it was, each is played again by itself.
    """
    if not (outcome.parts or outcome.notes):
        outcome.needed(f"cannot make {maker.name}")
    (seed, deals), done = task, {game["number"] for game in outcome.parts}
    left = [deal for deal in deals if deal.number not in done]
    begun = {note[0] for note in outcome.notes if note}
    if len(begun) != 1 and len(deals) > 1:
        log.warning("%s. Its %d games are played one by one", outcome.death, len(left))
        return [], [(seed, [deal]) for deal in left]
    lost = begun or {deal.number for deal in left}
    rest = [deal for deal in left if deal.number not in lost]
    failed = [unfinished(n, outcome.notes, maker.game, str(outcome.death)) for n in lost]
    return failed, [(seed, rest)] * bool(rest)
