"""A player's games go out to the workers, and come back. A worker that is lost costs one game."""

import logging
import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from lmsolve.sweeps.plan.makers import GuesserMaker
from lmsolve.sweeps.play.players import Entrant
from lmsolve.sweeps.play.playing import Deal, unfinished
from lmsolve.sweeps.play.workers.pools import Pool
from lmsolve.sweeps.play.workers.worker import Job, Outcome
from lmsolve.sweeps.store.sources import Import

Task = tuple[int, list[Deal]]

TASK_MS = 1000  # a task aims to take so long, which is all that a killed sweep loses of a worker
LARGEST_TASK = 250
FEWEST_TASKS = 10  # for each worker, so that all finish together
BATCH = 64  # games side by side, for a guesser with `guess_many`

log = logging.getLogger("lmsolve")


class Dealer:
    """Cuts the games into tasks. Each worker keeps to one pile, and helps with others at the end.

    A pile has one seed. With `by_length` its secrets have one length too: such games open alike,
    and the first boards, which cost a model most, are then summed by one worker and not by all.
    """

    def __init__(self, deals: Iterable[Deal], by_length: bool, first: int) -> None:
        self.again: list[Task] = []  # these go first
        self._by_length = by_length
        self._sizes: dict[int, int] = defaultdict(lambda: first)  # of a task, for each kind
        self._hands: dict[int, deque[Deal]] = defaultdict(deque)  # the pile of each seat
        self._piles = (  # the longest secrets first, so that quick games fill the last gaps
            deque(pile)
            for _, seeded in groupby(deals, lambda deal: deal.seed)
            for _, pile in groupby(sorted(seeded, key=self._kind, reverse=True), self._kind)
        )

    def draw(self, seat: int) -> list[Task]:
        if self.again:
            return [self.again.pop()]
        hands = self._hands
        hands[seat] = hands[seat] or next(self._piles, deque()) or max(hands.values(), key=len)
        if not (pile := hands[seat]):
            return []
        deals = [pile.popleft() for _ in range(min(self._sizes[self._kind(pile[0])], len(pile)))]
        return [(deals[0].seed, deals)]

    def resize(self, like: Deal, size: int) -> None:
        self._sizes[self._kind(like)] = size

    def _kind(self, deal: Deal) -> int:
        return len(deal.secret) if self._by_length else 0


def play(
    pool: Pool, job: Job, entrant: Entrant, deals: Iterable[Deal], games: int, batches: bool
) -> Iterator[tuple[list[dict[str, Any]], frozenset[Import]]]:
    """The outcomes of so many games, a task at a time, and the modules that played them."""
    by_length = entrant.has_prior and pool.size > 1 and not batches
    dealer = Dealer(deals, by_length, min(math.ceil(games / pool.size), BATCH) if batches else 1)
    most = min(math.ceil(games / (FEWEST_TASKS * pool.size)), LARGEST_TASK)
    for task, outcome in pool.serve(job, dealer.draw):
        finished = outcome.parts
        if outcome.death:
            failed, again = _recover(entrant.maker, task, outcome)
            finished = finished + failed
            dealer.again += again
        elif not batches:
            fitting = TASK_MS * len(finished) / (1 + sum(game["wall_ms"] for game in finished))
            dealer.resize(task[1][0], math.ceil(min(fitting, 4 * len(finished), most)))
        yield finished, outcome.imports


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
