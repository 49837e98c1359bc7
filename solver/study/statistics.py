"""Confidence intervals for a win rate, and when to stop sampling."""

from enum import StrEnum
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from solver.game.errors import BadInput

FIRST_LOOK = 100


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


class Tally(NamedTuple):
    """How many deals ended each way."""

    unknown: int = 0
    won: int = 0
    lost: int = 0

    @property
    def deals(self) -> int:
        return sum(self)

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.unknown + other.unknown, self.won + other.won, self.lost + other.lost)

    def interval(self, confidence: float) -> Interval:
        """Bounds on the win rate. The lower one counts unknown deals as lost, and the upper one as won."""
        return Interval(_at_least(self.won, self.deals, confidence), 1 - _at_least(self.lost, self.deals, confidence))


def _at_least(hits: int, trials: int, confidence: float) -> float:
    """The lower end of Wilson's interval, with continuity correction: half a hit is given away."""
    if hits == 0:
        return 0.0
    z, corrected = NormalDist().inv_cdf((1 + confidence) / 2), hits - 0.5
    spread = z * sqrt(corrected * (trials - corrected) / trials + z * z / 4)
    return (corrected + z * z / 2 - spread) / (trials + z * z)


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence <= 0.999_999:
        raise BadInput(f"the confidence must be from 50% to 99.9999%, not {100 * confidence:g}%")


def next_look(deals: int) -> int:
    """The next number of deals with at most eight significant bits, which is under 1% more."""
    step = 1 << max(deals.bit_length() - 8, 0)
    return max((deals // step + 1) * step, FIRST_LOOK)


class Ending(StrEnum):
    """Why a study stopped."""

    COUNT = "count"
    PRECISION = "precision"
    UNKNOWNS = "too-many-unknown"
    INTERRUPTED = "interrupted"


def reason_to_stop(tally: Tally, precision: float, confidence: float) -> Ending | None:
    """Whether a study that wants an interval of this half-width ends here.

    It can end only at fixed looks, so the result does not depend on how the deals were split among workers. Stopping
    on the data costs some coverage. With looks this close the continuity correction makes up for it, and with looks
    10% apart it does not: see benchmarks/interval_coverage.py.
    """
    if tally.deals != next_look(tally.deals - 1):
        return None
    half_width = tally.interval(confidence).half_width
    if half_width <= precision:
        return Ending.PRECISION
    # Unknown deals widen the interval by their share, which more deals do not shrink. When that share sits right at
    # the limit, no test can tell on which side, so also give up once sampling error is a small part of what is left.
    surely_too_many = tally.unknown >= 10 and _at_least(tally.unknown, tally.deals, 0.9999) > 2 * precision
    sampling_error = half_width - tally.unknown / tally.deals / 2
    return Ending.UNKNOWNS if surely_too_many or sampling_error < precision / 10 else None
