"""The planning guesser: call the letter that wins most often with the lives that are left."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmsolve.board import Answer, Board
from lmsolve.errors import InputError, check_count
from lmsolve.fragments.fragment import require_board
from lmsolve.guessers import lookahead
from lmsolve.guessers.entropy import EntropyGuesser
from lmsolve.guessers.fillings import fillings
from lmsolve.memory import Memory
from lmsolve.priors.belief import MAX_ANSWERS, Belief, Prior, as_prior, word_blanks
from lmsolve.text import BLANK

FULL_WIDTH = 26  # even where a few accented letters swell the alphabet
PHRASES = 300  # that are planned over, where several words are open
WORDS = MAX_ANSWERS  # that are planned over, where one word is
COVERED = 0.99  # the part of the belief that the answers planned over must hold
LONG_SHOT = 1e-3  # past that part, answers this much less likely than the first are left out
CACHED_PLANS = 64  # so that `guess` and `win_rate` share a search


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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.width is not None:
            check_count("the width", self.width)

    @cached_property
    def prior(self) -> Prior:
        return as_prior(self.model)  # this guesser's width is that of its search

    def win_rate(self, board: Board) -> float:
        """The chance of winning from here as planned: at full width, the best that is possible."""
        if require_board(board).solved:
            return 1.0
        if (plan := self._plan(board)) is None:
            raise InputError("this board is beyond the planner's reach")
        return plan.wins

    def _decide(self, board: Board) -> str | None:
        # A letter that cannot miss can do no harm, and most late boards have one.
        free = self.objective == "misses" and any(h == 1 for _, h, _ in self._kept(board).letters())
        plan = None if free else self._plan(board)
        return (plan and plan.letter) or super()._decide(board)

    def _plan(self, board: Board) -> Plan | None:
        return self._plans.get(board, lambda: self._search(board.spelled(self.alphabet)))

    def _search(self, board: Board) -> Plan | None:
        if board.lives is None or board.partial:
            return None
        if not 0 < board.pattern.count(BLANK) <= lookahead.MAX_BLANKS:
            return None
        narrow = self.width and self.width < min(FULL_WIDTH, len(self.alphabet))
        most = WORDS if len(word_blanks(board)) == 1 else PHRASES
        answers = _answers(self.belief(board), most, every=not narrow)
        if (covered := min(sum(p for _, p in answers), 1)) < COVERED:
            return None
        if len(answers) <= board.lives:
            return Plan(None, covered)
        symbols = "".join(board.uncalled(self.alphabet))
        probabilities = np.array([p for _, p in answers])
        weights = np.ceil(probabilities / probabilities.max() * 2**32).astype(np.int64)
        filled = fillings(board, answers, symbols)
        found = lookahead.best_play(filled, weights, board.lives, self.width if narrow else None)
        if found is None:
            return None
        place, lost = found
        letter = None if place == lookahead.NO_LETTER else symbols[place]
        return Plan(letter, covered * (1 - lost / int(weights.sum())))

    @cached_property
    def _plans(self) -> Memory[Plan | None]:
        return Memory(CACHED_PLANS)


def _answers(belief: Belief, most: int, every: bool) -> list[Answer]:
    """Up to `most` answers: all that there are, or all but some long shots.

    A model that spells new words has answers without end, so ever more are asked for until they
    are enough, or plainly never will be. With `every`, none is left out if all can be listed.
    """
    if every and len(answers := belief.answers(most)) < most:
        return answers
    count = PHRASES
    while len(answers := belief.answers(count)) == count < most:
        covered, (_, first), (_, last) = sum(p for _, p in answers), answers[0], answers[-1]
        enough = covered >= COVERED and last < LONG_SHOT * first
        if enough or covered + (most - count) * last < COVERED:
            break
        count = min(most, 4 * count + int((1 - covered) / last))
    return answers
