"""Estimates with 95% intervals. The unit is always a secret, never a game or a board."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]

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


def mean(values: Floats) -> Estimate | None:
    """The mean of the values that are not NaN, with Student's t interval."""
    values = values[~np.isnan(values)]
    n = len(values)
    if n < 2:
        return Estimate(float(values[0]), None, None, n) if n else None
    centre = float(values.mean())
    margin = float(stats.t.ppf(0.975, n - 1) * values.std(ddof=1) / n**0.5)
    return Estimate(centre, centre - margin, centre + margin, n)


def share(values: Floats) -> Estimate | None:
    """A rate: Wilson's interval on noughts and ones, else the mean of rates over repeats."""
    values = values[~np.isnan(values)]
    if len(values) and _binary(values):
        interval = stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")
        return Estimate(
            float(values.mean()), float(interval.low), float(interval.high), len(values)
        )
    rate = mean(values)
    if rate is None or rate.low is None or rate.high is None:
        return rate
    return Estimate(rate.value, max(rate.low, 0.0), min(rate.high, 1.0), rate.n)


def difference(ours: Floats, theirs: Floats) -> Estimate | None:
    """The mean of `ours - theirs`, on the secrets for which both have a value."""
    both = ~np.isnan(ours - theirs)
    ours, theirs = ours[both], theirs[both]
    gaps = ours - theirs
    gap = mean(gaps)
    if gap is None or gap.n < 2:
        return gap
    if not gaps.any():
        p = 1.0
    elif _binary(ours) and _binary(theirs):  # McNemar's exact test
        p = stats.binomtest(int((gaps > 0).sum()), int((gaps != 0).sum())).pvalue
    else:
        error = gaps.std(ddof=1) / gap.n**0.5
        p = 2 * stats.t.sf(abs(gap.value) / error, gap.n - 1) if error else 0.0
    return Estimate(gap.value, gap.low, gap.high, gap.n, float(p))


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
