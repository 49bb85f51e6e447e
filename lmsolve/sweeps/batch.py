"""Hit probabilities for many boards at once, as targets for training a network."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.guessers.entropy import EntropyGuesser
from lmsolve.lm.model import Model
from lmsolve.sweeps.workers import pool, spread

TASK = 100  # boards


def hit_probabilities(
    model: Model, boards: Iterable[Board], *, workers: int | None = None, cluster: str | None = None
) -> NDArray[np.float64]:
    """An array, boards × `model.alphabet`: the probability that calling each letter is a hit.

    Letters already called get 0, and so does every letter of a solved board. `workers` is a number
    of processes, by default one a core; `cluster` is the address of a dask scheduler.
    """
    rest = iter(boards)
    tasks = iter(lambda: list(islice(rest, TASK)), [])
    with pool(workers, cluster):
        blocks = list(spread(_hits, EntropyGuesser(model), tasks))
    return np.concatenate([np.empty((0, len(model.alphabet))), *blocks])


def _hits(guesser: EntropyGuesser, boards: list[Board]) -> NDArray[np.float64]:
    hits = np.zeros((len(boards), len(guesser.alphabet)))
    for row, board in zip(hits, boards, strict=True):
        if not isinstance(board, Board):
            raise InputError(f"{board!r:.40} is not a Board; Board.parse makes one from text")
        if not board.solved:
            chances = {option.letter: option.hit for option in guesser.letters(board)}
            row[:] = [chances.get(letter, 0.0) for letter in guesser.alphabet]
    return hits
