import random

import pytest

from benchmarks.interval_coverage import coverage
from solver.study.statistics import Ending, Tally, next_look, reason_to_stop
from solver.study.win_rate import Effort


@pytest.mark.parametrize(
    ("won", "deals", "low", "high"),
    [(81, 263, 0.2535, 0.3682), (15, 148, 0.0598, 0.1644), (0, 20, 0, 0.2005), (1, 29, 0.0018, 0.1963)],
)
def test_interval_is_wilsons_with_continuity_correction(won, deals, low, high):
    assert Tally(won=won, lost=deals - won).interval(0.95) == pytest.approx((low, high), abs=5e-5)


def test_unknown_deals_count_as_lost_below_and_as_won_above():
    low, high = Tally(unknown=5, won=90, lost=5).interval(0.95)
    assert low == Tally(won=90, lost=10).interval(0.95).low
    assert high == Tally(won=95, lost=5).interval(0.95).high


def test_no_deals_say_nothing():
    assert Tally().interval(0.95) == (0, 1)


@pytest.mark.parametrize("losses_expected", [0.03, 0.053, 0.18, 0.36, 1, 3, 4.9, 20])
def test_coverage_holds_when_losses_are_very_rare(losses_expected):
    assert 0.945 <= coverage(losses_expected / 10**7, 0.95, count=10**7) <= 1


@pytest.mark.parametrize("confidence", [0.8, 0.95])
@pytest.mark.parametrize("loss", [0.0002, 0.0201, 0.023, 0.027, 0.032, 0.05])
def test_coverage_holds_when_a_precision_ends_the_study(loss, confidence):
    assert confidence - 0.005 <= coverage(loss, confidence, precision=0.01) <= 1


def study(rng, precision, lost=0.0, unknown=0.0):
    tally = Tally()
    while not (ending := reason_to_stop(tally, precision, 0.95)):
        ends = rng.choices(range(3), (unknown, 1 - unknown - lost, lost), k=next_look(tally.deals) - tally.deals)
        tally = tally.plus(Tally(*map(ends.count, range(3))))
    return ending, tally


def test_random_studies_agree_with_the_computed_coverage():
    rng = random.Random(1)
    intervals = [study(rng, 0.03, lost=0.08)[1].interval(0.95) for _ in range(1000)]
    held = sum(low <= 0.92 <= high for low, high in intervals) / len(intervals)
    assert held == pytest.approx(coverage(0.08, 0.95, precision=0.03), abs=0.02)
    assert max(interval.half_width for interval in intervals) <= 0.03


@pytest.mark.parametrize(("unknown", "ending"), [(0.01, Ending.PRECISION), (0.1, Ending.UNKNOWNS)])
def test_unknown_deals_can_put_a_precision_out_of_reach(unknown, ending):
    assert study(random.Random(2), 0.02, lost=0.05, unknown=unknown)[0] is ending


def test_one_early_unknown_deal_does_not_end_a_study():
    assert reason_to_stop(Tally(unknown=1, won=99), 1e-6, 0.95) is None


def test_a_study_ends_even_with_unknown_deals_right_at_the_limit():
    deals = 2**20
    assert reason_to_stop(Tally(unknown=deals // 16, won=deals - deals // 16), 1 / 32, 0.95) is Ending.UNKNOWNS


def test_percentiles_of_effort():
    effort = Effort({5: 500, 7: 499, 90: 1})
    assert [effort.percentile(percent) for percent in (50, 50.1, 99.9, 100)] == [5, 7, 7, 90]
    assert effort.positions == 2500 + 3493 + 90
