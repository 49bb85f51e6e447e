"""The entropy guesser: call the letter that tells most for the risk."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from lmsolve.board import Answer, Board, Letter
from lmsolve.cache import Cache
from lmsolve.errors import InputError, check_probability
from lmsolve.guessers import bonus
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats
from lmsolve.priors.belief import Belief, Prior, as_prior

OBJECTIVES = ("misses", "bits")
CACHED_BELIEFS = 8  # they are large, and serve the several questions asked of one board
CACHED_LETTERS = 4096  # they are small, and games open alike
_CERTAIN = 1 - 1e-9
_FREE = 1e15  # puts a certain letter before all others, even if it tells nothing

# All that a board says of the secret, which is all but its lives.
_evidence = attrgetter(*(field.name for field in fields(Board) if field.name != "lives"))


@dataclass(frozen=True)
class EntropyGuesser:
    """Plays any board from one belief about it.

    model:      a `Model`, or any other prior
    objective:  "misses" for the most bits per expected miss, "bits" for information alone
    confidence: the probability at which `solve` offers the top answer; None for never
    width:      how far a model is pruned, as in `Posterior`; None for not at all
    """

    model: Prior | Model
    objective: str = "misses"
    confidence: float | None = None
    width: int | None = None

    def __post_init__(self) -> None:
        if self.objective not in OBJECTIVES:
            raise InputError(f"objective is {' or '.join(OBJECTIVES)}, not {self.objective!r}")
        check_probability("confidence", self.confidence or 0)
        _ = self.prior  # what is no prior is refused now, and not at the first guess

    @cached_property
    def prior(self) -> Prior:
        return as_prior(self.model, self.width)

    @property
    def alphabet(self) -> str:
        return self.model.alphabet

    def belief(self, board: Board) -> Belief:
        """What every other method reads."""

        def work() -> Belief:
            evidence = board if board.lives is None else replace(board, lives=None)
            return self.prior.belief(evidence.spelled(self.alphabet))

        return self._beliefs.get(_evidence(board), work)

    def guess(self, board: Board) -> str:
        """The best letter not yet called: the first of `letters`."""
        if board.solved:
            raise InputError("the board has no blanks left")
        if first := self._first(board):
            return first
        if not (letters := self._figures(board)):
            raise InputError("every letter has been called")
        return letters[self._order(letters, board.lives)[0]].letter

    def letters(self, board: Board) -> list[Letter]:
        """Every letter not yet called, best first."""
        letters, first = self._figures(board), self._first(board)
        ranked = [letters[i] for i in self._order(letters, board.lives)]
        return sorted(ranked, key=lambda option: option.letter != first)

    def blanks(self, board: Board) -> Floats:
        """Blanks × the alphabet: the probability that each blank holds each letter."""
        return np.array(self.belief(board).blanks(), np.float64)

    def answers(self, board: Board, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases."""
        return list(map(Answer._make, self.belief(board).answers(k)))

    def solve(self, board: Board) -> str | None:
        """The top answer, once it is as likely as `confidence` asks."""
        if self.confidence is None:
            return None
        sure = [a for a in self.answers(board, 1) if a.probability >= self.confidence * _CERTAIN]
        return sure[0].text if sure else None

    def pick(self, board: Board, consonants: int = 3, vowels: int = 1) -> list[str]:
        """The letters to call together so that the top answer is then likeliest to be right."""
        board = board.spelled(self.alphabet)
        answers = self.answers(board, bonus.PHRASES)
        return bonus.pick(board, self.alphabet, self._figures(board), answers, consonants, vowels)

    def _first(self, board: Board) -> str | None:
        """A letter that is chosen without the figures, as where they are slow and the move easy."""
        if not (self.objective == "misses" and getattr(self.prior, "slow", False)):
            return None
        easy: list[Letter] = getattr(self.belief(board), "easy_letters", list)()
        return easy[self._order(easy, board.lives)[0]].letter if easy else None

    def _figures(self, board: Board) -> list[Letter]:
        """The belief's letters, in its own order."""
        return self._letters.get(
            _evidence(board), lambda: list(map(Letter._make, self.belief(board).letters()))
        )

    def _order(self, letters: Sequence[Letter], lives: int | None) -> list[int]:
        """Places in `letters`, best first."""
        if not letters:
            return []
        hit, bits = np.array(list(zip(*letters, strict=True))[1:], np.float64)
        if self.objective == "bits":
            merit = bits
        elif lives == 1:
            merit = hit
        else:
            merit = bits / np.maximum(1 - hit, 1e-12) + _FREE * (hit > _CERTAIN)
        # Ties go to the likelier letter. Rounding errors must break none, hence single precision,
        # and an offset for merits that are all but 0.
        order = np.lexsort((-hit.astype(np.float32), -(merit + 1e-3).astype(np.float32)))
        return list(order.tolist())

    @cached_property
    def _beliefs(self) -> Cache[Belief]:
        return Cache(CACHED_BELIEFS)

    @cached_property
    def _letters(self) -> Cache[list[Letter]]:
        return Cache(CACHED_LETTERS)
