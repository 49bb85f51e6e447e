"""The whole idea of the package, in plain Python: filter, normalise, add up.

A prior gives every phrase a weight. A board rules some phrases out. The weights that are left,
divided by their total, are the belief, and each question about the game is a sum over them.
`Posterior` answers the same questions for a model with too many phrases to list.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import copy
from math import frexp, fsum, inf, ldexp, log2, nan, nextafter
from typing import Self

import numpy as np

from lmsolve.board import Answer, Board, Letter, places, tidy
from lmsolve.display import ShownBelief
from lmsolve.errors import InputError, check_count
from lmsolve.fragments.automaton import Automaton
from lmsolve.fragments.fragment import (
    Fragment,
    check_evidence,
    require_board,
    require_fragment,
    words_of,
)
from lmsolve.languages import Alphabet, Language, choose, fold
from lmsolve.lm.symbols import Floats
from lmsolve.priors.belief import word_blanks
from lmsolve.text import BLANK, is_letter

# What calling a letter shows in one word: the letter, and which of the word's blanks hold it.
Reveal = tuple[str, tuple[int, ...]]


class Weighted:
    """These whole phrases and no others, as in `Weighted({"hot dog": 3, "hot tub": 1})`.

    In a plain list of phrases, each mention counts once. Every accented letter is one of its own,
    unless a `language` says which are.
    """

    def __init__(
        self, phrases: Mapping[str, float] | Iterable[str], language: str | Language | None = None
    ) -> None:
        language = choose(language)
        weights = _added_up(phrases, language)
        self.alphabet = Alphabet(
            "".join(sorted(filter(is_letter, set("".join(weights))))), language
        )
        if not self.alphabet:
            raise InputError("give at least one phrase that has letters and a weight above 0")
        self._hold(weights)

    def __repr__(self) -> str:
        return f"<Weighted of {len(self.weights):,} phrases>"

    def belief(self, board: Board | Fragment) -> "WeightedBelief":
        check_evidence(board)
        if isinstance(board, Fragment):
            weights, scale = fitting(self.weights, board.automaton(self.alphabet), self.alphabet)
        else:
            board = board.spelled(self.alphabet)
            texts = filter(board.fits, self._by_length.get(len(board.pattern), ()))
            weights, scale = {text: self.weights[text] for text in texts}, 0.0
        evidence = _log_total(weights) + scale - self._total if weights else -inf
        return WeightedBelief(board, self.alphabet, weights, evidence)

    def reweighed(self, weights: Mapping[str, float]) -> Self:
        """A prior of only some of these phrases, in the same alphabet."""
        other = copy(self)
        other._hold(weights)
        return other

    def _hold(self, weights: Mapping[str, float]) -> None:
        self.weights, self._total = weights, _log_total(weights)
        self._by_length: dict[int, list[str]] = {}
        for text in weights:
            self._by_length.setdefault(len(text), []).append(text)


class WeightedBelief(ShownBelief):
    """The phrases that fit. If none fits a board, there are no answers and every figure is 0.

    evidence: the log2 of their share of the prior, each times its likelihood
    """

    def __init__(
        self,
        board: Board | Fragment,
        alphabet: str,
        weights: Mapping[str, float],
        evidence: float = nan,
    ) -> None:
        self.board, self.alphabet, self.evidence = board, alphabet, evidence
        scaled, _ = _scaled(weights)
        total = fsum(scaled.values())
        self.probabilities = {text: weight / total for text, weight in scaled.items()}

    @property
    def possible(self) -> bool:
        return bool(self.probabilities)

    def letters(self) -> list[Letter]:
        """A letter hits if a blank holds it. Its bits are the entropy of where, word by word."""
        holding: dict[str, list[float]] = defaultdict(list)
        blanks = self._blank_squares()
        for text, p in self.probabilities.items():
            for letter in {text[i] for i in blanks}:
                holding[letter].append(p)

        bits: dict[str, float] = defaultdict(float)
        for word in word_blanks(require_board(self.board)):
            absent: dict[str, float] = defaultdict(lambda: 1.0)
            for (letter, _), p in _reveals(self.probabilities, word).items():
                bits[letter] += _surprise(p)
                absent[letter] -= p
            for letter, p in absent.items():
                bits[letter] += _surprise(p)

        uncalled = require_board(self.board).uncalled(self.alphabet)
        return [Letter(c, self._chance(holding[c]), bits[c]) for c in uncalled]

    def blanks(self) -> Floats:
        rows = []
        for square in self._blank_squares():
            held: dict[str, float] = defaultdict(float)
            for text, p in self.probabilities.items():
                held[text[square]] += p
            rows.append([held[letter] for letter in self.alphabet])
        return np.array(rows).reshape(-1, len(self.alphabet))

    def answers(self, k: int = 5) -> list[Answer]:
        check_count("the number of answers", k, least=0)
        ranked = sorted(self._fitting().items(), key=lambda pair: (-pair[1], pair[0]))
        return [Answer(text, self._chance([p])) for text, p in ranked[:k]]

    def probability(self, text: str) -> float:
        p = self.probabilities.get(tidy(fold(text, self.alphabet)))
        if p is None and isinstance(self.board, Fragment):  # which takes no note of punctuation
            words, held = words_of(text, self.alphabet), self.probabilities
            return self._chance([held[t] for t in held if words_of(t, self.alphabet) == words])
        return 0.0 if p is None else self._chance([p])

    def sample(self, n: int = 1, seed: int = 0) -> list[str]:
        check_count("the number of samples", n, least=0)
        check_count("the seed", seed, least=0)
        texts = self._fitting()
        return random.Random(int(seed)).choices([*texts], [*texts.values()], k=n) if texts else []

    def squares(self) -> list[dict[str, float]]:
        """For each square of a fragment, the probability of each symbol, likeliest first."""
        return require_fragment(self.board).tally(self._fitting(), self.alphabet)[0]

    def breaks(self) -> list[float]:
        """For each square of a fragment, the probability that a space follows it."""
        return require_fragment(self.board).tally(self._fitting(), self.alphabet)[1]

    def _fitting(self) -> dict[str, float]:
        if not self.probabilities and isinstance(self.board, Fragment):
            raise self.board.nothing_fits(self.alphabet)
        return self.probabilities

    def _chance(self, probabilities: list[float]) -> float:
        """Their sum, which is exactly 1 if they are all the phrases, and less if they are not."""
        if probabilities and len(probabilities) == len(self.probabilities):
            return 1.0
        return min(fsum(probabilities), nextafter(1, 0))

    def _blank_squares(self) -> list[int]:
        return [i for i, square in enumerate(require_board(self.board).pattern) if square == BLANK]


def fitting(
    weights: Mapping[str, float], automaton: Automaton, alphabet: str
) -> tuple[dict[str, float], float]:
    """The phrases that fit, each times its likelihood; and the log2 of a factor left out of all."""
    scores = {text: automaton.score(words_of(text, alphabet)) for text in weights}
    top = max(scores.values(), default=0)
    kept = {
        text: weights[text] * 2 ** (score - top) for text, score in scores.items() if score > -inf
    }
    return {text: weight for text, weight in kept.items() if weight}, top


def _scaled(weights: Mapping[str, float]) -> tuple[dict[str, float], int]:
    """Dividing by a power of two loses nothing, and keeps the total from overflowing."""
    _, exponent = frexp(max(weights.values(), default=1))
    return {text: ldexp(weight, -exponent) for text, weight in weights.items()}, exponent


def _log_total(weights: Mapping[str, float]) -> float:
    scaled, exponent = _scaled(weights)
    return log2(fsum(scaled.values())) + exponent if weights else -inf


def _reveals(probabilities: Mapping[str, float], word: list[int]) -> dict[Reveal, float]:
    """The probability of each way in which some letter could show in these blanks."""
    found: dict[Reveal, float] = defaultdict(float)
    for text, p in probabilities.items():
        filling = "".join(text[i] for i in word)
        for letter in dict.fromkeys(filling):
            found[letter, places(letter, filling)] += p
    return found


def _surprise(p: float) -> float:
    """One outcome's share of an entropy, in bits."""
    return -p * log2(p) if 0 < p < 1 else 0.0


def _added_up(phrases: Mapping[str, float] | Iterable[str], language: Language) -> dict[str, float]:
    """Each phrase in its normal form, so that `Hot Dog` and `hot dog` add up."""
    if isinstance(phrases, str):
        raise InputError("give Weighted a list of phrases, or a dict of their weights")
    pairs = phrases.items() if hasattr(phrases, "items") else ((text, 1) for text in phrases)
    spelled = language.fold if language.letters else language.lower
    weights: dict[str, float] = defaultdict(float)
    for text, weight in pairs:
        if not isinstance(text, str) or BLANK in text:
            raise InputError(f"{text!r:.60} is not a phrase written in full")
        if not (hasattr(weight, "__float__") and 0 <= weight < inf):
            raise InputError(f"a weight is a number from 0, and {text!r:.60} has {weight!r:.20}")
        if weight:
            phrase = tidy(spelled(text))
            try:
                weights[phrase] += float(weight)
            except OverflowError:  # a whole number of over 308 digits
                weights[phrase] = inf
            if weights[phrase] == inf:
                raise InputError(f"{text!r:.60} weighs more than a float holds: scale the weights")
    return dict(weights)
