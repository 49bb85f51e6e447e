"""The distribution of unlisted words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.symbols import FIRST, UNKNOWN, Codes, Floats, Ints
from lmsolve.lm.vocabulary import Vocabulary
from lmsolve.text import words

DERIVABLE = range(1000, 500_001)  # listed words: enough to learn from, and few enough to afford
MAX_DRAWS = 1000


class Derived(NamedTuple):
    """Likely relatives of the listed words, and the probability that an unlisted word is each."""

    vocabulary: Vocabulary
    probability: Floats  # by id; they sum to less than 1

    def check(self, listed: Vocabulary) -> None:
        words, probability = self
        if len(probability) != words.size or probability[:FIRST].any():
            raise InputError("the derived words do not match their probabilities")
        if not (probability.min() >= 0 and probability.sum() < 1):
            raise InputError("the derived words' probabilities are out of range")
        if (listed.find_codes(words.codes, words.lengths()) != UNKNOWN).any():
            raise InputError("a derived word is listed")


class SpellingModel:
    """For a word that is not listed,

        P(word) = P_derived(word) + (1 - D) · P_letters(word) / (1 - Z)

    where D is the sum of P_derived, and Z is the letter model's mass on the listed words and the
    empty string. The derived words and Z are worked out on first use.
    """

    def __init__(self, vocabulary: Vocabulary, letters: LetterModel, derives: bool) -> None:
        self.vocabulary, self.letters, self._derives = vocabulary, letters, derives

    @cached_property
    def derived(self) -> Derived:
        if self._derives and len(self.vocabulary) in DERIVABLE:
            from lmsolve.lm.derivation import derive  # SciPy is slow to import

            return Derived(*derive(self.vocabulary))
        nothing = Vocabulary.of(self.vocabulary.codec, [])
        return Derived(nothing, np.zeros(nothing.size))

    @cached_property
    def unlisted_mass(self) -> float:
        """1 - Z."""
        lengths = np.append(self.vocabulary.lengths(), np.int32(0))
        listed = np.exp2(self.letters.code_scores(self.vocabulary.codes, lengths)).sum()
        return max(1 - float(listed), 1e-12)

    @cached_property
    def letter_weight(self) -> float:
        """(1 - D) / (1 - Z)."""
        return (1 - float(self.derived.probability.sum())) / self.unlisted_mass

    def code_scores(self, codes: Codes, lengths: Ints) -> Floats:
        """The log2 probability of each of some unlisted words, whose codes are run together."""
        spelled = self.letters.code_scores(codes, lengths) + np.log2(self.letter_weight)
        derived = self.derived.probability[self.derived.vocabulary.find_codes(codes, lengths)]
        with np.errstate(divide="ignore"):
            scores: Floats = np.logaddexp2(spelled, np.log2(derived))
        return scores

    def draw(self, rng: np.random.Generator) -> str:
        drawn = int(np.searchsorted(np.cumsum(self.derived.probability), rng.random(), "right"))
        if drawn < self.derived.vocabulary.size:
            return self.derived.vocabulary.word(drawn)
        for _ in range(MAX_DRAWS):
            word = self.vocabulary.codec.decode(self.letters.draw(rng))
            if words(word) == [word] and word not in self.vocabulary:
                return word
        raise InputError("the letter model spells hardly anything but listed words")
