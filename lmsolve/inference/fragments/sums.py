"""Every figure about one fragment."""

import re
from functools import cached_property, partial
from math import inf, log2
from typing import Self

import numpy as np

from lmsolve.errors import InputError
from lmsolve.fragments.automaton import SPACE, Automaton
from lmsolve.fragments.fragment import DIGITS, Fragment, likeliest_first, words_of
from lmsolve.inference import phrases, sampling
from lmsolve.inference.choices import Texts
from lmsolve.inference.fragments.readings import Readings
from lmsolve.inference.index import ModelIndex
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import END, UNKNOWN, Floats
from lmsolve.text import APOSTROPHE

MAX_DIGITS = 10_000  # in all the numbers that a pattern allows, once for each distinct beginning


class FragmentSums:
    """`numbers` are the runs of digits that the automaton may read."""

    def __init__(
        self, model: Model, automaton: Automaton, category: str | None, numbers: list[str]
    ) -> None:
        self._model, self._automaton, self._category = model, automaton, category
        self.evidence = -inf
        if automaton.edges:
            mixture = model.words.mixture(category)
            self._read = partial(Readings, ModelIndex.of(model), mixture, automaton, numbers)
            self._readings = self._read(may_be_rough=True)
            opening = 1 - model.words.ending([], category)  # a phrase has a word
            self.evidence = self._readings.graph.score + automaton.shift - log2(opening)
        self.possible = self.evidence > -inf

    @classmethod
    def of(cls, model: Model, fragment: Fragment, rule: Automaton | None) -> Self:
        """A wildcard stands for what the model can spell. A number is free, so it must be given."""
        others = APOSTROPHE if APOSTROPHE in model.codec.symbols else ""
        automaton = fragment.automaton(model.alphabet, others)
        automaton = automaton & rule if rule else automaton
        numbers = _numbers(automaton) if re.search(r"\d", fragment.pattern) else []
        return cls(model, automaton, fragment.category, numbers)

    def answers(self, k: int) -> tuple[list[str], Floats]:
        words, probabilities, _ = phrases.likeliest(self._readings.choices, k)
        return _texts(words), probabilities

    def sample(self, count: int, rng: np.random.Generator) -> list[str]:
        return _texts(sampling.sample(self._for_samples.choices, count, rng))

    @cached_property
    def _for_samples(self) -> Readings:
        return self._read(may_be_rough=False) if self._readings.graph.rough else self._readings

    def probability(self, text: str) -> float:
        """Bayes' rule: prior × likelihood ÷ evidence."""
        words = words_of(text, self._model.alphabet)
        prior = self._model.score(SPACE.join(words), self._category)
        return float(np.exp2(prior + self._automaton.score(words) - self.evidence))

    def squares(self) -> tuple[list[dict[str, float]], list[float]]:
        """What each square holds, likeliest first, and the chance that a space follows it."""
        before, spaced = self._automaton.squares()
        held, begins, numbers = self._readings.squares(np.array(before))
        symbols = {END: SPACE, UNKNOWN: APOSTROPHE} | dict(
            enumerate(self._model.codec.symbols, UNKNOWN + 1)
        )
        held[:, END] = begins[1:] * spaced
        squares = [
            {symbols[c]: float(row[c]) for c in np.flatnonzero(row > 1e-15).tolist()}
            for row in held
        ]
        for first, digits, chance in numbers:
            for square, digit in zip(squares[first:], digits, strict=False):
                square[digit] = square.get(digit, 0) + chance
        breaks = np.append(begins[1 + spaced :], [0] * spaced).tolist()
        return list(map(likeliest_first, squares)), breaks


def _numbers(automaton: Automaton) -> list[str]:
    """The runs of digits that are read as words, as 1914 and 1918 are in `19(14|18)`."""
    starts = {to: 1.0 for edges in automaton.edges for label, to in edges if SPACE in label}
    begun = [("", starts | {0: 1.0})] if automaton.edges else []
    for digits, states in begun:
        begun += [(digits + d, onward) for d in DIGITS if (onward := automaton.read(states, d))]
        if len(begun) > MAX_DIGITS:
            raise InputError("a number costs a model nothing, so a pattern must give its digits")
    return [digits for digits, states in begun[1:] if automaton.read(states, SPACE)]


def _texts(words: Texts) -> list[str]:
    return [SPACE.join(row).rstrip() for row in words.tolist()]
