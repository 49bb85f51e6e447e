"""The distribution of unlisted words."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.letters import LetterModel
from lmsolve.lm.symbols import END, FIRST, UNKNOWN, Codes, Floats, Ints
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

        P(word) = P_derived(word) + (1 - R) · P_letters(word) / (1 - Z)

    where R is the sum of P_derived, and Z is the letter model's mass on the listed words and the
    empty string.

    unlisted_mass: 1 - Z, if it is known
    postponed:     derived words were asked for, but a novelty of 0 left no use for them
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        letters: LetterModel,
        derived: Derived | None = None,
        unlisted_mass: float | None = None,
        postponed: bool = False,
    ) -> None:
        self.vocabulary, self.letters = vocabulary, letters
        self.derived = derived or Derived(Vocabulary.of(vocabulary.codec, []), np.zeros(FIRST))
        self._unlisted_mass = unlisted_mass
        self.postponed = postponed and len(vocabulary) in DERIVABLE

    @property
    def derives(self) -> bool:
        return self.postponed or len(self.derived.vocabulary) > 0

    @cached_property
    def completed(self) -> "SpellingModel":
        """The model with nothing left to work out, such as postponed derived words."""
        derived = self.derived
        if self.postponed:
            from lmsolve.lm.derivation import derive  # SciPy is slow to import

            derived = Derived(*derive(self.vocabulary))
        return SpellingModel(self.vocabulary, self.letters, derived, self.unlisted_mass)

    @cached_property
    def unlisted_mass(self) -> float:
        """1 - Z."""
        return self._unlisted_mass or max(1 - float(self._spell_listed().sum()), 1e-12)

    @cached_property
    def letter_weight(self) -> float:
        """(1 - R) / (1 - Z)."""
        return (1 - float(self.derived.probability.sum())) / self.unlisted_mass

    def code_scores(self, codes: Codes, lengths: Ints) -> Floats:
        """The log2 probability of each of some unlisted words, whose codes are run together."""
        spelled = self.letters.code_scores(codes, lengths) + np.log2(self.letter_weight)
        derived = self.derived.probability[self.derived.vocabulary.find_codes(codes, lengths)]
        with np.errstate(divide="ignore"):
            scores: Floats = np.logaddexp2(spelled, np.log2(derived))
        return scores

    def branches(self, prefix: Codes) -> Floats:
        """The mass of the words that go on from `prefix` with each code, or with END stop there."""
        spelled = self.letters.branches(prefix)
        listed = self.vocabulary.branches(prefix, self._listed)
        unlisted = np.maximum(spelled - listed, 0)
        if listed[END] or not len(prefix):
            unlisted[END] = 0
        derived, probability = self.derived
        return self.letter_weight * unlisted + derived.branches(prefix, probability)

    def draw(self, rng: np.random.Generator) -> str:
        drawn = int(np.searchsorted(self._cumulative, rng.random(), "right"))
        if drawn < self.derived.vocabulary.size:
            return self.derived.vocabulary.word(drawn)
        for _ in range(MAX_DRAWS):
            word = self.vocabulary.codec.decode(self.letters.draw(rng))
            if words(word) == [word] and word not in self.vocabulary:
                return word
        raise InputError("the letter model spells hardly anything but listed words")

    @cached_property
    def _cumulative(self) -> Floats:
        return np.cumsum(self.derived.probability)

    @cached_property
    def _listed(self) -> Floats:
        """P_letters of each word id."""
        return np.append(np.zeros(FIRST), self._spell_listed()[:-1])

    def _spell_listed(self) -> Floats:
        """P_letters of each listed word, and last of the empty string."""
        shelves = map(self.vocabulary.matrix, range(len(self.vocabulary.counts)))
        empty = np.empty((1, 0), np.uint8)
        return np.concatenate([self.letters.probabilities(each) for each in (*shelves, empty)])
