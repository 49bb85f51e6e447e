"""From counts to an n-gram. A smoother says how much of a context's mass each child keeps."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lmsolve.arrays import pieces
from lmsolve.errors import InputError
from lmsolve.lm.counting import Counts
from lmsolve.lm.ngram import NGram
from lmsolve.lm.symbols import START, UNKNOWN, Floats

FIXED_DISCOUNTS = (0.5, 1.0, 1.5)  # of counts of 1, 2 and more, where they cannot be estimated


class Smoother(ABC):
    """A smoothing method. One of your own needs only `shares`, and can be given to `train`."""

    @abstractmethod
    def shares(self, level: Counts, symbols: int) -> Floats:
        """What each n-gram of one order keeps of its context's mass, before any backing off.

        What is left goes to the order below. `symbols` is how many there are to predict.
        """

    def unigram_counts(self, level: Counts) -> Floats:
        return level.total

    def fixed_orders(self, levels: list[Counts]) -> list[int]:
        """The orders with too few counts to estimate the method's parameters."""
        return []

    def fit(self, levels: list[Counts], open_ended: bool = False) -> NGram:
        """An `open_ended` n-gram counts each unseen symbol once, UNKNOWN among them."""
        unigram = self.unigram_counts(levels[0]).copy()
        if open_ended:
            unigram[unigram == 0] = 1
        else:
            unigram[UNKNOWN] = 0
        unigram[START] = 0
        symbols = int(np.count_nonzero(unigram))
        higher = [(level.parent, level.symbol, self.shares(level, symbols)) for level in levels[1:]]
        fixed = tuple(self.fixed_orders(levels))
        del levels  # the counts take more memory than the n-gram will
        return replace(NGram.of(unigram / unigram.sum(), *higher), fixed_orders=fixed)


class WittenBell(Smoother):
    """A context backs off as often as it was followed by something new."""

    def shares(self, level: Counts, symbols: int) -> Floats:
        return level.total / level.of_siblings(level.total + 1)


@dataclass(frozen=True)
class AddK(Smoother):
    """Every symbol is counted `k` more times. Lower orders are empty: backing off is uniform."""

    k: float = 1.0

    def __post_init__(self) -> None:
        if not 1e-9 <= self.k <= 1e9:
            raise InputError(f"k lies between 1e-9 and 1e9, and {self.k} does not")

    def unigram_counts(self, level: Counts) -> Floats:
        return level.longest + self.k

    def shares(self, level: Counts, symbols: int) -> Floats:
        return level.longest / (level.of_siblings(level.longest) + self.k * symbols)


class KneserNey(Smoother):
    """Each count is discounted, and a shorter n-gram counts the distinct symbols before it."""

    def unigram_counts(self, level: Counts) -> Floats:
        return level.continuations

    def shares(self, level: Counts, symbols: int) -> Floats:
        counts = level.continuations
        discounts = self.discounts(counts) or FIXED_DISCOUNTS
        shares = level.of_siblings(counts)  # each piece of these sums gives way to its shares
        for piece in pieces(len(counts)):
            # Weights need not be whole, so a count may lie between two discounts.
            discount = np.interp(counts[piece], (0, 1, 2, 3), (0, *discounts))
            shares[piece] = (counts[piece] - discount) / shares[piece]
        return shares

    def fixed_orders(self, levels: list[Counts]) -> list[int]:
        higher = enumerate(levels[1:], 2)
        return [order for order, level in higher if not self.discounts(level.continuations)]

    def discounts(self, counts: Floats) -> tuple[float, ...] | None:
        """Chen and Goodman's estimates for counts of 1, 2, and 3 or more, if they can be made."""
        # n[c] is how many n-grams have the count c, as in their paper.
        rounded = (np.rint(counts[piece]) for piece in pieces(len(counts)))
        n = np.sum(
            [[np.count_nonzero(each == c) for c in range(5)] for each in rounded], 0
        ).tolist()
        if not all(n[1:5]):
            return None
        y = n[1] / (n[1] + 2 * n[2])
        discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
        return discounts if min(discounts) > 0 else None


METHODS: dict[str, Callable[[float], Smoother]] = {  # each is given `k`
    "kneser-ney": lambda _: KneserNey(),
    "witten-bell": lambda _: WittenBell(),
    "add-k": AddK,
}


def smoother_named(name: str, k: float = 1.0) -> Smoother:
    if name not in METHODS:
        raise InputError(f"smoothing is one of {', '.join(METHODS)}, not {name!r}")
    return METHODS[name](k)
