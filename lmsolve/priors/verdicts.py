"""What a `Rescored` prior believes, once its scorer has given its verdicts.

Over the candidates, belief ∝ P_prior ** (1 - weight) · P_scorer ** weight. Those that are allowed
keep, together, the probability that the prior gave them. Every other text keeps its own, unless
the scorer rules it out. What is left is then scaled to sum to 1.

The other texts are too many to ask about, so some are drawn at random. If the scorer allows them
all, each figure is the prior's, corrected by the change among the candidates. If not, the allowed
ones stand for all the others, and no figure is taken from the prior.
"""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from math import ceil, fsum, inf, log2, nextafter, ulp
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lmsolve.board import Answer, Board, Letter, tidy
from lmsolve.display import ShownBelief, shorten
from lmsolve.errors import InputError, check_count
from lmsolve.fragments.fragment import Fragment, likeliest_first, words_of
from lmsolve.languages import fold
from lmsolve.lm.symbols import Floats
from lmsolve.priors.belief import MAX_ANSWERS
from lmsolve.priors.weighted import WeightedBelief

if TYPE_CHECKING:
    from lmsolve.priors.rescored import Rescored

DEEPEST = 2000  # answers that are tried in search of candidates that the scorer allows
PROBES = 500  # texts that are drawn to learn whether the scorer rules any out
SAMPLES = 3000  # allowed texts that are then sought
MANY_DRAWS = 20_000  # in that search, if the scorer is slow or has allowed none
MOST_DRAWS = 200_000  # and otherwise
SURE = 0.99  # a letter this likely is worth calling whatever a slow scorer would say
OPEN = 0.25  # and it has little say where the candidates hold less of the belief than this


class Verdict(NamedTuple):
    candidates: dict[str, float]  # as the prior has them, those that are ruled out among them
    after: WeightedBelief  # the allowed ones, as they are weighed now
    mass: float  # that the prior gave those
    whole: WeightedBelief | None  # texts that stand for the whole belief, if the prior's cannot
    allowed: float  # the share of the prior's belief that the scorer allows
    complete: bool  # whether the candidates are all that fits


class RescoredBelief(ShownBelief):
    """If no allowed text is found, a board has no answers and every figure is 0."""

    def __init__(self, prior: "Rescored", board: Board | Fragment, base: Any) -> None:
        self.prior, self.board, self.base = prior, board, base
        self._among = partial(WeightedBelief, board, prior.alphabet)
        self._slow = bool(getattr(prior.scorer, "slow", False))
        self._verdict: Verdict | None = None

    def letters(self) -> list[Letter]:
        """For bits, the correction leaves out how the candidates overlap with the other texts."""
        candidates, after, mass, whole, *_ = self._judged()
        if whole:
            return whole.letters()
        letters = list(map(Letter._make, self.base.letters()))
        old, new = ({x.letter: x for x in b.letters()} for b in (self._among(candidates), after))
        for i, (c, hit, bits) in enumerate(letters):
            if 0 < hit < 1:  # what was impossible or certain stays so, and nothing else becomes so
                hit = _uncertain(hit + mass * (new[c].hit - old[c].hit))
            letters[i] = Letter(c, hit, max(bits + mass * (new[c].bits - old[c].bits), 0.0))
        return letters

    def blanks(self) -> Floats:
        return self._figures(lambda belief: belief.blanks())

    def breaks(self) -> list[float]:
        return list(self._figures(lambda belief: belief.breaks()).tolist())

    def squares(self) -> list[dict[str, float]]:
        symbols = sorted({symbol for square in self.base.squares() for symbol in square})
        rows = self._figures(lambda b: [[each.get(s, 0) for s in symbols] for each in b.squares()])
        pairs = (zip(symbols, row, strict=True) for row in rows.tolist())
        return [likeliest_first({symbol: p for symbol, p in row if p}) for row in pairs]

    def answers(self, k: int = 5) -> list[Answer]:
        check_count("the number of answers", k, 0)
        candidates, after, mass, whole, allowed, complete = self._judged()
        if complete:
            return after.answers(k)
        found = {text: mass * p for text, p in after.probabilities.items()}
        best = sorted(found.values(), reverse=True)[:k]
        if k and (len(best) < k or best[-1] < min(candidates.values())):  # or no other is likelier
            others = dict(self.base.answers(min(len(candidates) + k, MAX_ANSWERS)))
            texts = [text for text in others if text not in candidates]
            found |= {
                t: others[t] for t in (texts if self._slow and not whole else self._kept(texts))
            }
            drawn = [text for text in (whole.probabilities if whole else ()) if text not in found]
            found |= {text: self.base.probability(text) for text in drawn}
        ranked = sorted(found.items(), key=lambda pair: -pair[1])[:k]
        scale = max(allowed, fsum(found.values()))  # which an estimate may have put too low
        return [Answer(text, _uncertain(p / scale)) for text, p in ranked]

    def probability(self, text: str) -> float:
        if not self.possible:
            return 0.0
        candidates, after, mass, _, allowed, complete = self._judged()
        text = tidy(fold(text, self.prior.alphabet))
        if text not in candidates and isinstance(self.board, Fragment):
            text = " ".join(words_of(text, self.prior.alphabet))
        if complete:
            return after.probability(text)
        before = (
            mass * after.probability(text) if text in candidates else self.base.probability(text)
        )
        return _uncertain(before / max(allowed, before)) if before and self._kept([text]) else 0.0

    @property
    def possible(self) -> bool:
        if not getattr(self.base, "possible", True):
            return False
        verdict = self._judged()
        return bool(verdict.candidates and verdict.allowed)

    @property
    def evidence(self) -> float:
        return float(self.base.evidence + log2(self._judged().allowed)) if self.possible else -inf

    def sample(self, n: int = 1, seed: int = 0) -> list[str]:
        """Draw from the prior, pass over what is ruled out, and draw the candidates afresh."""
        candidates, after, _, whole, allowed, complete = self._judged()
        if not candidates:
            return []
        if whole and (complete or n >= MOST_DRAWS * allowed or not hasattr(self.base, "sample")):
            return whole.sample(n, seed)
        texts, seeds = self.base.sample(0, seed), random.Random(int(seed))
        while len(texts) < n:
            drawn = self.base.sample(ceil((n - len(texts)) / allowed), seeds.getrandbits(32))
            texts += drawn if self._slow and not whole else self._kept(drawn)
        afresh = iter(after.sample(n, seeds.getrandbits(32)) if after.probabilities else ())
        return [next(afresh) if text in candidates else text for text in texts[:n]]

    def easy_letters(self) -> list[Letter]:
        """The prior's letters among which to choose without a slow scorer; none if it is needed."""
        if not self._slow:
            return []
        letters = list(map(Letter._make, self.base.letters()))
        if sure := [option for option in letters if option.hit >= SURE]:
            return sure
        mass = sum(p for _, p in self.base.answers(self.prior.candidates))
        return letters if mass < OPEN else []

    def _figures(self, ask: Callable[[Any], Any]) -> Floats:
        candidates, after, mass, whole, *_ = self._judged()
        if whole:
            return np.array(ask(whole), np.float64)
        change = np.array(ask(after)) - np.array(ask(self._among(candidates)))
        figures: Floats = np.clip(np.array(ask(self.base), np.float64) + mass * change, 0, 1)
        return figures

    def _kept(self, texts: Iterable[str]) -> list[str]:
        scores = self.prior.scores(texts := list(texts), self.board.category)
        return [text for text, score in zip(texts, scores, strict=True) if score > -inf]

    def _judged(self) -> Verdict:
        if self._verdict is None:
            self._verdict = self._judge()
        return self._verdict

    def _judge(self) -> Verdict:
        candidates, complete = self._candidates()
        weight, scores = self.prior.weight, self.prior.scores(candidates, self.board.category)
        logs = {
            text: (1 - weight) * log2(p) + weight * score
            for (text, p), score in zip(candidates.items(), scores, strict=True)
            if score > -inf
        }
        top, mass = max(logs.values(), default=0), fsum(candidates[text] for text in logs)
        after = self._among({text: 2 ** max(log - top, -1000) for text, log in logs.items()})
        if not candidates:  # nothing fits, so the scorer has no say
            return Verdict(candidates, after, 0.0, None, 1.0, True)
        others = {} if complete else self._others(candidates, len(logs) < len(candidates))
        if others is None:
            return Verdict(candidates, after, mass, None, 1.0, False)
        weights = {text: mass * p for text, p in after.probabilities.items()} | others
        if not weights:
            pattern = shorten(self.board.pattern)
            message = f"the scorer rules out every text that was found for {pattern!r}"
            if isinstance(self.board, Fragment):
                raise InputError(message)
            logging.getLogger("lmsolve").warning("%s, so every figure is 0", message)
        whole = after if complete else self._among(weights)
        return Verdict(candidates, after, mass, whole, fsum(weights.values()), complete)

    def _candidates(self) -> tuple[dict[str, float], bool]:
        """The likeliest answers, and whether they are all that fits.

        Answers that are ruled out do not count, so that a strict rule still finds some to allow.
        """
        wanted = count = self.prior.candidates
        while True:
            found = [(text, p) for text, p in self.base.answers(count + 1) if p > 0]
            answers, complete = dict(found[:count]), len(found) <= count
            allowed = len(self._kept(answers))
            if allowed >= wanted or complete or count >= DEEPEST:
                return answers, complete
            count = min(ceil(count * wanted / max(allowed, 0.5)), DEEPEST)

    def _others(self, candidates: dict[str, float], strict: bool) -> dict[str, float] | None:
        """Allowed texts beyond the candidates, weighed to stand for all that are.

        It is None if the scorer was not `strict` with the candidates, and allows these too.
        """
        if self._slow and not strict:
            return None
        count, listed = PROBES, candidates
        while True:
            weights = listed | self._drawn(count, listed)
            kept = {text: weights[text] for text in self._kept(weights)}
            if not strict and len(kept) == len(weights):
                return None
            share, strict = fsum(kept.values()), True
            most = MOST_DRAWS if share and not self._slow else MANY_DRAWS
            if count * share >= 0.8 * SAMPLES or count >= most:
                return {text: weight for text, weight in kept.items() if text not in candidates}
            count = ceil(min(SAMPLES / max(share, 1 / most), most, 40 * count))
            if count >= MANY_DRAWS:  # so few are allowed that each likely one needs its true weight
                listed = {text: p for text, p in self.base.answers(DEEPEST) if p} | candidates

    def _drawn(self, count: int, listed: dict[str, float]) -> dict[str, float]:
        """Texts beyond those `listed`, whose weights sum to the rest of the belief.

        Where that is small, or the prior cannot sample, they are the next likeliest.
        """
        rest = max(1 - fsum(listed.values()), 0.0)
        weights: dict[str, float] = {}
        if rest > 0.01 and hasattr(self.base, "sample"):
            drawn = Counter(self.base.sample(count, 0))
            weights = {text: n for text, n in drawn.items() if text not in listed}
        if not weights:
            answers = self.base.answers(min(len(listed) + count // 10, MAX_ANSWERS))
            weights = {text: p for text, p in answers if p and text not in listed}
        total = fsum(weights.values())
        return {text: max(rest * weight / total, ulp(0)) for text, weight in weights.items()}


def _uncertain(probability: float) -> float:
    """Rounding must not make what is in doubt look impossible or certain."""
    return min(max(probability, ulp(0)), nextafter(1, 0))
