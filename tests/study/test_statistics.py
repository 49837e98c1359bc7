import math
import random
from fractions import Fraction

import numpy as np
import pytest

from solver.study.statistics import Ending, Tally, next_look, reason_to_stop
from solver.study.win_rate import Effort


@pytest.mark.parametrize(
    ("won", "deals", "low", "high"),
    [  # from scipy.stats.beta.ppf
        (81, 263, 0.25273674558527126, 0.36762192260135135),
        (0, 20, 0, 0.1684334709830853),
        (1, 29, 0.000872646883579922, 0.1776442954887229),
        (4000, 10_000, 0.39037846558308625, 0.4096798111098757),
        (199_000, 200_000, 0.9946810908089057, 0.995304429399037),
    ],
)
def test_the_interval_is_clopper_pearsons(won, deals, low, high):
    assert Tally(won=won, lost=deals - won).interval(0.95) == pytest.approx((low, high), abs=1e-10)


@pytest.mark.parametrize("confidence", [0.5, 0.99, 0.999_999])
@pytest.mark.parametrize("won", [1, 2, 17, 39, 40])
def test_the_lower_end_leaves_exactly_its_share_in_the_tail(won, confidence):
    low = Fraction(Tally(won=won, lost=40 - won).interval(confidence).low)
    tail = sum(math.comb(40, more) * low**more * (1 - low) ** (40 - more) for more in range(won, 41))
    assert float(tail) == pytest.approx((1 - confidence) / 2, rel=1e-9)


@pytest.mark.parametrize("won", [0, 3, 1999, 2000, 20_000])
def test_rare_wins_in_the_largest_study_get_poissons_bound(won):
    mean = 10**18 * Tally(won=won, lost=10**18 - won).interval(0.99).high
    tail = sum(math.exp(fewer * math.log(mean) - mean - math.lgamma(fewer + 1)) for fewer in range(won + 1))
    assert tail == pytest.approx(0.005, rel=1e-6)


def test_the_largest_study_keeps_a_width():
    assert Tally(won=10**18).interval(0.95).low < 1
    assert Tally(won=10**18 // 2, lost=10**18 // 2).interval(0.95).half_width == pytest.approx(0.98e-9, rel=1e-4)


def test_unknown_deals_count_as_lost_below_and_as_won_above():
    low, high = Tally(unknown=5, won=90, lost=5).interval(0.95)
    assert low == Tally(won=90, lost=10).interval(0.95).low
    assert high == Tally(won=95, lost=5).interval(0.95).high


def test_no_deals_say_nothing():
    assert Tally().interval(0.95) == (0, 1)


def coverage(loss, confidence, precision):
    """The share of studies whose interval holds the true rate, following each course deal by deal."""
    deals, going, held = 0, np.ones(1), 0.0  # by the number of losses
    while going.sum() > 1e-6:
        deals, going = deals + 1, np.convolve(going, [1 - loss, loss])
        for lost in np.flatnonzero(going > 1e-9).tolist():
            tally = Tally(won=deals - lost, lost=lost)
            if reason_to_stop(tally, precision, confidence):
                low, high = tally.interval(confidence)
                held += going[lost] * (low <= 1 - loss <= high)
                going[lost] = 0
    return held


@pytest.mark.slow
@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.99])
@pytest.mark.parametrize("loss", [0.001, 0.0601, 0.064, 0.08, 0.1])
def test_coverage_holds_when_a_precision_ends_the_study(loss, confidence):
    assert confidence - 0.001 <= coverage(loss, confidence, precision=0.03) <= 1


def study(rng, precision, lost=0.0, unknown=0.0):
    tally = Tally()
    while not (ending := reason_to_stop(tally, precision, 0.95)):
        ends = rng.choices(range(3), (unknown, 1 - unknown - lost, lost), k=next_look(tally.deals) - tally.deals)
        tally = tally.plus(Tally(*map(ends.count, range(3))))
    return ending, tally


@pytest.mark.parametrize(("unknown", "ending"), [(0.01, Ending.PRECISION), (0.1, Ending.UNKNOWNS)])
def test_unknown_deals_can_put_a_precision_out_of_reach(unknown, ending):
    assert study(random.Random(2), 0.02, lost=0.05, unknown=unknown)[0] is ending


@pytest.mark.parametrize("ending", ["won", "lost"])
def test_a_lucky_start_does_not_end_a_study(ending):
    assert Tally(**{ending: 100}).interval(0.95).half_width < 0.02
    assert reason_to_stop(Tally(**{ending: 100}), 0.02, 0.95) is None
    assert reason_to_stop(Tally(**{ending: 200}), 0.02, 0.95) is Ending.PRECISION


def test_one_early_unknown_deal_does_not_end_a_study():
    assert reason_to_stop(Tally(unknown=1, won=99), 1e-6, 0.95) is None


def test_a_study_ends_even_with_unknown_deals_right_at_the_limit():
    deals = 2**20
    assert reason_to_stop(Tally(unknown=deals // 16, won=deals - deals // 16), 1 / 32, 0.95) is Ending.UNKNOWNS


def test_percentiles_of_effort():
    effort = Effort({5: 500, 7: 499, 90: 1})
    assert [effort.percentile(percent) for percent in (50, 50.1, 99.9, 100)] == [5, 7, 7, 90]
    assert effort.positions == 2500 + 3493 + 90
