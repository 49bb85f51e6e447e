"""All that one word of a board could be, before its neighbours have their say."""

from typing import NamedTuple

import numpy as np

from lmsolve.inference import reveals
from lmsolve.inference.cells import Cells
from lmsolve.inference.listed import Listed, find
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.reveals import Indices, less
from lmsolve.inference.unlisted import Unlisted
from lmsolve.lm.symbols import UNKNOWN, Codes, Floats

_UNLISTED = np.array([UNKNOWN], np.int32)


class Options(NamedTuple):
    """Spellings for one slot. Each is a `part` of one of its candidates."""

    spellings: Codes
    candidates: Indices
    parts: Floats


class Slot:
    """The candidates for some cells: each listed word, then UNKNOWN for all the `unlisted`.

    factors:  multiply the word model's probability of each candidate; for UNKNOWN, of any word
    possible: False where the model allows nothing, and the letter model alone stands in
    """

    def __init__(
        self,
        cells: Cells,
        words: Listed,
        factor: float,
        unlisted: Unlisted | None = None,
        possible: bool = True,
    ) -> None:
        self.cells, self.blanks, self.size = cells, cells.blanks, len(cells.free)
        self.ids, self.spellings = words
        self.unlisted, self.possible = unlisted, possible
        self.factors = np.empty(len(self.ids) + bool(unlisted))
        self.factors.fill(factor)
        if unlisted:
            self.ids = np.concatenate([self.ids, _UNLISTED])
            self.factors[-1] = unlisted.mass if possible else 1
        self.rest = unlisted.summary if unlisted else np.zeros((len(self.blanks) + 1, self.size))
        self._outcomes = reveals.outcomes(self.spellings, self.blanks, self.size)
        self.nbytes = 12 * len(self.ids) + 5 * self.spellings.size + self.rest.nbytes
        self.nbytes += unlisted.nbytes if unlisted else 0

    def worth(self, marginal: Floats) -> tuple[Floats, Floats]:
        """By code, its chance of showing here and its bits, given each candidate's probability."""
        return reveals.worth(self._outcomes, marginal, self.rest, marginal[-1])

    def worth_without(self, wrong: Codes, marginal: Floats, mass: Floats) -> tuple[Floats, Floats]:
        """The same once each of some spellings has lost a mass."""
        rows = find(self.spellings, wrong)
        listed = less(marginal, np.bincount(rows[rows >= 0], mass[rows >= 0], len(marginal)))
        rest = less(marginal[-1] * self.rest, self.summary(wrong[rows < 0], mass[rows < 0]))
        return reveals.worth(self._outcomes, listed, rest, 1.0)

    def contents(self, marginal: Floats) -> Floats:
        """The summary of the candidates, given the probability of each."""
        contents: Floats = self.summary(self.spellings, marginal) + marginal[-1] * self.rest
        return contents

    def summary(self, spellings: Codes, weights: Floats) -> Floats:
        return reveals.summary(spellings, self.blanks, weights, self.size)

    def locate(self, fillings: Codes) -> Options:
        """Which candidate each of some ways to fill the blanks is, or is part of."""
        spellings = np.repeat(self.cells.codes[None], len(fillings), axis=0)
        spellings[:, self.blanks] = fillings
        rows = find(self.spellings, spellings)
        parts = self.unlisted.parts(spellings) if self.unlisted else 0.0
        return Options(spellings, rows % len(self.ids), np.where(rows < 0, parts, 1.0))

    def likeliest(
        self, marginal: Floats, count: int, beam: int, floor: float = 0.0
    ) -> tuple[Options, float, float]:
        """The `count` likeliest spellings over `floor`, with a `beam` through the unlisted ones.

        Also gives two probabilities: no other that was found is above the first, and none that the
        beam lost is above the second.
        """
        rows, cut = heaviest(marginal[: len(self.spellings)], count, floor)
        options, cut = Options(self.spellings[rows], rows, np.ones(len(rows))), max(cut, floor)
        if not (self.unlisted and self.unlisted.mass and marginal[-1] > cut):
            return options, cut, 0.0
        if not beam:
            return options, cut, marginal[-1]
        (codes, parts), lost = self.unlisted.likeliest(beam, cut / marginal[-1])
        codes, parts = np.concatenate([options.spellings, codes]), np.append(options.parts, parts)
        candidates = np.append(rows, np.full(len(parts) - len(rows), len(self.ids) - 1))
        kept, higher = heaviest(marginal[candidates] * parts, count, floor)
        options = Options(codes[kept], candidates[kept], parts[kept])
        return options, max(cut, higher), marginal[-1] * lost
