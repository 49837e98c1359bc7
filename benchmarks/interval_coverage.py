"""Simulate studies of a known win rate, and find how often the interval holds it. Likewise for a known difference.

The simulation follows every number of losses with its probability, so it has no sampling noise of its own.

python -m benchmarks.interval_coverage rate difference
"""

import math
from bisect import bisect_left
from functools import cache
from itertools import combinations_with_replacement
from statistics import NormalDist

import click
import numpy as np

from solver.study.paired import statistics as paired
from solver.study.statistics import Tally, next_look, reason_to_stop

CONFIDENCES = (0.8, 0.9, 0.95, 0.99)
TOLERANCE = 0.001
NEGLIGIBLE = 1e-9

bound = cache(paired.least_difference)
paired.least_chance, paired.greatest_chance = cache(paired.least_chance), cache(paired.greatest_chance)


def binomial(trials, chance):
    """The least number of hits that is not negligible, and the probability of each number from there on."""
    mean, reach = trials * chance, 7 * math.sqrt(trials * chance) + 12
    hits = np.arange(max(0, int(mean - reach)), min(trials, int(mean + reach)) + 1)
    ratios = (trials - hits[:-1]) / hits[1:] * chance / (1 - chance)
    logs = np.concatenate([[0], np.cumsum(np.log(ratios))])
    weights = np.exp(logs - logs.max())
    return int(hits[0]), weights / weights.sum()


@cache
def final_interval(deals, lost, confidence, precision):
    """The interval of a study that ends with this tally, or None if it goes on."""
    rough = NormalDist().inv_cdf((1 + confidence) / 2) * math.sqrt(lost * (deals - lost) / deals**3)
    if precision is not None and rough > 1.01 * precision:  # the exact interval is wider still, and takes longer
        return None
    tally = Tally(won=deals - lost, lost=lost)
    return tally.interval(confidence) if precision is None or reason_to_stop(tally, precision, confidence) else None


def coverage(loss, confidence, count=None, precision=None):
    """The share of studies whose interval holds the true rate."""
    deals, fewest, going, held = 0, 0, np.ones(1), 0.0
    while going.sum() > 1e-5:
        more = (count or next_look(deals)) - deals
        least, chances = binomial(more, loss)
        deals, fewest, going = deals + more, fewest + least, np.convolve(going, chances)
        likely = np.flatnonzero(going > NEGLIGIBLE)
        fewest, going = fewest + int(likely[0]), going[likely[0] : likely[-1] + 1]
        for offset in range(len(going)):
            if interval := final_interval(deals, fewest + offset, confidence, precision):
                held += going[offset] * (interval.low <= 1 - loss <= interval.high)
                going[offset] = 0
    return held


def designs(points):
    """Each design, with loss rates from far below one loss a study upwards."""
    for count in (100, 2_000, 1_000_000, 20_000_000):
        yield f"--count {count}", {"count": count}, np.geomspace(0.02 / count, 0.5, 2 * points)
    for precision in (0.05, 0.01, 0.001, 0.000_001):
        # Stopping on the data does most harm when the loss rate is a little above the interval's width.
        rates = np.geomspace(precision / 50, min(30 * precision, 0.5), points), np.linspace(2, 8, points) * precision
        yield f"--precision {100 * precision:g}%", {"precision": precision}, np.concatenate(rates)


def difference_coverage(deals, gain, loss, confidence):
    """The share of comparisons whose interval holds the true difference, and the larger share that one end misses."""
    tail, too_high, too_low = (1 - confidence) / 2, 0.0, 0.0
    fewest, chances = binomial(deals, gain)
    for gains, chance in enumerate(chances, fewest):
        least, given = binomial(deals - gains, loss / (1 - gain))
        counts = range(least, least + len(given))
        # Both ends fall as the losses grow, so each misses on one side of a single count.
        start = bisect_left(counts, True, key=lambda lost: bound(gains, lost, deals, tail) <= gain - loss)
        stop = bisect_left(counts, True, key=lambda lost: bound(lost, gains, deals, tail) > loss - gain)
        too_high, too_low = too_high + chance * given[:start].sum(), too_low + chance * given[stop:].sum()
    return 1 - too_high - too_low, max(too_high, too_low)


def differences(deals, points):
    """Chances of a gain and of a loss, from far below one a comparison up to a thousand, or to nearly all deals."""
    chances = np.geomspace(0.02, min(0.999 * deals, 1000), points) / deals
    for gain, loss in combinations_with_replacement(chances, 2):
        if gain + loss < 1:
            yield gain, loss
    if deals <= 1000:  # and with hardly a deal that ends alike
        yield from ((gain, alike - gain) for alike in (0.9, 0.9999) for gain in np.linspace(0.01, alike / 2, points))


@click.group(help=__doc__, chain=True)
def main():
    pass


@main.command()
@click.option("--points", default=40, show_default=True, help="How finely the loss rates are spaced.")
def rate(points):
    """The interval of `estimate`."""

    def rows():
        for name, design, rates in designs(points):
            yield name, {level: min(coverage(loss, level, **design) for loss in rates) for level in CONFIDENCES}
            final_interval.cache_clear()

    show(rows())


@main.command()
@click.option("--points", default=30, show_default=True, help="How finely the chances are spaced.")
def difference(points):
    """The interval of `compare`."""

    def rows():
        for deals in (10, 30, 100, 1000, 10_000_000):
            grid = list(differences(deals, points))
            found = {level: [difference_coverage(deals, *chances, level) for chances in grid] for level in CONFIDENCES}
            yield f"{deals:,} deals", {level: min(held for held, _ in found[level]) for level in CONFIDENCES}
            print(f"{'  most that one end misses':26}", *(f"{max(m for _, m in found[c]):7.2%}" for c in CONFIDENCES))
            bound.cache_clear()

    show(rows())


def show(rows):
    print(f"{'lowest coverage at level':26}", *(f"{confidence:7.0%}" for confidence in CONFIDENCES))
    short = False
    for name, lowest in rows:
        print(f"{name:26}", *(f"{share:7.2%}" for share in lowest.values()), flush=True)
        short |= any(share < level - TOLERANCE for level, share in lowest.items())
    if short:
        raise click.ClickException("an interval fell more than a tenth of a point short of its level")


if __name__ == "__main__":
    main()
