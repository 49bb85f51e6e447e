"""From counts to an n-gram. A smoother says how much of a context's mass each child keeps."""

from dataclasses import dataclass, field

import numpy as np

from lmsolve.errors import InputError
from lmsolve.lm.counting import Counts
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import START, UNKNOWN, Floats

METHODS = ("kneser-ney", "witten-bell", "add-k")
FIXED_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass
class Smoother:
    """A smoothing method. It notes each order whose discounts it could not estimate."""

    method: str = "kneser-ney"
    k: float = 1.0
    fixed_orders: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"smoothing is one of {', '.join(METHODS)}, not {self.method!r}")
        if not 1e-9 <= self.k <= 1e9:
            raise InputError(f"k lies between 1e-9 and 1e9, and {self.k} does not")

    def anew(self) -> "Smoother":
        """The same method, with notes of its own."""
        return Smoother(self.method, self.k)

    def fit(self, levels: list[Counts], open_ended: bool = False) -> NGram:
        """An `open_ended` n-gram counts each unseen symbol once, UNKNOWN among them."""
        unigram = self._counts(levels[0]) + (self.k if self.method == "add-k" else 0)
        if open_ended:
            unigram[unigram == 0] = 1
        else:
            unigram[UNKNOWN] = 0
        unigram[START] = 0
        symbols = int(np.count_nonzero(unigram))
        higher = [
            (level.parent, level.symbol, self._shares(level, order, symbols))
            for order, level in enumerate(levels[1:], 2)
        ]
        return NGram.of(unigram / unigram.sum(), *higher)

    def _counts(self, level: Counts) -> Floats:
        match self.method:
            case "kneser-ney":
                return level.longest + level.extensions
            case "add-k":  # lower orders stay empty, so that backing off ends at the uniform
                return level.longest
        return level.total

    def _shares(self, level: Counts, order: int, symbols: int) -> Floats:
        counts = self._counts(level)
        total = np.bincount(level.parent, counts)[level.parent]
        match self.method:
            case "kneser-ney":
                discount = np.interp(counts, range(4), (0, *self._discounts(counts, order)))
                return (counts - discount) / total
            case "add-k":
                return counts / (total + self.k * symbols)
        return counts / (total + np.bincount(level.parent)[level.parent])

    def _discounts(self, counts: Floats, order: int) -> tuple[float, ...]:
        """Chen and Goodman's discounts for counts of 1, 2, and 3 or more."""
        n = np.bincount(np.rint(np.minimum(counts, 5)).astype(int), minlength=6).tolist()
        if all(n[1:5]):
            y = n[1] / (n[1] + 2 * n[2])
            discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
            if min(discounts) > 0:
                return discounts
        self.fixed_orders.append(order)
        return FIXED_DISCOUNTS


KneserNey = Smoother
