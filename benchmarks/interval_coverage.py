"""Simulate studies of a known win rate, and find how often the interval holds it.

The simulation follows every number of losses with its probability, so it has no sampling noise of its own.

python -m benchmarks.interval_coverage
"""

import math
from functools import cache
from itertools import product
from statistics import NormalDist

import click
import numpy as np

from solver.study.statistics import Tally, next_look, reason_to_stop

CONFIDENCES = (0.8, 0.9, 0.95, 0.99)
TOLERANCE = 0.001
NEGLIGIBLE = 1e-9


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


@click.command(help=__doc__)
@click.option("--points", default=40, show_default=True, help="How finely the loss rates are spaced.")
def main(points):
    print(f"{'lowest coverage at level':26}", *(f"{confidence:7.0%}" for confidence in CONFIDENCES))
    short = False
    for name, design, rates in designs(points):
        lowest = dict.fromkeys(CONFIDENCES, 1.0)
        for confidence, loss in product(CONFIDENCES, rates):
            lowest[confidence] = min(lowest[confidence], coverage(loss, confidence, **design))
        final_interval.cache_clear()
        print(f"{name:26}", *(f"{share:7.2%}" for share in lowest.values()), flush=True)
        short |= any(share < level - TOLERANCE for level, share in lowest.items())
    if short:
        raise click.ClickException("an interval fell more than a tenth of a point short of its level")


if __name__ == "__main__":
    main()
