"""The unlisted spellings that fit some cells, taken together."""

import numpy as np

from lmsolve.inference.cells import Cells
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.listed import Listed, WordIndex
from lmsolve.inference.reveals import held, tally
from lmsolve.lm.spelling import SpellingModel
from lmsolve.lm.symbols import UNKNOWN, Codes, Floats

SAMPLE = 300  # spellings that stand for the lattice's
DERIVED = 25  # words kept, for each history in a layer of the lattice
NOISE = 1e-12  # of the lattice: what rounding may leave once the listed words are taken out
TINY = 1e-290  # a mass below this has begun to underflow


class Unlisted:
    """The letter lattice, less the listed words on it, plus the derived words.

    mass:     the probability that an unlisted word fits
    avoiding: by code, the part of that mass that has it under no blank

    Lattices are too large to cache, so each further question builds this one afresh.
    """

    def __init__(
        self, model: SpellingModel, derived: WordIndex, cells: Cells, listed: Codes, width: int
    ) -> None:
        self._model, self._index, self._cells = model, derived, cells
        self._listed, self._width, self._size = listed, width, model.vocabulary.codec.size
        lattice = self._lattice()
        spellings, weights = self._corrections(lattice)
        whole, corrected = model.letter_weight * lattice.mass, float(weights.sum())
        self.mass = whole + corrected if whole + corrected > max(NOISE * whole, TINY) else 0.0
        self._whole = self.mass or np.inf  # so that every part of no mass is 0
        showing, _ = tally(spellings, cells.blanks, weights, self._size)
        avoiding = model.letter_weight * lattice.avoiding() + corrected - showing
        self.avoiding = avoiding / self.mass if self.mass else np.ones(self._size)

    def contents(self) -> Floats:
        """For each blank and code, the part of the mass that has that code there."""
        lattice = self._lattice()
        corrected = held(*self._corrections(lattice), self._cells.blanks, self._size)
        return np.maximum(self._model.letter_weight * lattice.blanks() + corrected, 0) / self._whole

    def sample(self) -> tuple[Codes, Floats]:
        """A bounded set of spellings that stands for them all, and the part that each takes."""
        _, derived, probability = self._derived()
        spread = self._unlisted(self._lattice().spread(SAMPLE))
        parts = probability / self._whole
        rest = np.full(len(spread), max(1 - parts.sum(), 0) / max(len(spread), 1))
        return np.concatenate([derived, spread]), np.append(parts, rest)

    def sample_with(self, wanted: Codes) -> tuple[Codes, Floats]:
        """The same, but the likeliest spellings and those `wanted` take just their own parts."""
        named, (drawn, shares) = np.concatenate([wanted, self.best(SAMPLE)[0]]), self.sample()
        spellings, place = np.unique(np.concatenate([named, drawn]), axis=0, return_inverse=True)
        exact = np.isin(np.arange(len(spellings)), place[: len(named)])
        own = exact * self.parts(spellings)
        rest = ~exact * np.bincount(place[len(named) :], shares, len(spellings))
        return spellings, own + rest * max(1 - own.sum(), 0) / max(rest.sum(), TINY)

    def best(self, count: int) -> tuple[Codes, Floats]:
        """The likeliest spellings, and the part of the mass that each would be with no pruning."""
        beam = self._lattice().best(count + min(len(self._listed), 2000) + 100)
        found = [self._unlisted(beam), self._derived().spellings[: count + 100]]
        spellings = np.unique(np.concatenate(found), axis=0)
        lengths = np.full(len(spellings), spellings.shape[1], np.int32)
        parts = np.exp2(self._model.code_scores(spellings.ravel(), lengths)) / self._whole
        best = np.argsort(-parts, kind="stable")[:count]
        return spellings[best], np.minimum(parts[best], 1)

    def parts(self, spellings: Codes) -> Floats:
        """The part of the mass, as it was pruned, that each of some fitting spellings is."""
        words, probability = self._model.derived
        ids = words.find_spellings(spellings)
        derived = np.isin(ids, self._derived().ids) * probability[ids]
        spelled = self._model.letter_weight * self._lattice().masses(spellings)
        unlisted = self._model.vocabulary.find_spellings(spellings) == UNKNOWN
        parts: Floats = unlisted * (spelled + derived) / self._whole
        return parts

    def _lattice(self) -> Lattice:
        return Lattice(self._model.letters, self._cells, self._width)

    def _derived(self) -> Listed:
        return self._index.fitting(self._cells, DERIVED * self._width)

    def _corrections(self, lattice: Lattice) -> tuple[Codes, Floats]:
        """The listed spellings with what they take from the mass, and the derived with theirs."""
        # Only what the pruned lattice itself holds of a listed word may be taken out of it.
        taken = -self._model.letter_weight * lattice.masses(self._listed)
        _, derived, probability = self._derived()
        return np.concatenate([self._listed, derived]), np.concatenate([taken, probability])

    def _unlisted(self, spellings: Codes) -> Codes:
        return spellings.compress(self._model.vocabulary.find_spellings(spellings) == UNKNOWN, 0)
