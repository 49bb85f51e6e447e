"""Estimates with 95% intervals. The unit is always a secret, never a game or a board."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

Z = float(special.ndtri(0.975))
BINS = 10
GROUPS = 200
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A figure over `n` secrets, and its interval where they are enough to give one.

    A paired difference also has `p`, the two-sided p-value of there being none.
    """

    value: float
    low: float | None
    high: float | None
    n: int
    p: float | None = None

    def mapped(self, rising: Callable[[float], float]) -> Self:
        """The estimate on another scale."""
        low, high = (None if end is None else rising(end) for end in (self.low, self.high))
        return replace(self, value=rising(self.value), low=low, high=high)

    def within(self, least: float, most: float) -> Self:
        """The estimate of a figure that cannot pass these bounds."""
        return self.mapped(lambda x: float(min(max(x, least), most)))


def mean(values: Floats) -> Estimate | None:
    """The mean of the values that are not NaN, with Student's t interval."""
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Estimate(float(values[0]), None, None, n) if n else None
    centre = float(values.mean())
    margin = float(special.stdtrit(n - 1, 0.975) * values.std(ddof=1) / n**0.5)
    return Estimate(centre, centre - margin, centre + margin, n)


def share(values: Floats) -> Estimate | None:
    """A rate: Wilson's interval on noughts and ones, else the mean of rates over repeats."""
    values = values[~np.isnan(values)]
    if not (len(values) and _binary(values)):
        rate = mean(values)
        return rate and rate.within(0, 1)
    n, p = len(values), float(values.mean())
    centre, arm = p + Z**2 / (2 * n), Z * (p * (1 - p) / n + (Z / (2 * n)) ** 2) ** 0.5
    low, high = (centre - arm) / (1 + Z**2 / n), (centre + arm) / (1 + Z**2 / n)
    return Estimate(p, low if p > 0 else 0.0, high if p < 1 else 1.0, n)


def linearised(totals: Floats, weights: Floats) -> Floats:
    """A value for each secret, whose mean is Σ totals / Σ weights; NaN where it has no weight.

    Their spread gives that ratio's interval (the delta method), so it can be treated as any mean.
    """
    known = weights > 0
    if not known.any():
        return np.full(len(totals), np.nan)
    ratio = totals[known].sum() / weights[known].sum()
    return np.where(known, ratio + (totals - ratio * weights) / weights[known].mean(), np.nan)


def difference(ours: Floats, theirs: Floats, rate: bool = False) -> Estimate | None:
    """The mean of `ours - theirs`, on the secrets for which both have a value."""
    both = ~np.isnan(ours - theirs)
    ours, theirs = ours[both], theirs[both]
    gaps = ours - theirs
    gap = mean(gaps)
    if gap is None or gap.n < 2:
        return gap
    if rate and _binary(ours) and _binary(theirs):
        return _paired_shares(int((gaps > 0).sum()), int((gaps < 0).sum()), gap.n)
    if error := gaps.std(ddof=1) / gap.n**0.5:
        gap = replace(gap, p=float(2 * special.stdtr(gap.n - 1, -abs(gap.value) / error)))
    else:  # the same gap on every secret leaves only its sign to test
        gap = replace(gap, p=_sign_test(gap.n if gap.value else 0, 0))
    return gap.within(-1, 1) if rate else gap


def _paired_shares(ahead: int, behind: int, n: int) -> Estimate:
    """Bonett and Price's interval, which keeps a width when few secrets part two players."""
    gained, lost = (ahead + 1) / (n + 2), (behind + 1) / (n + 2)
    centre = gained - lost
    arm = Z * ((gained + lost - centre**2) / (n + 2)) ** 0.5
    p = _sign_test(ahead, behind)  # McNemar's exact test
    return Estimate((ahead - behind) / n, centre - arm, centre + arm, n, p).within(-1, 1)


def _sign_test(ahead: int, behind: int) -> float:
    return min(2 * float(special.bdtr(min(ahead, behind), ahead + behind, 0.5)), 1.0)


def _binary(values: Floats) -> bool:
    return bool(np.isin(values, (0, 1)).all())


@dataclass(frozen=True)
class Bin:
    """Boards whose top answers had about the same probability, and how often those were right."""

    boards: int
    probability: float
    right: float


class Calibration:
    """Top answers, tallied by their stated probability in bins of equal width.

    The boards of one secret are far from independent, so the bootstrap resamples secrets. They are
    dealt into a fixed number of groups first, which keeps memory flat.
    """

    def __init__(self) -> None:
        self._tally = np.zeros((GROUPS, BINS, 3))  # boards, stated probability, answers right
        self._secrets: set[int] = set()

    def add(self, secret: int, probabilities: list[float], right: list[bool]) -> None:
        for p, was_right in zip(probabilities, right, strict=True):
            self._tally[secret % GROUPS, min(int(p * BINS), BINS - 1)] += (1, p, was_right)
            self._secrets.add(secret)

    def bins(self) -> list[Bin]:
        totals = self._tally.sum(axis=0).tolist()
        return [Bin(int(n), stated / n, right / n) for n, stated, right in totals if n]

    def error(self) -> Estimate | None:
        """The expected calibration error: each bin's gap, weighted by its share of the boards."""
        groups = self._tally[self._tally[:, :, 0].any(axis=1)]
        if not len(groups):
            return None
        value = float(_calibration_error(groups.sum(axis=0)))
        if len(groups) < 2:
            return Estimate(value, None, None, len(self._secrets))
        even = np.full(len(groups), 1 / len(groups))
        draws = np.random.default_rng(0).multinomial(len(groups), even, RESAMPLES)
        errors = _calibration_error(np.tensordot(draws, groups, axes=1))
        # Noise only ever adds to a sum of absolute gaps, so percentiles would lie too high.
        margin = float(np.quantile(abs(errors - value), 0.95))
        return Estimate(value, max(value - margin, 0.0), value + margin, len(self._secrets))


def _calibration_error(tally: Floats) -> Floats:
    boards, stated, right = np.moveaxis(tally, -1, 0)
    return np.asarray(abs(stated - right).sum(axis=-1) / boards.sum(axis=-1))
