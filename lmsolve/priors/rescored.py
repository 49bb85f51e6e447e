"""Any function of phrases as a judge: a prior proposes the candidates, and a scorer reweighs them.

This file holds the prior and its dealings with the scorer. `verdicts` has its belief.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import SupportsFloat

from lmsolve.board import Board
from lmsolve.errors import InputError, check_count, check_probability, described
from lmsolve.fragments.fragment import Fragment, check_evidence
from lmsolve.lm.model import Model
from lmsolve.memory import Memory
from lmsolve.priors.belief import MAX_ANSWERS, Prior, as_prior
from lmsolve.priors.verdicts import RescoredBelief

Scorer = Callable[[list[str], str | None], Iterable[SupportsFloat] | Mapping[str, SupportsFloat]]

CACHED_SCORES = 500_000


@dataclass(frozen=True)
class Rescored:
    """A prior whose likeliest answers to each board are reweighed by a scorer.

    scorer:     `scorer(texts, category)` gives a log2 probability for each text, or -inf to rule
                it out. If its attribute `slow` is true, guessers spare it on easy moves, and it
                is taken to rule nothing out until it has ruled out a candidate.
    weight:     the scorer's say, from 0 to 1; at 0 it only rules texts out
    candidates: how many answers are reweighed, not counting those ruled out
    batch:      the most texts in one call of the scorer
    """

    prior: Prior | Model
    scorer: Scorer
    weight: float = 0.6
    candidates: int = 40
    batch: int = 256

    def __post_init__(self) -> None:
        as_prior(self.prior)
        if not callable(self.scorer):
            raise InputError(
                f"the scorer {self.scorer!r:.60} is not a function: give scorer(texts, category), "
                "such as NeuralScorer(name) or model.scores"
            )
        check_probability("the weight", self.weight)
        check_count("the number of candidates", self.candidates)
        check_count("the batch", self.batch)
        if self.candidates >= MAX_ANSWERS:
            raise InputError(f"ask for fewer than {MAX_ANSWERS:,} candidates")

    @property
    def alphabet(self) -> str:
        return self.prior.alphabet

    def belief(self, board: Board | Fragment) -> RescoredBelief:
        check_evidence(board)
        board = asked = board.spelled(self.alphabet)
        if isinstance(self.prior, Model) and not self.prior.knows_category(board.category or ""):
            asked = replace(board, category=None)  # it is for the scorer, and needs no notice
        return RescoredBelief(self, board, as_prior(self.prior).belief(asked))

    def at_width(self, width: int) -> Prior:
        return replace(self, prior=as_prior(self.prior, width))

    def scores(self, texts: Iterable[str], category: str | None = None) -> list[float]:
        """The scorer's verdicts. It is asked only about texts that it has not seen."""
        keys = [(text, category) for text in texts]
        return self._scores.get_all(keys, self._ask, self.batch)

    def _ask(self, keys: list[tuple[str, str | None]]) -> list[float]:
        texts, category = [text for text, _ in keys], keys[0][1]
        name = f"the scorer {getattr(self.scorer, '__qualname__', None) or repr(self.scorer):.80}"
        try:
            given = self.scorer(texts.copy(), category)
            if isinstance(given, Set):
                raise TypeError("it gave a set, which has no order")
            scores = [
                *map(float, [given[t] for t in texts] if isinstance(given, Mapping) else given)
            ]
        except Exception as error:
            raise InputError(
                f"{name} failed on {len(texts)} texts, such as {texts[0]!r:.60}: {described(error)}"
            ) from error
        if len(scores) != len(texts):
            raise InputError(f"{name} gave {len(scores)} scores for {len(texts)} texts")
        for text, score in zip(texts, scores, strict=True):
            if not score < inf:
                raise InputError(f"{name} gave {score} for {text!r:.60}, not a log2 probability")
        return scores

    @cached_property
    def _scores(self) -> Memory[float]:
        return Memory(CACHED_SCORES)
