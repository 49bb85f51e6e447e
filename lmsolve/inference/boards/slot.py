"""All that one word of a board could be, before its neighbours have their say."""

from typing import NamedTuple

import numpy as np

from lmsolve.inference.boards import reveals
from lmsolve.inference.boards.cells import Cells
from lmsolve.inference.boards.listed import Listed, find
from lmsolve.inference.boards.unlisted import Unlisted
from lmsolve.inference.graph import Indices
from lmsolve.inference.ranking import heaviest
from lmsolve.inference.spellings import Spellings
from lmsolve.lm.symbols import UNKNOWN, Codes, Floats


class Options(NamedTuple):
    """Spellings for one slot. Each is a `part` of one of its candidates."""

    spellings: Codes
    candidates: Indices
    parts: Floats


class Slot:
    """The candidates for some cells: each listed word, then UNKNOWN for all the `unlisted`.

    factors:  multiply the word model's probability of each candidate; for UNKNOWN, of any word
    rest:     the summary of the unlisted spellings, or zeros
    possible: False where the model allows nothing, and the letter model alone stands in
    """

    def __init__(
        self,
        cells: Cells,
        words: Listed,
        factors: Floats | float,
        unlisted: Unlisted | None = None,
        possible: bool = True,
    ) -> None:
        self.cells, self.blanks, self.size = cells, cells.blanks, len(cells.free)
        self.spellings, self.unlisted, self.possible = words.spellings, unlisted, possible
        listed = len(words.ids)
        self.ids = np.empty(listed + bool(unlisted), np.int32)
        self.factors = np.empty(len(self.ids))
        self.ids[:listed], self.factors[:listed] = words.ids, factors
        if unlisted:
            self.ids[-1], self.factors[-1] = UNKNOWN, unlisted.mass if possible else 1
        self.rest = unlisted.summary if unlisted else np.zeros((len(self.blanks) + 1, self.size))
        self.outcomes = reveals.outcomes(self.spellings, self.blanks, self.size)
        self.nbytes = 12 * len(self.ids) + 5 * self.spellings.size + self.rest.nbytes
        self.nbytes += unlisted.nbytes if unlisted else 0

    def summary(self, spellings: Codes, weights: Floats) -> Floats:
        return reveals.summary(spellings, self.blanks, weights, self.size)

    def locate(self, fillings: Codes) -> Options:
        """Which candidate each of some ways to fill the blanks is, or is part of."""
        spellings = np.repeat(self.cells.codes[None], len(fillings), axis=0)
        spellings[:, self.blanks] = fillings
        rows = find(self.spellings, spellings)
        parts = self.unlisted.parts(spellings) if self.unlisted else 0.0
        candidates = np.where(rows < 0, len(self.ids) - 1, rows)
        return Options(spellings, candidates, np.where(rows < 0, parts, 1.0))

    def likeliest(
        self,
        marginal: Floats,
        count: int,
        beam: int,
        floor: float,
        spellings: dict["Slot", Spellings],
    ) -> tuple[Options, float]:
        """The `count` likeliest spellings over `floor`, with a `beam` through the unlisted ones.

        Also gives a probability that no spelling which the beam lost is above. `spellings` keeps
        what the beam runs on, for a wider one to use again.
        """
        rows, cut = heaviest(marginal[: len(self.spellings)], count, floor)
        options, cut = Options(self.spellings[rows], rows, np.ones(len(rows))), max(cut, floor)
        if not (self.unlisted and self.unlisted.mass and marginal[-1] > cut):
            return options, 0.0
        if not beam:
            return options, marginal[-1]
        if self not in spellings:
            spellings[self] = self.unlisted.spellings()
        spelled, (lost,) = spellings[self].likeliest(beam, np.array([cut / marginal[-1]]))
        length = len(self.cells.shown)
        codes = spelled.codes[:, :length].reshape(len(spelled.codes), length)
        codes, parts = (
            np.concatenate([options.spellings, codes]),
            np.append(options.parts, spelled.weights),
        )
        candidates = np.append(rows, np.full(len(parts) - len(rows), len(self.ids) - 1))
        kept, _ = heaviest(marginal[candidates] * parts, count, floor)
        return Options(codes[kept], candidates[kept], parts[kept]), marginal[-1] * lost


class Word(NamedTuple):
    """What one word of the board is believed to be, in the light of all the others."""

    slot: Slot
    listed: Floats  # the probability of each of the slot's spellings
    rest: Floats  # and the summary of all others

    def worth(self) -> Floats:
        """Two rows by code: its chance of showing in this word, and its bits."""
        return reveals.worth(self.slot.outcomes, self.listed, self.rest)

    def summary(self) -> Floats:
        return self.slot.summary(self.slot.spellings, self.listed) + self.rest

    def without(self, wrong: Codes, masses: Floats) -> "Word":
        """The same once each of some spellings has lost a mass, and the rest sums to 1 again."""
        slot, left = self.slot, 1 - masses.sum()
        rows = find(slot.spellings, wrong)
        lost = np.bincount(rows[rows >= 0], masses[rows >= 0], len(self.listed))
        rest = reveals.less(self.rest, slot.summary(wrong[rows < 0], masses[rows < 0]))
        return Word(slot, reveals.less(self.listed, lost) / left, rest / left)
