import os
import random
from collections import defaultdict

import pytest

from lmsolve.sweeps.play.playing import Deal
from lmsolve.sweeps.play.tasks import Dealer
from lmsolve.sweeps.play.workers.pools import Pool
from lmsolve.sweeps.play.workers.worker import Job


def dealt(deals, by_length, seats):
    """The games that each seat gets, when they come free in a random order."""
    dealer, draw, hands = Dealer(deals, by_length, 3), random.Random(0), defaultdict(list)
    while tasks := dealer.draw(seat := draw.randrange(seats)):
        ((seed, games),) = tasks
        assert {game.seed for game in games} == {seed}
        hands[seat] += games
    return list(hands.values())


def deals(seeds):
    return [Deal(n, "a" * (1 + n % 10), None, n // 200) for n in range(200 * seeds)]


@pytest.mark.parametrize("by_length", [False, True])
@pytest.mark.parametrize(("seats", "seeds"), [(1, 1), (2, 3), (16, 1)])
def test_every_game_is_dealt_once_and_every_seat_has_work(by_length, seats, seeds):
    hands = dealt(deals(seeds), by_length, seats)
    assert sorted(game for hand in hands for game in hand) == deals(seeds)
    assert len(hands) == seats


def test_two_workers_share_only_the_last_length():
    one, other = ({len(game.secret) for game in hand} for hand in dealt(deals(1), True, 2))
    assert len(one & other) <= 1


def test_a_lone_pile_is_played_in_order():
    assert dealt(deals(2), False, 1) == [deals(2)]


def test_a_seat_keeps_its_process():
    left = {0: list(range(0, 100, 2)), 1: list(range(1, 100, 2))}
    with Pool(2) as pool:
        job = Job(lambda *_: os.getpid())
        outcomes = pool.serve(job, lambda seat: [left[seat].pop()] if left[seat] else [])
        seen = {(task % 2, outcome.result) for task, outcome in outcomes}
    assert len(seen) == len({pid for _, pid in seen}) == 2
