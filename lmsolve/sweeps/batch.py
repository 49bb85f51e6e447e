"""Hit probabilities for many boards at once, as targets for training a network."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.lm.model import Model
from lmsolve.priors.belief import Prior, as_prior, belief
from lmsolve.sweeps.play.workers.placing import open_pools

TASK = 100  # boards


def hit_probabilities(
    model: Prior | Model,
    boards: Iterable[Board],
    *,
    width: int | None = None,
    workers: int | None = None,
    cluster: str | None = None,
) -> NDArray[np.float64]:
    """An array, boards × `model.alphabet`: the probability that calling each letter is a hit.

    `model` is any prior. Letters already called get 0, and so does every letter of a solved board.
    `workers` is a number of processes, by default one a core; `cluster` is a dask address.
    """
    prior, blocks = as_prior(model, width), {-1: np.empty((0, len(model.alphabet)))}
    with open_pools(workers, cluster, ".") as pools:
        here = workers == 1 and not cluster
        placement = pools.place("the prior", [] if here or isinstance(model, Model) else [prior])
        job = placement.job(partial(_hits, prior))
        for (number, _), outcome in placement.pool.map(job, _tasks(boards)):
            blocks[number] = outcome.needed("a worker was lost")
    return np.concatenate([blocks.pop(number) for number in sorted(blocks)])


def _tasks(boards: Iterable[Board]) -> Iterator[tuple[int, list[Board]]]:
    def checked(board: Board) -> Board:
        if not isinstance(board, Board):
            raise InputError(f"{board!r:.40} is not a Board; Board.parse makes one from text")
        return board

    rest = map(checked, boards)
    return enumerate(iter(lambda: list(islice(rest, TASK)), []))


def _hits(prior: Prior, task: tuple[int, list[Board]], _: object) -> NDArray[np.float64]:
    hits = np.zeros((len(task[1]), len(prior.alphabet)))
    for row, board in zip(hits, task[1], strict=True):
        if not board.solved:
            chances = {letter: hit for letter, hit, _ in belief(prior, board).letters()}
            row[:] = [chances.get(letter, 0.0) for letter in prior.alphabet]
    return hits
