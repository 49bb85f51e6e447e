"""Any function of phrases as a judge: a prior proposes the candidates, and a scorer reweighs them.

Over the candidates, belief ∝ P_prior ** (1 - weight) · P_scorer ** weight. Together they keep the
probability that the prior gave them, and every other phrase keeps its own.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import ceil, fsum, inf, log2, nextafter, ulp
from typing import NamedTuple, SupportsFloat

import numpy as np

from lmsolve.board import Answer, Board, Letter, tidy
from lmsolve.cache import Cache
from lmsolve.display import ShownBelief
from lmsolve.errors import InputError, check_probability
from lmsolve.languages import fold
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import Floats
from lmsolve.priors.belief import MAX_ANSWERS, Belief, Prior, as_prior, check_count
from lmsolve.priors.weighted import WeightedBelief

Scorer = Callable[[list[str], str | None], Iterable[SupportsFloat]]

DEEPEST = 2000  # answers that are tried in search of candidates that the scorer allows
CACHED_SCORES = 500_000
SURE = 0.99  # a letter this likely is worth calling whatever a slow scorer would say
OPEN = 0.25  # and it has little say where the candidates hold less of the belief than this


@dataclass(frozen=True)
class Rescored:
    """A prior whose likeliest answers to each board are reweighed by a scorer.

    scorer:     `scorer(texts, category)` gives a log2 probability for each text, or -inf to rule
                it out. If its attribute `slow` is true, guessers spare it on easy moves.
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

    def belief(self, board: Board) -> "RescoredBelief":
        board = asked = board.spelled(self.alphabet)
        if isinstance(self.prior, Model) and not self.prior.knows_category(board.category or ""):
            asked = replace(board, category=None)  # it is for the scorer, and needs no notice
        return RescoredBelief(self, board, as_prior(self.prior).belief(asked))

    def at_width(self, width: int) -> Prior:
        return replace(self, prior=as_prior(self.prior, width))

    def scores(self, texts: Iterable[str], category: str | None = None) -> list[float]:
        """The scorer's verdicts. It is asked only about texts that it has not seen."""
        keys = [(text, category) for text in texts]
        return self._scores.get_all(keys, partial(self._ask, category=category), self.batch)

    def _ask(self, keys: list[tuple[str, str | None]], category: str | None) -> list[float]:
        texts = [text for text, _ in keys]
        name = f"the scorer {getattr(self.scorer, '__qualname__', None) or repr(self.scorer):.80}"
        try:
            scores = list(map(float, self.scorer(texts.copy(), category)))
        except Exception as error:
            raise InputError(
                f"{name} failed on {len(texts)} texts, such as {texts[0]!r:.60}: "
                f"{type(error).__name__}: {error}"
            ) from error
        if len(scores) != len(texts):
            raise InputError(f"{name} gave {len(scores)} scores for {len(texts)} texts")
        for text, score in zip(texts, scores, strict=True):
            if not score < inf:
                raise InputError(f"{name} gave {score} for {text!r:.60}, not a log2 probability")
        return scores

    @cached_property
    def _scores(self) -> Cache[float]:
        return Cache(CACHED_SCORES)


class Verdict(NamedTuple):
    """The candidates alone, as the prior weighed them and as they are weighed now."""

    before: WeightedBelief
    after: WeightedBelief
    mass: float  # their share of the whole belief
    others: bool  # whether any other phrase fits the board


class RescoredBelief(ShownBelief):
    """The prior's belief, with the candidates' part taken out and put back reweighed.

    Each figure is therefore the prior's + mass · (after - before). That is exact for every
    probability, and for bits it leaves out how the candidates overlap with the other phrases.
    If the scorer rules every candidate out, there are no answers, and the prior's letters stand.
    """

    def __init__(self, prior: Rescored, board: Board, base: Belief) -> None:
        self.prior, self.board, self.base = prior, board, base
        self._verdict: Verdict | None = None

    def letters(self) -> list[Letter]:
        before, after, mass, others = self._judged()
        if after.probabilities and not others:
            return after.letters()
        letters = list(map(Letter._make, self.base.letters()))
        if not after.probabilities:
            return letters
        old, new = ({option.letter: option for option in b.letters()} for b in (before, after))
        for i, (c, hit, bits) in enumerate(letters):
            if 0 < hit < 1:  # what was impossible or certain stays so, and nothing else becomes so
                hit = _uncertain(hit + mass * (new[c].hit - old[c].hit))
            letters[i] = Letter(c, hit, max(bits + mass * (new[c].bits - old[c].bits), 0.0))
        return letters

    def blanks(self) -> Floats:
        before, after, mass, others = self._judged()
        if after.probabilities and not others:
            return after.blanks()
        blanks = np.array(self.base.blanks(), np.float64)
        if after.probabilities:
            blanks += mass * (after.blanks() - before.blanks())
        return np.clip(blanks, 0, 1)

    def answers(self, k: int = 5) -> list[Answer]:
        before, after, mass, others = self._judged()
        best = after.answers(k)
        if not (best and others):
            return best
        best = [Answer(text, _uncertain(mass * p)) for text, p in best]
        if len(best) == k and best[-1].probability >= mass * min(before.probabilities.values()):
            return best  # no other phrase is likelier than the least of the candidates was
        answers = self.base.answers(min(len(before.probabilities) + k, MAX_ANSWERS))
        best += [Answer(text, p) for text, p in answers if text not in before.probabilities]
        return sorted(best, key=lambda answer: -answer.probability)[:k]

    def probability(self, text: str) -> float:
        before, after, mass, others = self._judged()
        text = tidy(fold(text, self.prior.alphabet))
        if not (after.probabilities and others):
            return after.probability(text)
        if text not in before.probabilities:
            return self.base.probability(text)
        return _uncertain(mass * after.probability(text)) if text in after.probabilities else 0.0

    def easy_letters(self) -> list[Letter]:
        """The prior's letters among which to choose without a slow scorer; none if it is needed."""
        if not getattr(self.prior.scorer, "slow", False):
            return []
        letters = list(map(Letter._make, self.base.letters()))
        if sure := [option for option in letters if option.hit >= SURE]:
            return sure
        mass = sum(p for _, p in self.base.answers(self.prior.candidates))
        return letters if mass < OPEN else []

    def _judged(self) -> Verdict:
        if self._verdict is None:
            answers, scores, others = self._candidates()
            weight = self.prior.weight
            logs = {
                text: (1 - weight) * log2(p) + weight * score
                for (text, p), score in zip(answers.items(), scores, strict=True)
                if score > -inf
            }
            top = max(logs.values(), default=0)
            weights = {text: 2 ** max(log - top, -1000) for text, log in logs.items()}
            among = partial(WeightedBelief, self.board, self.prior.alphabet)
            self._verdict = Verdict(among(answers), among(weights), fsum(answers.values()), others)
        return self._verdict

    def _candidates(self) -> tuple[dict[str, float], list[float], bool]:
        """The likeliest answers, their scores, and whether there are others.

        Answers that are ruled out do not count, so that a strict rule still finds some to allow.
        """
        wanted = count = self.prior.candidates
        while True:
            found = [(text, p) for text, p in self.base.answers(count + 1) if p > 0]
            answers, others = dict(found[:count]), len(found) > count
            scores = self.prior.scores(answers, self.board.category)
            allowed = sum(score > -inf for score in scores)
            if allowed >= wanted or not others or count >= DEEPEST:
                return answers, scores, others
            count = min(ceil(count * wanted / max(allowed, 0.5)), DEEPEST)


def _uncertain(probability: float) -> float:
    """Rounding must not make what is in doubt look impossible or certain."""
    return min(max(probability, ulp(0)), nextafter(1, 0))
