"""Confidence intervals for a win rate, and when to stop sampling."""

from enum import StrEnum
from typing import NamedTuple

from solver.game.errors import BadInput
from solver.study.binomial import greatest_chance, least_chance

CONFIDENCE = 0.95
FIRST_LOOK = 100
LUCK = 2  # deals by which the rarer ending may have fallen short when a study stops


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
        """Exact bounds on the win rate. The lower one counts unknown deals as lost, and the upper one as won."""
        tail, deals = (1 - confidence) / 2, self.deals
        return Interval(least_chance(self.won, deals, tail), greatest_chance(self.won + self.unknown, deals, tail))


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence <= 0.999_999:
        raise BadInput(f"`confidence` must be from 50% to 99.9999%, not {100 * confidence:g}%")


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

    It can end only at fixed looks, so the result does not depend on how the deals were split among workers. A study
    that happened to see too few losses has too narrow an interval, and stopping just then would cost coverage. So the
    interval must be narrow enough even with a little less luck: see benchmarks/interval_coverage.py.
    """
    if tally.deals != next_look(tally.deals - 1):
        return None
    half_width = tally.interval(confidence).half_width
    if half_width <= precision:
        shift = min(LUCK, abs(tally.won - tally.lost) // 2) * (1 if tally.won < tally.lost else -1)
        less_lucky = Tally(tally.unknown, tally.won + shift, tally.lost - shift)
        return Ending.PRECISION if less_lucky.interval(confidence).half_width <= precision else None
    # Unknown deals widen the interval by their share, which more deals do not shrink. When that share sits right at
    # the limit, no test can tell on which side, so also give up once sampling error is a small part of what is left.
    surely_too_many = tally.unknown >= 10 and least_chance(tally.unknown, tally.deals, 0.00005) > 2 * precision
    sampling_error = half_width - tally.unknown / tally.deals / 2
    return Ending.UNKNOWNS if surely_too_many or sampling_error < precision / 10 else None
