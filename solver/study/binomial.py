"""The exact (Clopper-Pearson) bound on a chance, and the exact test of even odds, for any number of trials.

The work is done in log-odds, which keeps its digits near 0 and near 1. SciPy would take longer to import than a quick
study takes to run.
"""

from math import exp, fsum, inf, lgamma, log, log1p, nextafter, sqrt
from statistics import NormalDist

MANY = 2000  # with this many hits and misses, the series is right to a ten-millionth of the interval's width


def least_chance(hits: int, trials: int, tail: float) -> float:
    """The chance at which this many hits or more have the probability `tail`."""
    return nextafter(_chance(_least_log_odds(hits, trials, tail)), 0)


def greatest_chance(hits: int, trials: int, tail: float) -> float:
    """The chance at which this many hits or fewer have the probability `tail`."""
    return nextafter(_chance(-_least_log_odds(trials - hits, trials, tail)), 1)


def even_odds_tail(hits: int, trials: int) -> float:
    """The probability of this many hits or more at a chance of one half. They must be most of the trials."""
    misses = trials - hits
    log_exactly = lgamma(trials + 1) - lgamma(hits + 1) - lgamma(misses + 1) - trials * log(2)
    return exp(log_exactly) * _tail_over_first_term(hits, misses, odds=1)


def _chance(log_odds: float) -> float:
    rarer = 1 / (1 + exp(abs(log_odds)))
    return rarer if log_odds < 0 else 1 - rarer


def _least_log_odds(hits: int, trials: int, tail: float) -> float:
    if hits == 0:
        return -inf
    # The bound is a quantile of the beta distribution with these two parameters.
    a, b, z = hits, trials - hits + 1, NormalDist().inv_cdf(tail)
    if min(a, b) >= MANY:
        return _by_series(a, b, z)
    return _by_sums(hits, trials, tail, guess=log(a / b) + z * sqrt(1 / a + 1 / b))


def _by_sums(hits: int, trials: int, tail: float, guess: float) -> float:
    """Newton's method on the log of the binomial tail. That is concave, so it converges from any guess."""
    misses = trials - hits
    fewer = min(hits, misses)
    log_ways = fsum(map(log, range(trials - fewer + 1, trials + 1))) - lgamma(fewer + 1)
    log_odds, step = guess, inf
    while abs(step) > 1e-8:  # the error that is left is about the last step's square
        odds = exp(log_odds)
        log_exactly = log_ways - hits * log1p(1 / odds) - misses * log1p(odds)
        total = _tail_over_first_term(hits, misses, odds)
        slope = hits / (1 + odds) / total
        step = (log(tail / total) - log_exactly) / slope
        log_odds += step
    return log_odds


def _tail_over_first_term(hits: int, misses: int, odds: float) -> float:
    """The probability of this many hits or more, in units of that of exactly this many."""
    term = total = 1.0
    for more in range(misses):
        term *= odds * (misses - more) / (hits + more + 1)
        total += term
        if term < 1e-16 * total:
            break
    return total


def _by_series(a: int, b: int, z: float) -> float:
    """The Cornish-Fisher series. A beta variable's log-odds are the difference of two gamma variables' logs."""
    mean = log(a / b) - (1 / a - 1 / b) / 2 - (1 / a**2 - 1 / b**2) / 12
    deviation = sqrt(_polygamma(1, a) + _polygamma(1, b))
    third = (_polygamma(2, a) - _polygamma(2, b)) / deviation**3
    fourth = (_polygamma(3, a) + _polygamma(3, b)) / deviation**4
    fifth = (_polygamma(4, a) - _polygamma(4, b)) / deviation**5
    corrections = (
        third * (z**2 - 1) / 6,
        fourth * (z**3 - 3 * z) / 24,
        -(third**2) * (2 * z**3 - 5 * z) / 36,
        fifth * (z**4 - 6 * z**2 + 3) / 120,
        -third * fourth * (z**4 - 5 * z**2 + 2) / 24,
        third**3 * (12 * z**4 - 53 * z**2 + 17) / 324,
    )
    return mean + deviation * (z + sum(corrections))


def _polygamma(order: int, x: int) -> float:
    """For a large x."""
    leading = (-1.0) ** (order + 1) * exp(lgamma(order)) / float(x) ** order
    return float(leading * (1 + order / (2 * x) + order * (order + 1) / (12 * x**2)))
