"""All that one word of a board could be, before its neighbours have their say."""

from math import isqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lmsolve.inference.cells import Cells
from lmsolve.inference.listed import Listed, WordIndex
from lmsolve.inference.reveals import Indices, absences, held, tally
from lmsolve.inference.unlisted import Unlisted
from lmsolve.lm.model import Model
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import END, UNKNOWN, Codes, Floats
from lmsolve.lm.vocabulary import Vocabulary

SLIGHT = 0.02  # the share of a slot below which its unlisted spellings need only a rough sum
CACHED = 2_000_000  # candidates held for one model: about 70 MB
OVERHEAD = 200  # candidates that a slot itself counts as


class Tally(NamedTuple):
    """By code: the probability that it is under no blank, and the entropy of where it is."""

    miss: Floats
    bits: Floats


class Slot:
    """The candidates for some cells: each of `spellings`, then UNKNOWN for all the `unlisted`.

    weight:   multiplies the word model's probability of a candidate; for UNKNOWN, of any word
    alone:    the candidates' probabilities with no context, where they came to `total`
    possible: False where the model allows nothing, and the letter model alone stands in
    """

    def __init__(
        self, cells: Cells, size: int, words: Listed, weight: Floats, unlisted: Unlisted | None
    ) -> None:
        self.cells, self.blanks, self.size = cells, cells.blanks, size
        self.ids, self.spellings, prior = words
        self.weight, self.unlisted, self.possible = weight, unlisted, True
        alone = weight * prior
        self.total = float(alone.sum())
        self.alone = alone / self.total
        self._tally_alone: Tally | None = None

    def absences(self, codes: Indices) -> Floats:
        """For each candidate and code, the probability that the code is under no blank."""
        absent = absences(self.spellings, self.blanks, codes, self.size, len(self.ids))
        if self.unlisted:
            absent[-1] = self.unlisted.avoiding[codes]
        return absent

    def indicators(self, fillings: Codes) -> Floats:
        """For each candidate and each way to fill the blanks, how much of the one is the other."""
        same: Floats = 1.0 * np.all(self.spellings[:, None, self.blanks] == fillings, axis=2)
        if not self.unlisted:
            return same
        return np.vstack([same, self.unlisted.parts(self._filled(fillings))])

    def tally(self, probabilities: Floats) -> Tally:
        """What each letter is worth here, given the probability of each candidate."""
        if not len(self.blanks):
            probabilities = self.alone
        if probabilities is self.alone and self._tally_alone:
            return self._tally_alone
        listed = probabilities[: len(self.spellings)]
        hit, bits = tally(self.spellings, self.blanks, listed, self.size)
        if self.unlisted:
            hit += probabilities[-1] * (1 - self.unlisted.avoiding)
            if probabilities[-1] > SLIGHT:
                sample, parts = self.unlisted.sample()
                spellings = np.concatenate([self.spellings, sample])
                weights = np.concatenate([listed, probabilities[-1] * parts])
                _, bits = tally(spellings, self.blanks, weights, self.size)
        result = Tally(1 - hit, bits)
        if probabilities is self.alone:
            self._tally_alone = result
        return result

    def bits_without(self, probabilities: Floats, fillings: Codes, masses: Floats) -> Floats:
        """The bits of `tally`, once each of some fillings has lost a mass."""
        wrong = self._filled(fillings)
        spellings = [self.spellings, wrong]
        weights = [probabilities[: len(self.spellings)], -masses]
        if self.unlisted and probabilities[-1] > SLIGHT * (1 - masses.sum()):
            sample, parts = self.unlisted.sample_with(wrong)
            spellings.append(sample)
            weights.append(probabilities[-1] * parts)
        return tally(np.concatenate(spellings), self.blanks, np.concatenate(weights), self.size)[1]

    def contents(self, probabilities: Floats) -> Floats:
        """For each blank and code, the probability that the one holds the other."""
        listed = probabilities[: len(self.spellings)]
        contents = held(self.spellings, listed, self.blanks, self.size)
        if self.unlisted:
            contents += probabilities[-1] * self.unlisted.contents()
        return contents

    def _filled(self, fillings: Codes) -> Codes:
        spellings = np.repeat(self.cells.codes[None], len(fillings), axis=0)
        spellings[:, self.blanks] = fillings
        return spellings


class Slots:
    """Makes one model's slots, and remembers them. Threads may share it."""

    def __init__(self, model: Model) -> None:
        self._novelty = float(model.novelty)
        self._spelling, self._size = model.spelling, model.codec.size
        self._listed = WordIndex(model.vocabulary, model.words.prior)
        self._goes_on = 1 - model.words.prior(slice(END, END + 1))
        self._keep_all = model.words.context_free or model.novelty == 1  # then they cost little
        self._letters_alone = SpellingModel(Vocabulary.of(model.codec, []), model.letters, False)
        self._no_words = _derived_index(self._letters_alone)
        self._derived = _derived_index(model.spelling) if model.novelty else self._no_words
        self._cache: dict[tuple[Cells, int], Slot] = {}
        self._held = 0

    @staticmethod
    def of(model: Model) -> "Slots":
        return _SLOTS.get(model) or _SLOTS.setdefault(model, Slots(model))

    def get(self, cells: Cells, width: int) -> Slot:
        if slot := self._cache.get((cells, width)):
            return slot
        if self._held > CACHED:
            self._cache, self._held = {}, 0
        fitting = self._listed.fitting(cells, 2**31 if self._keep_all else width)
        self._held += len(fitting.ids) + OVERHEAD
        slot = self._cache[cells, width] = self._make(cells, fitting, width)
        return slot

    def _make(self, cells: Cells, fitting: Listed, width: int) -> Slot:
        if not cells.shown:  # a number: an unlisted word that costs nothing to spell
            ids, spellings = np.array([UNKNOWN], np.int32), np.empty((1, 0), np.uint8)
            return Slot(cells, self._size, Listed(ids, spellings, self._goes_on), np.ones(1), None)
        words = fitting if self._novelty < 1 else self._no_words.fitting(cells, width)
        if unlisted := self._unlisted(cells, fitting, width):
            return self._joined(cells, words, unlisted, max(self._novelty * unlisted.mass, 1e-280))
        if len(words.ids):
            return Slot(cells, self._size, words, np.full(len(words.ids), 1 - self._novelty), None)
        anything = Unlisted(
            self._letters_alone, self._no_words, cells, words.spellings, _histories(width)
        )
        slot = self._joined(cells, words, anything, 1.0)
        slot.possible = False
        return slot

    def _joined(self, cells: Cells, words: Listed, unlisted: Unlisted, weight: float) -> Slot:
        """A slot of some listed words and then UNKNOWN, which has that `weight`."""
        ids, prior = np.append(words.ids, np.int32(UNKNOWN)), np.append(words.prior, self._goes_on)
        weights = np.append(np.full(len(words.ids), 1 - self._novelty), weight)
        return Slot(cells, self._size, Listed(ids, words.spellings, prior), weights, unlisted)

    def _unlisted(self, cells: Cells, fitting: Listed, width: int) -> Unlisted | None:
        """The unlisted spellings, summed on a narrow lattice unless they turn out to matter."""
        if not self._novelty or (len(fitting.ids) and END not in cells.shown):
            return None
        listed = (1 - self._novelty) * float(fitting.prior.sum())
        narrow, wide = 1 + isqrt(width) // 2, _histories(width)
        for histories in (narrow, wide) if listed else (wide,):
            unlisted = Unlisted(self._spelling, self._derived, cells, fitting.spellings, histories)
            if self._novelty * unlisted.mass < SLIGHT * listed:
                break
        return unlisted if unlisted.mass else None


def _derived_index(spelling: SpellingModel) -> WordIndex:
    return WordIndex(spelling.derived.vocabulary, spelling.derived.probability.__getitem__)


def _histories(width: int) -> int:
    """How wide a lattice is when it matters. Its error falls faster than that of the word list."""
    return 20 * isqrt(width)


_SLOTS: WeakKeyDictionary[Model, Slots] = WeakKeyDictionary()
