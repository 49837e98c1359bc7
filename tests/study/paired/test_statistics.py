from itertools import product
from math import comb

import numpy as np
import pytest

from solver import Pairs, Tally
from solver.results.verdict import LOST, UNKNOWN, WON


def pairs(deals, gains, losses):
    return Pairs(won=Tally(won=deals - gains - losses, lost=losses), lost=Tally(won=gains))


@pytest.mark.parametrize("confidence", [0.8, 0.95, 0.99])
def test_each_end_holds_over_every_outcome_of_a_small_comparison(confidence):
    deals = 15
    ends = [(gains, losses) for gains in range(deals + 1) for losses in range(deals + 1 - gains)]
    lows, highs = np.transpose([pairs(deals, *end).interval(confidence) for end in ends])
    ways = np.array([comb(deals, gains) * comb(deals - gains, losses) for gains, losses in ends])
    gains, losses = np.transpose(ends)
    misses = []
    for gained, lost in product(range(101), repeat=2):
        if gained + lost <= 100:
            gain, loss, alike = gained / 100, lost / 100, (100 - gained - lost) / 100
            chances = ways * gain**gains * loss**losses * alike ** (deals - gains - losses)
            misses += chances[lows > gain - loss].sum(), chances[highs < gain - loss].sum()
    assert 0.8 < max(misses) / ((1 - confidence) / 2) <= 1


@pytest.mark.parametrize(("gains", "losses"), [(0.5, 0), (3, 0), (4, 1), (3, 3), (40, 25)])
def test_simulated_comparisons_with_rare_differences(gains, losses):
    deals, runs = 10**7, 4000
    drawn = np.random.default_rng(1).multinomial(deals, [gains / deals, losses / deals, 0], runs)
    held = 0
    for end, times in zip(*np.unique(drawn[:, :2], axis=0, return_counts=True), strict=True):
        low, high = pairs(deals, *end.tolist()).interval(0.95)
        held += times * (low <= (gains - losses) / deals <= high)
    assert held / runs >= 0.95


def test_many_differences_give_the_textbook_width():
    deals, gain, loss = 10**6, 0.3, 0.2
    error = ((gain + loss - (gain - loss) ** 2) / deals) ** 0.5
    expected = 0.1 - 1.96 * error, 0.1 + 1.96 * error
    assert pairs(deals, 300_000, 200_000).interval(0.95) == pytest.approx(expected, abs=error / 100)


@pytest.mark.parametrize(("gains", "losses"), [(0, 0), (1, 0), (6, 0), (5, 5), (2, 9), (21, 20), (1100, 1000)])
def test_the_test_is_the_binomial_tail(gains, losses):
    tail = sum(comb(gains + losses, hits) for hits in range(min(gains, losses) + 1)) / 2 ** (gains + losses)
    assert pairs(5000, gains, losses).p_value == pytest.approx(min(1, 2 * tail), rel=1e-9)


@pytest.mark.parametrize("gains", [3, 14])
def test_unknown_deals_allow_for_every_way_that_they_could_end(gains):
    decided = [[0, 0, 0], [0, 40, 1], [0, gains, 9]]
    open_deals = [(UNKNOWN, UNKNOWN), (UNKNOWN, WON), (UNKNOWN, LOST), (WON, UNKNOWN), (LOST, UNKNOWN)]

    def with_deals(deals):
        table = np.array(decided)
        np.add.at(table, tuple(zip(*deals, strict=True)), 1)
        return Pairs.of(table.tolist())

    choices = [list(product(*([WON, LOST] if end == UNKNOWN else [end] for end in deal))) for deal in open_deals]
    found, settled = with_deals(open_deals), list(map(with_deals, product(*choices)))
    lows, highs = zip(*(each.interval(0.95) for each in settled), strict=True)
    assert found.interval(0.95) == (min(lows), max(highs))
    assert found.p_value == max(each.p_value for each in settled)
    assert (found.undecided, found.difference) == (5, (gains - 1) / found.deals)
