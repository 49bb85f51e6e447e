"""The entropy guesser: call the letter that tells most for the risk."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from operator import attrgetter

import numpy as np

from lmsolve.board import Answer, Board, Letter
from lmsolve.errors import InputError, check_probability
from lmsolve.fragments.fragment import Fragment, require_board
from lmsolve.guessers import bonus
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats
from lmsolve.memory import Memory
from lmsolve.priors.belief import Belief, Prior, as_prior, belief

OBJECTIVES = ("misses", "bits")
CACHED_BELIEFS = 26  # they are large; this is one game's, which a sweep asks about again at its end
CACHED_GUESSES = 2**15  # they are small, and games open alike
WORTH_A_MISS = 0.01  # bits; where no letter tells as much, the answer is known and hits matter
_CERTAIN = 1 - 1e-9
_FREE = 1e15  # puts a certain letter before all others, even if it tells nothing
_NOTHING = 1e-10  # merit that is only rounding error
_ROUNDING = 1e-7  # figures this near are equal, so that rounding errors break no tie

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

    def belief(self, board: Board | Fragment) -> Belief:
        """What every other method reads."""
        return self._kept(board).belief if isinstance(board, Board) else belief(self.prior, board)

    def guess(self, board: Board) -> str:
        """The best letter not yet called: the first of `letters`."""
        if require_board(board).solved:
            raise InputError("the board has no blanks left")
        if letter := self._choice(board):
            return letter
        raise InputError("every letter has been called")

    def letters(self, board: Board) -> list[Letter]:
        """Every letter not yet called, best first."""
        letters, first = self._kept(require_board(board)).letters(), self._choice(board)
        ranked = sorted(
            zip(self._merits(letters, board.lives), map(Letter._make, letters), strict=True),
            key=lambda pair: (pair[1].letter != first, -round(pair[0], 7), -round(pair[1].hit, 7)),
        )
        return [option for _, option in ranked]

    def blanks(self, board: Board) -> Floats:
        """Blanks × the alphabet: the probability that each blank holds each letter."""
        return np.array(self.belief(require_board(board)).blanks(), np.float64)

    def answers(self, board: Board | Fragment, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases."""
        return list(map(Answer._make, self.belief(board).answers(k)))

    def solve(self, board: Board | Fragment) -> str | None:
        """The top answer, once it is as likely as `confidence` asks."""
        if self.confidence is None:
            return None
        sure = [a for a in self.answers(board, 1) if a.probability >= self.confidence * _CERTAIN]
        return sure[0].text if sure else None

    def pick(self, board: Board, consonants: int = 3, vowels: int = 1) -> list[str]:
        """The letters to call together so that the top answer is then likeliest to be right."""
        board = require_board(board).spelled(self.alphabet)
        letters = list(map(Letter._make, self._kept(board).letters()))
        answers = self.answers(board, bonus.PHRASES)
        return bonus.pick(board, self.alphabet, letters, answers, consonants, vowels)

    def _choice(self, board: Board) -> str | None:
        return self._guesses.get((_evidence(board), board.lives), lambda: self._decide(board))

    def _decide(self, board: Board) -> str | None:
        kept = self._kept(board)
        easy = getattr(kept.belief, "easy_letters", None)  # they spare a slow scorer
        letters = (easy and self.objective == "misses" and easy()) or kept.letters()
        return self._best(letters, board.lives) if letters else None

    def _best(self, letters: Sequence[Letter], lives: int | None) -> str:
        """The letter of most merit. A tie goes to the likelier, and then to the earlier."""
        merits = self._merits(letters, lives)
        enough = max(merits) * (1 - _ROUNDING) - _NOTHING
        tied = [option for option, merit in zip(letters, merits, strict=True) if merit >= enough]
        likeliest = max([hit for _, hit, _ in tied]) * (1 - _ROUNDING)
        return next(letter for letter, hit, _ in tied if hit >= likeliest)

    def _merits(self, letters: Sequence[Letter], lives: int | None) -> list[float]:
        if self.objective == "bits":
            if any(bits >= WORTH_A_MISS for _, _, bits in letters):
                return [bits for _, _, bits in letters]
        elif lives != 1:
            return [
                bits / (1 - hit) if hit <= _CERTAIN else _FREE * (1 + bits)
                for _, hit, bits in letters
            ]
        return [hit for _, hit, _ in letters]

    def _kept(self, board: Board) -> "_KeptBelief":
        def work() -> _KeptBelief:
            return _KeptBelief(self.prior.belief(board.without_lives().spelled(self.alphabet)))

        return self._beliefs.get(_evidence(board), work)

    @cached_property
    def _beliefs(self) -> Memory["_KeptBelief"]:
        return Memory(CACHED_BELIEFS)

    @cached_property
    def _guesses(self) -> Memory[str | None]:
        return Memory(CACHED_GUESSES)


@dataclass(slots=True)
class _KeptBelief:
    """A belief, and its letters once it has been asked for them."""

    belief: Belief
    _letters: list[Letter] | None = None

    def letters(self) -> list[Letter]:
        if self._letters is None:
            self._letters = list(self.belief.letters())
        return self._letters
