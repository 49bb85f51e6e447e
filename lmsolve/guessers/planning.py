"""The planning guesser: call the letter that wins most often with the lives that are left."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Board
from lmsolve.errors import InputError
from lmsolve.guessers import lookahead
from lmsolve.guessers.entropy import EntropyGuesser
from lmsolve.inference.posterior import Posterior
from lmsolve.lm.symbols import FIRST, Codes, Floats
from lmsolve.text import BLANK, BOARD_TOKEN

FULL_WIDTH = 26  # even where a few accented letters swell the alphabet
PHRASES = 300  # that are planned over, where several words are open
COVERED = 0.99  # the part of the posterior that the answers planned over must hold
CACHED_PLANS = 2**15


class Plan(NamedTuple):
    letter: str | None  # None where no letter does better than another
    wins: float


@dataclass(frozen=True)
class PlanningGuesser(EntropyGuesser):
    """Searches the game to its end, trying the `width` likeliest letters at each board.

    At full width (None, 26, or all the alphabet) it takes as long as it needs, and on a known
    list its play is the best there is. It plays as `EntropyGuesser` where lives have no limit, the
    board is partial, the answers cannot be listed, or the search is too long.
    """

    width: int | None = 4
    # Games open alike, and openings are the longest searches.
    _plans: dict[Board, Plan | None] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width is not None and not (isinstance(self.width, int) and self.width >= 1):
            raise InputError(f"the width is a whole number from 1, not {self.width!r}")

    def _order(self, posterior: Posterior) -> NDArray[np.intp]:
        """The planned letter, then the rest as `EntropyGuesser` has them."""
        planned, order = (plan := self._plan(posterior)) and plan.letter, super()._order(posterior)
        return np.array(sorted(order, key=lambda i: posterior.uncalled[i] != planned), np.intp)

    def win_rate(self, board: Board) -> float:
        """The chance of winning from here as planned: at full width, the best that is possible."""
        if board.solved:
            return 1.0
        if (plan := self._plan(self._quick(board))) is None:
            raise InputError("this board is beyond the planner's reach")
        return plan.wins

    def _plan(self, posterior: Posterior) -> Plan | None:
        try:
            return self._plans[posterior.board]
        except KeyError:
            if len(self._plans) >= CACHED_PLANS:
                self._plans.clear()
        plan = self._plans[posterior.board] = self._search(posterior)
        return plan

    def _search(self, posterior: Posterior) -> Plan | None:
        board = posterior.board
        if board.lives is None or board.partial or not posterior.possible:
            return None
        if not 0 < board.pattern.count(BLANK) <= lookahead.MAX_BLANKS:
            return None
        fillings, probabilities = _answers(posterior)
        if (covered := min(float(probabilities.sum()), 1)) < COVERED:
            return None
        if len(fillings) <= board.lives:
            return Plan(None, covered)
        weights = np.ceil(probabilities / probabilities.max() * 2**32).astype(np.int64)
        narrow = self.width and self.width < min(FULL_WIDTH, len(self.alphabet))
        width = self.width if narrow else None
        if (found := lookahead.best_play(fillings, weights, board.lives, width)) is None:
            return None
        code, lost = found
        letter = None if code == lookahead.NO_LETTER else self.model.codec.symbols[code - FIRST]
        return Plan(letter, covered * (1 - lost / int(weights.sum())))


def _answers(posterior: Posterior) -> tuple[Codes, Floats]:
    """Ways to fill the blanks, with their probabilities: all of one word, or the best phrases."""
    words = BOARD_TOKEN.findall(posterior.board.pattern)
    first, *others = (i for i, word in enumerate(words) if BLANK in word)
    if others:
        return posterior.fillings(PHRASES)
    spellings, probabilities = posterior.spellings(first)
    return spellings[:, [square == BLANK for square in words[first]]], probabilities
