import numpy as np
import pytest
from scipy import stats as scipy_stats

from lmsolve.sweeps.report import stats

NAN = float("nan")


def ends(estimate):
    return estimate.low, estimate.high


@pytest.mark.parametrize(("wins", "games"), [(0, 20), (81, 263), (20, 20), (1, 1)])
def test_a_share_has_wilsons_interval(wins, games):
    share = stats.share(np.array([1.0] * wins + [0.0] * (games - wins) + [NAN]))
    z, p = scipy_stats.norm.ppf(0.975), wins / games
    centre, arm = p + z**2 / (2 * games), z * (p * (1 - p) / games + (z / 2 / games) ** 2) ** 0.5
    scale = 1 + z**2 / games
    assert (share.value, share.n) == (p, games)
    assert ends(share) == pytest.approx(((centre - arm) / scale, (centre + arm) / scale), abs=1e-12)
    theirs = scipy_stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert ends(share) == pytest.approx(theirs)


def test_means_and_differences_match_scipy():
    rng = np.random.default_rng(0)
    ours, theirs = rng.poisson([[2.0], [2.4]], (2, 40)).astype(float)
    assert ends(stats.mean(ours)) == pytest.approx(
        scipy_stats.ttest_1samp(ours, 0).confidence_interval()
    )
    gap = stats.difference(np.append(ours, [NAN, 9]), np.append(theirs, [9, NAN]))
    paired = scipy_stats.ttest_rel(ours, theirs)
    assert (*ends(gap), gap.p) == pytest.approx((*paired.confidence_interval(), paired.pvalue))
    assert gap.n == 40


def test_wins_are_compared_by_mcnemars_test():
    ours, theirs = np.array([(1, 0)] * 7 + [(0, 1)] + [(1, 1)] * 30, float).T
    gap = stats.difference(ours, theirs, rate=True)
    assert (gap.value, gap.p) == pytest.approx((6 / 38, 2 * (1 + 8) / 2**8))
    # Bonett and Price add one secret to each kind of disagreement.
    only_ours, only_theirs = 8 / 40, 2 / 40
    centre = only_ours - only_theirs
    arm = scipy_stats.norm.ppf(0.975) * ((only_ours + only_theirs - centre**2) / 40) ** 0.5
    assert ends(gap) == pytest.approx((centre - arm, centre + arm))


def test_players_that_agree_on_a_few_secrets_may_still_differ():
    gap = stats.difference(np.ones(10), np.ones(10), rate=True)
    assert gap.low < -0.2 and gap.high > 0.2
    assert stats.difference(np.full(3, 5.0), np.full(3, 4.0)).p == 0.25


def test_intervals_of_paired_wins_and_of_ratios_hold_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    paired = ratio = 0
    for _ in range(600):
        luck = rng.random(30)
        gap = stats.difference(1.0 * (luck < 0.95), 1.0 * (luck < 0.9), rate=True)
        paired += gap.low <= 0.05 <= gap.high
        moves = rng.integers(1, 20, 100).astype(float)
        regret = stats.mean(stats.linearised(moves * rng.random(100), moves))
        ratio += regret.low <= 0.5 <= regret.high
    assert paired / 600 > 0.93 and 0.92 < ratio / 600 < 0.98


def test_too_little_evidence_gives_no_interval():
    assert stats.mean(np.array([NAN])) is None
    assert stats.mean(np.array([3.0])) == stats.Estimate(3, None, None, 1)
    assert stats.difference(np.full(5, 2.0), np.full(5, 2.0)).p == 1
    assert stats.share(np.array([0.5, 1, 1])).high == 1


def test_calibration_error_worked_on_paper():
    calibration = stats.Calibration()
    calibration.add(0, [0.1, 0.14, 1.0], [False, True, True])
    calibration.add(1, [0.9], [False])
    # Two boards say 0.12 and half are right; two say 0.95 and half are right.
    assert calibration.error().value == pytest.approx((0.38 + 0.45) / 2)
    assert [(b.boards, b.right) for b in calibration.bins()] == [(2, 0.5), (2, 0.5)]


def test_boards_of_one_secret_are_not_independent_evidence():
    rng = np.random.default_rng(0)
    once, tenfold = stats.Calibration(), stats.Calibration()
    for secret, p in enumerate(rng.random(600)):
        right = rng.random() < p**2  # overconfident by p - p², which averages 1/6
        once.add(secret, [p], [right])
        tenfold.add(secret, [p] * 10, [right] * 10)
    assert once.error().low < 1 / 6 < once.error().high
    assert ends(tenfold.error()) == pytest.approx(ends(once.error()))
