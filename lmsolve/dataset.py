"""Played games as training data: what the player saw, and what a judge believed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.games import Record
from lmsolve.games.encoding import Encoding, widened
from lmsolve.judging import check_judge
from lmsolve.lm.model import Model
from lmsolve.priors.belief import Prior, as_prior, belief


def training_data(
    records: Iterable[Record], judge: Prior | Model, *, env: Any = None
) -> dict[str, NDArray[Any]]:
    """A row for each move of the games, encoded as the Gymnasium environment encodes a board.

    squares, action_mask, lives: the observation on which the move was chosen
    hits:    for each action, the judge's probability that it would hit
    action:  the one that was played, or -1 if the move was no legal letter
    game:    the index of the move's record
    symbols: what each action calls; this alone has no row for each move

    The actions are the judge's letters, or those of `env` if one is given.
    """
    prior = as_prior(judge)
    records = [records] if isinstance(records, Record) else list(records)
    if not all(isinstance(record, Record) for record in records):
        raise InputError("give the records of games; for a sweep, those are results.records()")
    boards = [board for record in records for board in record.seen]
    moves = [move for record in records for move in record.moves]
    encoding = env.unwrapped.encoding if env is not None else _encoding(judge, boards)
    check_judge(prior, encoding.symbols)
    rows, actions = len(boards), {symbol: i for i, symbol in enumerate(encoding.symbols)}
    data: dict[str, NDArray[Any]] = {
        "squares": np.zeros((rows, encoding.squares), np.int64),
        "action_mask": np.zeros((rows, len(actions)), np.int8),
        "lives": np.zeros((rows, 1), np.int64),
        "hits": np.zeros((rows, len(actions))),
    }
    first_row: dict[Board, int] = {}  # games share their opening boards, which cost the most
    for row, board in enumerate(boards):
        for name, array in encoding.observe(board).items():
            data[name][row] = array
        first = first_row.setdefault(board.without_lives(), row)
        hits = _hits(prior, board, encoding.symbols) if first == row else data["hits"][first]
        data["hits"][row] = hits
    played = [actions.get(move.guess, -1) if move.kind == "letter" else -1 for move in moves]
    return data | {
        "action": np.array(played, np.int64),
        "game": np.array([i for i, record in enumerate(records) for _ in record.moves], np.int64),
        "symbols": np.array(list(actions)),
    }


def _encoding(judge: Prior | Model, boards: list[Board]) -> Encoding:
    """That of an environment with this model or, for another prior, with its phrases as secrets."""
    alphabet = judge.alphabet if isinstance(judge, Model) else widened(judge.alphabet)
    hidden = "".join({symbol for board in boards for symbol in board.hidden})
    return Encoding(alphabet, hidden, max((len(board.pattern) for board in boards), default=0))


def _hits(prior: Prior, board: Board, symbols: str) -> list[float]:
    chances = {option.letter: option.hit for option in belief(prior, board).letters()}
    return [chances.get(symbol, 0.0) for symbol in symbols]
