"""The difference between two win rates that were measured on the same seeds."""

from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.binomial import even_odds_tail, greatest_chance, least_chance
from solver.study.statistics import Interval, Tally


class Pairs(NamedTuple):
    """For each ending in the first study, how the same deals ended in the second. `pairs[first][second]` is a count."""

    unknown: Tally = Tally()
    won: Tally = Tally()
    lost: Tally = Tally()

    @classmethod
    def of(cls, table: Iterable[Iterable[int]]) -> "Pairs":
        return cls(*(Tally(*row) for row in table))

    @property
    def deals(self) -> int:
        return sum(tally.deals for tally in self)

    @property
    def swapped(self) -> "Pairs":
        return Pairs.of(zip(*self, strict=True))

    @property
    def second(self) -> Tally:
        return self.unknown.plus(self.won).plus(self.lost)

    @property
    def undecided(self) -> int:
        """The deals that are unknown in either study."""
        return self.unknown.deals + self.won.unknown + self.lost.unknown

    @property
    def difference(self) -> float:
        """Second less first, from the deals that both decided, as a share of all."""
        return (self.lost.won - self.won.lost) / self.deals

    def interval(self, confidence: float) -> Interval:
        """Each end counts every unknown deal in the way that pushes it outwards."""
        tail = (1 - confidence) / 2
        low, high = (least_difference(*pairs._at_worst(), self.deals, tail) for pairs in (self, self.swapped))
        return Interval(low, -high)

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided. It is the largest that the unknown deals could make it."""
        cases = self._at_worst(), self.swapped._at_worst()
        return min([1.0, *(2 * even_odds_tail(gains, gains + losses) for gains, losses in cases if gains > losses)])

    def _at_worst(self) -> tuple[int, int]:
        """The second's gains and losses, if unknown deals are all won in the first study and all lost in the second."""
        return self[LOST][WON], sum(self[first][second] for first in (WON, UNKNOWN) for second in (LOST, UNKNOWN))


def least_difference(gains: int, losses: int, deals: int, tail: float) -> float:
    """A lower bound on the chance of a gain less that of a loss.

    The distances to each chance's exact bound are added as standard errors would be, a method known as MOVER. Exact
    bounds keep it valid when gains or losses are few or none: see benchmarks/interval_coverage.py.
    """
    gain, loss = greatest_chance(gains, deals, tail), greatest_chance(losses, deals, tail)
    down, up = gains / deals - least_chance(gains, deals, tail), loss - losses / deals
    # A gain cannot also be a loss, so the counts pull apart. This is the most that they plausibly do.
    correlation = sqrt(gain * loss / ((1 - gain) * (1 - loss))) if gain + loss < 1 else 1
    return max((gains - losses) / deals - sqrt(down**2 + up**2 + 2 * correlation * down * up), -1.0)
