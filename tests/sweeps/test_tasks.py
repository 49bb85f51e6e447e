import os
import random
from collections import defaultdict

import pytest

from lmsolve.sweeps.play.playing import Trial
from lmsolve.sweeps.play.tasks import TaskQueue
from lmsolve.sweeps.play.workers.jobs import Job
from lmsolve.sweeps.play.workers.pools import Pool


def taken(trials, by_length, slots):
    """The games that each slot gets, when they come free in a random order."""
    queue, draw, hands = TaskQueue(trials, by_length, 3), random.Random(0), defaultdict(list)
    while tasks := queue.take(slot := draw.randrange(slots)):
        ((seed, games),) = tasks
        assert {game.seed for game in games} == {seed}
        hands[slot] += games
    return list(hands.values())


def trials(seeds):
    return [Trial(n, "a" * (1 + n % 10), None, n // 200) for n in range(200 * seeds)]


@pytest.mark.parametrize("by_length", [False, True])
@pytest.mark.parametrize(("slots", "seeds"), [(1, 1), (2, 3), (16, 1)])
def test_every_game_goes_out_once_and_every_slot_has_work(by_length, slots, seeds):
    hands = taken(trials(seeds), by_length, slots)
    assert sorted(game for hand in hands for game in hand) == trials(seeds)
    assert len(hands) == slots


def test_two_workers_share_only_the_last_length():
    one, other = ({len(game.secret) for game in hand} for hand in taken(trials(1), True, 2))
    assert len(one & other) <= 1


def test_a_lone_group_is_played_in_order():
    assert taken(trials(2), False, 1) == [trials(2)]


def test_a_slot_keeps_its_process():
    left = {0: list(range(0, 100, 2)), 1: list(range(1, 100, 2))}
    with Pool(2) as pool:
        job = Job(lambda *_: os.getpid())
        outcomes = pool.serve(job, lambda slot: [left[slot].pop()] if left[slot] else [])
        seen = {(task % 2, outcome.result) for task, outcome in outcomes}
    assert len(seen) == len({pid for _, pid in seen}) == 2
