"""The seam between models and players: a prior gives a belief, and guessers ask nothing else."""

from dataclasses import dataclass
from typing import Protocol

from lmsolve.board import Answer, Board, Letter
from lmsolve.errors import InputError, check_count
from lmsolve.fragments.fragment import Fragment, check_evidence
from lmsolve.inference.posterior import MAX_ANSWERS as MAX_ANSWERS
from lmsolve.inference.posterior import Posterior
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats
from lmsolve.text import BLANK, BOARD_TOKEN


class Belief(Protocol):
    """One distribution over the phrases that fit one board, and four questions to ask of it."""

    def letters(self) -> list[Letter]:
        """Each letter not yet called, with the chance that it shows and the bits that it tells."""
        ...

    def blanks(self) -> Floats:
        """Blanks × the prior's alphabet: the probability that each blank holds each letter."""
        ...

    def answers(self, k: int = 5) -> list[Answer]:
        """The `k` likeliest whole phrases, likeliest first, or as many as there are."""
        ...

    def probability(self, text: str) -> float:
        """The probability that the secret is this phrase."""
        ...


class Prior(Protocol):
    """A distribution over phrases. It never changes, so its beliefs may be remembered."""

    @property
    def alphabet(self) -> str:
        """The letters that its phrases are spelled in."""
        ...

    def belief(self, board: Board | Fragment) -> Belief:
        """What is left of it once the board has ruled some phrases out.

        Guessers give it only boards, so a prior of your own need not take a fragment.
        """
        ...


@dataclass(frozen=True)
class ModelPrior:
    """A `Model` as a prior. Its beliefs are `Posterior`s, which are exact with no width."""

    model: Model
    width: int | None = None

    @property
    def alphabet(self) -> str:
        return self.model.alphabet

    def belief(self, board: Board | Fragment) -> Belief:
        return Posterior(self.model, board, self.width)

    def at_width(self, width: int) -> Prior:
        return ModelPrior(self.model, width)


def as_prior(source: Prior | Model, width: int | None = None) -> Prior:
    """A model or a prior as a prior, and for anything else a message that says what to do."""
    prior = ModelPrior(source) if isinstance(source, Model) else source
    if isinstance(prior, type) or not (hasattr(prior, "belief") and hasattr(prior, "alphabet")):
        raise InputError(f"{prior!r:.60} is not a model or a prior: {_advice(prior)}")
    if width is None:
        return prior
    check_count("the width", width)
    if not hasattr(prior, "at_width"):
        raise InputError(f"a width prunes a model, and a {type(prior).__name__} has none to prune")
    narrowed: Prior = prior.at_width(width)
    return narrowed


def belief(prior: Prior | Model, board: Board | Fragment) -> Belief:
    """What a prior or a model believes about a board or a fragment."""
    check_evidence(board)
    prior = as_prior(prior)
    return prior.belief(board.spelled(prior.alphabet))


def word_blanks(board: Board) -> list[list[int]]:
    """For each word that has blanks, their places in the pattern."""
    words = (range(*word.span()) for word in BOARD_TOKEN.finditer(board.pattern))
    return [at for word in words if (at := [i for i in word if board.pattern[i] == BLANK])]


def _advice(given: object) -> str:
    if isinstance(given, type):
        return "give an instance of that class"
    if callable(given):
        return "to judge phrases by a scorer, use Rescored(model, scorer)"
    if isinstance(given, str):
        return "load(name) opens a model"
    if isinstance(given, dict | list | tuple | set):
        return "Weighted(phrases) or train(words) makes one"
    return "a prior has an alphabet and belief(board)"
