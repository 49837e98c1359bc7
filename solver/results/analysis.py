"""What the analyzer found out about a game in progress."""

from dataclasses import dataclass

from solver.game.board import Board
from solver.game.referee import Step
from solver.results.solution import Solution
from solver.results.verdict import Verdict


@dataclass(frozen=True)
class Option:
    """A legal move, and the verdict on the position that it leaves. `line` wins from there, if anything does."""

    step: Step
    verdict: Verdict
    line: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Mistake:
    """The game was proved lost after `lost_after` of the played moves, and 0 means from the start.

    It could still be won after `alive_after` of them (None if never proved), and `better` then kept the win. The two
    numbers differ by more than 1 only when a limit ran out on the positions between them.
    """

    lost_after: int
    alive_after: int | None = None
    better: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Furthest:
    """A line that finishes the most runs, then turns the most cards, then deals the most; `proved` if none beats it."""

    line: tuple[Step, ...]
    end: Board
    proved: bool


@dataclass(frozen=True)
class Analysis:
    """`solution` and `options` are for the position after the `played` moves from `start`."""

    start: Board
    played: tuple[Step, ...]
    solution: Solution
    options: tuple[Option, ...]
    mistake: Mistake | None = None
    furthest: Furthest | None = None

    @property
    def verdict(self) -> Verdict:
        return self.solution.verdict
