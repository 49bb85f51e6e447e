"""All that one word of a board could be, before its neighbours have their say."""

from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lmsolve.inference.cells import Cells
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.listed import Listed, WordIndex
from lmsolve.inference.reveals import reveals, tally
from lmsolve.lm.model import Model
from lmsolve.lm.symbols import UNKNOWN, Codes, Floats

SLIGHT = 0.02  # the share of a slot below which its unlisted spellings need only a rough sum
SAMPLE = 300  # spellings that stand for the unlisted ones
CACHED = 2_000_000  # candidates held for one model, where a slot itself counts as 300


class Tally(NamedTuple):
    """By code: the probability that it is under no blank, and the entropy of where it is."""

    miss: Floats
    bits: Floats


class Slot:
    """The candidates for some cells: the listed words that fit, then UNKNOWN for all other
    spellings together, if the model allows any.

    `weight` is what the word model's probability of each is multiplied by; for UNKNOWN, that is
    the probability that a word comes at all. Where the model allows nothing, the slot is not
    `possible`, and UNKNOWN stands for whatever the letter model can spell.
    """

    def __init__(self, model: Model, cells: Cells, fitting: Listed, width: int) -> None:
        self.cells, self.blanks, self.size = cells, cells.blanks, model.codec.size
        self._letters, self._vocabulary = model.letters, model.vocabulary
        self._taken = fitting.spellings  # out of the lattice, since they are listed
        ids, self.spellings, prior = (part[: None if model.novelty < 1 else 0] for part in fitting)
        listed = (1 - model.novelty) * prior.sum()
        self._width, self._mass, self.possible = width, 0.0, True
        self.avoiding = np.ones(self.size)  # by code, the part of UNKNOWN that has it in no blank
        self.novel = model.novelty / model.unlisted_mass if model.novelty else 0.0
        if not cells.shown:  # a number
            self.novel = self._mass = 1.0
        elif model.novelty and (len(self.blanks) or not len(self._taken)):
            self._sum_unlisted(1 + width // 32 if listed else width)
            if listed and self.novel * self._mass > SLIGHT * listed:
                self._sum_unlisted(width)
        if not listed and not self._mass:
            self._taken, self.possible, self.novel = self._taken[:0], False, 1.0
            self._sum_unlisted(width)
            self._mass = max(self._mass, 1e-300)
        unlisted = [self.novel * self._mass] if self._mass else []
        self.ids = np.append(ids, [UNKNOWN] * len(unlisted)).astype(np.int32)
        self.weight = np.append(np.full(len(ids), 1 - model.novelty), unlisted)
        # A lone unigram goes on with the same probability after any word.
        goes_on = 1 - model.words.components[0].ngram.unigram[0]
        alone = self.weight * np.append(prior, [goes_on] * len(unlisted))
        self.total = float(alone.sum())
        self.alone: Floats = alone / self.total

    def _sum_unlisted(self, width: int) -> None:
        self._width = width
        lattice = self._lattice()
        # Only what the pruned lattice itself holds of a listed word may be taken out of it.
        taken = lattice.masses(self._taken)
        mass = lattice.mass - taken.sum()
        self._mass = mass if mass > 1e-12 * lattice.mass else 0.0
        if self._mass:
            absent = reveals(self._taken, self.blanks, self.size) == 0
            self.avoiding = np.clip((lattice.avoiding - absent @ taken) / mass, 0, 1)

    def _lattice(self) -> Lattice:
        """Built afresh for each question, as lattices are too large to cache."""
        return Lattice(self._letters, self.cells, self._width)

    def _unlisted(self, spellings: Codes) -> Codes:
        if not self.possible:
            return spellings
        return spellings[self._vocabulary.find_spellings(spellings) == UNKNOWN]

    def unlisted_share(self, probabilities: Floats) -> float:
        return float(probabilities[-1]) if self._mass else 0.0

    def best_unlisted(self, count: int) -> tuple[Codes, Floats]:
        """The likeliest unlisted spellings, and the part of UNKNOWN that each is."""
        if not self.cells.shown or not self._mass:
            none = int(not self.cells.shown)
            return np.empty((none, len(self.cells.shown)), np.uint8), np.ones(none)
        beam = count + min(len(self._taken), 2000) + 100
        spellings = self._unlisted(self._lattice().best(beam))
        parts = self.parts(spellings)
        best = np.argsort(-parts, kind="stable")[:count]
        return spellings[best], parts[best]

    def parts(self, spellings: Codes) -> Floats:
        """The part of UNKNOWN that each of some unlisted spellings is, with no pruning."""
        if not self.cells.shown:
            return np.ones(len(spellings))
        lengths = np.full(len(spellings), spellings.shape[1], np.int32)
        scores = self._letters.code_scores(spellings.ravel(), lengths)
        return np.minimum(np.exp2(scores) / self._mass, 1)

    def indicators(self, fillings: Codes) -> Floats:
        """For each candidate and each way to fill the blanks, how much of the one is the other."""
        indicators = np.zeros((len(self.ids), len(fillings)))
        same = self.spellings[:, None, self.blanks] == fillings
        indicators[: len(self.spellings)] = same.all(axis=2)
        if self._mass:
            spellings = np.tile(self.cells.codes, (len(fillings), 1))
            spellings[:, self.blanks] = fillings
            unlisted = self._vocabulary.find_spellings(spellings) == UNKNOWN
            indicators[-1, unlisted] = self._lattice().masses(spellings[unlisted]) / self._mass
            indicators[-1] += not self.cells.shown and 1 - indicators[-1]
        return indicators

    @cached_property
    def _sample(self) -> Codes:
        return self._unlisted(self._lattice().spread(SAMPLE))

    def absences(self) -> Floats:
        """For each candidate and code, the probability that the code is under no blank."""
        absent = np.empty((len(self.ids), self.size))
        absent[-1] = self.avoiding
        absent[: len(self.spellings)] = reveals(self.spellings, self.blanks, self.size).T == 0
        return absent

    def tally(self, probabilities: Floats) -> Tally:
        """What each letter is worth here, given the probability of each candidate."""
        if not len(self.blanks):
            return Tally(np.ones(self.size), np.zeros(self.size))
        listed, share = probabilities[: len(self.spellings)], self.unlisted_share(probabilities)
        hit, bits = tally(reveals(self.spellings, self.blanks, self.size), listed, len(self.blanks))
        if share > SLIGHT and len(self._sample):
            spellings = np.concatenate([self.spellings, self._sample])
            weights = np.append(listed, np.full(len(self._sample), share / len(self._sample)))
            _, bits = tally(reveals(spellings, self.blanks, self.size), weights, len(self.blanks))
        return Tally(np.clip(1 - hit - share * (1 - self.avoiding), 0, 1), bits)

    @cached_property
    def tally_alone(self) -> Tally:
        return self.tally(self.alone)

    def contents(self, probabilities: Floats) -> Floats:
        """For each blank and code, the probability that the one holds the other."""

        def held(spellings: Codes, weights: Floats) -> Floats:
            rows = [np.bincount(spellings[:, cell], weights, self.size) for cell in self.blanks]
            return np.array(rows, np.float64).reshape(-1, self.size)

        contents = held(self.spellings, probabilities[: len(self.spellings)])
        if len(self.blanks) and (share := self.unlisted_share(probabilities)):
            lattice = self._lattice()
            unlisted = lattice.blanks() - held(self._taken, lattice.masses(self._taken))
            contents += share * np.maximum(unlisted, 0) / self._mass
        return contents


class _Cache:
    """One model's slots, by their cells. Threads may share it: at worst, work is done twice."""

    def __init__(self) -> None:
        self.indexes: dict[int, WordIndex] = {}
        self.slots: dict[tuple[Cells, int], Slot] = {}
        self.held = 0


_CACHES: WeakKeyDictionary[Model, _Cache] = WeakKeyDictionary()


def slot_for(model: Model, cells: Cells, width: int) -> Slot:
    cache = _CACHES.get(model) or _CACHES.setdefault(model, _Cache())
    if slot := cache.slots.get((cells, width)):
        return slot
    length = len(cells.shown)
    if length not in cache.indexes:
        cache.indexes[length] = WordIndex(model.vocabulary, model.words, length)
    # With no context to work out, every word can be afforded.
    most = len(model.vocabulary) if model.words.context_free or model.novelty == 1 else width
    fitting = cache.indexes[length].fitting(cells, most)
    if cache.held > CACHED:
        cache.slots, cache.held = {}, 0
    cache.held += len(fitting.ids) + 300
    slot = cache.slots[cells, width] = Slot(model, cells, fitting, width)
    return slot
