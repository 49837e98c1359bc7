"""What a study found."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.results.verdict import Limit, Verdict
from solver.study.statistics import Ending, Interval, Tally


class Purpose(StrEnum):
    PLAY = "play"  # new deals
    RETRY = "retry"  # unknown deals again, with more effort
    RECHECK = "recheck"  # lost deals again, to confirm them


class Progress(NamedTuple):
    """How far a study is with one purpose. `total` is None while only a precision bounds it."""

    purpose: Purpose
    done: int
    total: int | None
    interval: Interval | None = None


class Pass(NamedTuple):
    """All the stored work that one version of the solver did for one purpose, with the same settings."""

    purpose: Purpose
    version: str
    settings: Settings
    deals: int
    cpu_seconds: float


class Recheck(NamedTuple):
    """How stored losses fared when proved again. One that was too large for the limits keeps its first proof."""

    pruning: bool
    confirmed: int
    too_large: int
    corrected_seeds: tuple[int, ...]


class Shortfall(NamedTuple):
    """How many unknown deals ran out of one limit at their last try, and how many positions, seconds or bytes it was.

    Both are None for deals from a format 1 store that stopped short of their budget.
    """

    limit: Limit | None
    allowance: float | None
    deals: int


class Effort(Counter[int]):
    """How many deals took each number of positions."""

    @property
    def positions(self) -> int:
        return sum(positions * deals for positions, deals in self.items())

    def percentile(self, percent: float) -> int:
        """The fewest positions that were enough for this share of the deals."""
        ordered = sorted(self)
        deals_so_far = list(accumulate(self[positions] for positions in ordered))
        return ordered[bisect_left(deals_so_far, round(percent * self.total() / 100, 6))]


@dataclass(frozen=True)
class WinRate:
    """A win rate over an unbroken range of seeds, or over boards, which have no `first_seed`."""

    player: Player
    fingerprint: str | None  # of a blind player
    versions: tuple[str, ...]  # of the solver, that gave these verdicts
    first_seed: int | None
    tally: Tally
    confidence: float
    cpu_seconds: float  # of every run that added to a store, without rechecks
    replayed: int  # wins that the referee checked
    rechecks: tuple[Recheck, ...]
    confirmed_seeds: tuple[int, ...]  # lost, and proved so again without pruning
    shortfalls: tuple[Shortfall, ...]

    @property
    def deals(self) -> int:
        return self.tally.deals

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(dict(zip(self.player.verdicts, self.tally, strict=True)))

    @property
    def winnable(self) -> int:
        return self.counts[Verdict.WINNABLE]

    @property
    def unwinnable(self) -> int:
        return self.counts[Verdict.UNWINNABLE]

    @property
    def won(self) -> int:
        """The deals that this player wins: `winnable` ones, if it knows every card."""
        return self.tally.won

    @property
    def resigned(self) -> int:
        return self.counts[Verdict.RESIGNED]

    @property
    def unknown(self) -> int:
        return self.tally.unknown

    @property
    def rate(self) -> float | None:
        """The share of deals won, if any were played."""
        return self.won / self.deals if self.deals else None

    @property
    def interval(self) -> Interval:
        return self.tally.interval(self.confidence)

    @property
    def low(self) -> float:
        return self.interval.low

    @property
    def high(self) -> float:
        return self.interval.high


@dataclass(frozen=True)
class Estimate(WinRate):
    """The win rate at the end of one run, which took `seconds` by the clock."""

    seconds: float
    precision: float | None
    ending: Ending


@dataclass(frozen=True)
class Report(WinRate):
    """The win rate in a store, with the evidence for them."""

    seeds: dict[Verdict, list[int]]  # of the deals that were not won
    effort: dict[Verdict, Effort]  # for each verdict that occurs
    history: list[Tally]  # as the study grew
    passes: list[Pass]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a study. `estimate` covers the unbroken range of deals that it finished."""

    def __init__(self, estimate: Estimate) -> None:
        super().__init__()
        self.estimate = estimate
