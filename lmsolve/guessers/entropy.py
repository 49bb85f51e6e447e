"""The entropy guesser: call the letter that tells most for the risk."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lmsolve.board import Answer, Board, Letter
from lmsolve.errors import InputError, check_probability
from lmsolve.guessers import bonus
from lmsolve.inference.posterior import Posterior
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats

OBJECTIVES = ("misses", "bits")
LETTER_WIDTH = 400  # a letter depends far less on the rare words than an answer's probability does
_CERTAIN = 1 - 1e-9
_FREE = 1e15  # puts a certain letter before all others, even if it tells nothing


@dataclass(frozen=True)
class EntropyGuesser:
    """Plays any board from a model's posterior.

    objective:  "misses" for the most bits per expected miss, "bits" for information alone
    confidence: the probability at which `solve` offers the top answer; None for never
    """

    model: Model
    objective: str = "misses"
    confidence: float | None = None

    def __post_init__(self) -> None:
        if self.objective not in OBJECTIVES:
            raise InputError(f"objective is {' or '.join(OBJECTIVES)}, not {self.objective!r}")
        check_probability("confidence", self.confidence or 0)

    @property
    def alphabet(self) -> str:
        return self.model.alphabet

    def guess(self, board: Board) -> str:
        """The best letter not yet called."""
        if board.solved:
            raise InputError("the board has no blanks left")
        posterior = self._quick(board)
        if not posterior.uncalled:
            raise InputError("every letter has been called")
        return posterior.uncalled[int(self._order(posterior)[0])]

    def letters(self, board: Board) -> list[Letter]:
        """Every letter not yet called, best first."""
        posterior = self._quick(board)
        letters = posterior.letters()
        return [letters[i] for i in self._order(posterior)]

    def _quick(self, board: Board) -> Posterior:
        return Posterior(self.model, board, LETTER_WIDTH)

    def _order(self, posterior: Posterior) -> NDArray[np.intp]:
        """Places in `posterior.uncalled`, best first."""
        hit, bits = posterior.worth()
        if self.objective == "bits":
            merit = bits
        elif posterior.board.lives == 1:
            merit = hit
        else:
            merit = bits / np.maximum(1 - hit, 1e-12) + _FREE * (hit > _CERTAIN)
        # Ties go to the likelier letter. Rounding errors must break none, hence single precision,
        # and an offset for merits that are all but 0.
        return np.lexsort((-hit.astype(np.float32), -(merit + 1e-3).astype(np.float32)))

    def blanks(self, board: Board) -> Floats:
        """Blanks × the model's alphabet: the probability that each blank holds each letter."""
        return Posterior(self.model, board).blanks()

    def answers(self, board: Board, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases."""
        return Posterior(self.model, board).answers(k)

    def solve(self, board: Board) -> str | None:
        """The top answer, once it is as likely as `confidence` asks."""
        if self.confidence is None:
            return None
        sure = [a for a in self.answers(board, 1) if a.probability >= self.confidence * _CERTAIN]
        return sure[0].text if sure else None

    def pick(self, board: Board, consonants: int = 3, vowels: int = 1) -> list[str]:
        """The letters to call together so that the top answer is then likeliest to be right."""
        return bonus.pick(Posterior(self.model, board), consonants, vowels)
