"""The spellings that fit some cells and are no candidates of their own, taken together."""

from typing import NamedTuple

import numpy as np

from lmsolve.inference.cells import Cells
from lmsolve.inference.lattice import Lattice
from lmsolve.inference.listed import find
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.reveals import less, settle, summary
from lmsolve.lm.symbols import END, Codes, Floats
from lmsolve.lm.vocabulary import as_strings

TINY = 1e-290  # a mass below this has begun to underflow


class WeightedWords(NamedTuple):
    """Spellings of one length in alphabetical order, with a weight each."""

    codes: Codes
    weights: Floats


class Unlisted:
    """`scale` times the letter lattice, less the `listed` words on it, plus some `named` spellings.

    mass:    of all that
    summary: of the same, as `reveals` has it, scaled to sum to 1
    """

    def __init__(
        self,
        lattice: Lattice,
        scale: float,
        cells: Cells,
        listed: WeightedWords,
        *named: WeightedWords,
    ) -> None:
        self._lattice, self._scale, self._cells = lattice, scale, cells
        self._listed, self._named = listed.codes, [each for each in named if len(each.codes)]
        self._ceiling = np.inf  # no part is above this, as a search has shown
        blanks, size = cells.blanks, len(cells.free)
        totals = summary(listed.codes, blanks, listed.weights, size)
        totals = scale * (less(lattice.summary(cells), totals) if scale else totals)
        for codes, weights in self._named:
            totals += summary(codes, blanks, weights, size)
        self.mass = float(totals[-1, END]) if totals[-1, END] > TINY else 0.0
        self.summary = settle(totals / (self.mass or np.inf))
        self.nbytes = listed.codes.nbytes + sum(c.nbytes + w.nbytes for c, w in self._named)

    def parts(self, spellings: Codes) -> Floats:
        """The part of the mass that each of some fitting spellings is."""
        mass = self._scale * self._lattice.letters.probabilities(spellings)
        mass[find(self._listed, spellings) >= 0] = 0
        for codes, weights in self._named:
            rows = find(codes, spellings)
            mass += weights[rows] * (rows >= 0)
        parts: Floats = mass / (self.mass or np.inf)
        return parts

    def likeliest(self, beam: int, floor: float) -> tuple[WeightedWords, float]:
        """Likely spellings with their parts, and a part that none of the others is above.

        It looks at about `beam` from each source, and at none that is sure to be under `floor`.
        """
        if self._ceiling <= floor:
            return WeightedWords(self._listed[:0], np.empty(0)), self._ceiling
        least = floor * self.mass / (1 + len(self._named))
        found, bound = [np.empty((0, len(self._cells.shown)), np.uint8)], 0.0
        if self._scale:
            beam_and_listed = beam + min(len(self._listed), 4 * beam)
            codes, unseen = self._lattice.likeliest(
                self._cells, beam_and_listed, least / self._scale
            )
            found, bound = [codes], self._scale * unseen
        for codes, weights in self._named:
            kept, unseen = heaviest(weights, beam, least)
            found, bound = [*found, codes[kept]], bound + unseen
        codes = np.concatenate(found)
        codes = codes[np.unique(as_strings(codes), return_index=True)[1]]
        parts = self.parts(codes)
        self._ceiling = min(self._ceiling, parts.max(initial=bound / self.mass))
        return WeightedWords(codes, parts), bound / self.mass
