"""A player's games go out to the workers in tasks, and come back. A lost worker costs one game."""

import logging
import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from lmsolve.sweeps.plan.makers import GuesserMaker
from lmsolve.sweeps.play.players import PreparedPlayer
from lmsolve.sweeps.play.playing import Trial, unfinished
from lmsolve.sweeps.play.workers.jobs import Job, Outcome
from lmsolve.sweeps.store.sources import Source

Task = tuple[int, list[Trial]]  # a seed, and games that have it

TASK_MS = 1000  # a task aims to take so long, which is all that a killed sweep loses of a worker
LARGEST_TASK = 250
FEWEST_TASKS = 10  # for each worker, so that all finish together
BATCH = 64  # games side by side, for a guesser with `guess_many`

log = logging.getLogger("lmsolve")


class TaskQueue:
    """Cuts the games into tasks. Each slot of a pool keeps to one group, and at last helps others.

    A group has one seed, and is played in the secrets' order. With `by_length` its secrets have one
    length too: such games open alike, and the first boards, which cost a model most, are then
    summed by one worker and not by all. The longest go first, so that quick games fill the last
    gaps. That is why a progress bar starts slowly.
    """

    def __init__(self, trials: Iterable[Trial], by_length: bool, first_size: int) -> None:
        self.retries: list[Task] = []  # these go first
        self._by_length = by_length
        self._sizes: dict[int, int] = defaultdict(lambda: first_size)  # of a task, by length
        self._begun: dict[int, deque[Trial]] = defaultdict(deque)  # the group of each slot
        self._waiting = (
            deque(group)
            for _, seeded in groupby(trials, lambda trial: trial.seed)
            for _, group in groupby(sorted(seeded, key=self._length, reverse=True), self._length)
        )

    def take(self, slot: int) -> list[Task]:
        """The next task for a slot, or none if all have gone out."""
        if self.retries:
            return [self.retries.pop()]
        begun = self._begun
        begun[slot] = begun[slot] or next(self._waiting, deque()) or max(begun.values(), key=len)
        if not (group := begun[slot]):
            return []
        size = min(self._sizes[self._length(group[0])], len(group))
        return [(group[0].seed, [group.popleft() for _ in range(size)])]

    def resize(self, like: Trial, size: int) -> None:
        self._sizes[self._length(like)] = size

    def _length(self, trial: Trial) -> int:
        return len(trial.secret) if self._by_length else 0


def play(
    player: PreparedPlayer, job: Job, trials: Iterable[Trial], games: int, batches: bool
) -> Iterator[tuple[list[dict[str, Any]], list[Source]]]:
    """The outcomes of so many games, a task at a time, and the sources that played them."""
    pool = player.placement.pool
    by_length = player.has_prior and pool.size > 1 and not batches
    queue = TaskQueue(trials, by_length, min(math.ceil(games / pool.size), BATCH) if batches else 1)
    most = min(math.ceil(games / (FEWEST_TASKS * pool.size)), LARGEST_TASK)
    for task, outcome in pool.serve(job, queue.take):
        finished = outcome.parts
        if outcome.death:
            failed, retries = _recover(player.maker, task, outcome)
            finished = finished + failed
            queue.retries += retries
        elif not batches:
            fitting = TASK_MS * len(finished) / (1 + sum(game["wall_ms"] for game in finished))
            queue.resize(task[1][0], max(math.ceil(min(fitting, 4 * len(finished), most)), 1))
        yield finished, outcome.sources


def _recover(
    maker: GuesserMaker, task: Task, outcome: Outcome
) -> tuple[list[dict[str, Any]], list[Task]]:
    """The game that lost its worker, and the tasks that are left.

    The notes do not show which game it was if the guesser played a batch, or was too quick to be
    followed move by move. Each is then played again by itself, and one that crashes again fails.
    """
    if not (outcome.parts or outcome.notes):
        outcome.needed(f"cannot make {maker.name}")
    (seed, trials), done = task, {game["number"] for game in outcome.parts}
    left = [trial for trial in trials if trial.number not in done]
    begun = {note[0] for note in outcome.notes if note}
    if len(begun) != 1 and len(trials) > 1:
        log.warning("%s. Its %d games are played one by one", outcome.death, len(left))
        return [], [(seed, [trial]) for trial in left]
    lost = begun or {trial.number for trial in left}
    rest = [trial for trial in left if trial.number not in lost]
    failed = [unfinished(n, outcome.notes, maker.game, str(outcome.death)) for n in lost]
    return failed, [(seed, rest)] if rest else []
