"""Who plays a study's deals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.rules import Rules
from solver.game.verdict import Verdict

if TYPE_CHECKING:
    from solver.engine.searcher import Outcome, Sweep

UNKNOWN, WON, LOST = range(3)  # how a deal ended: an index into `Player.verdicts`, and into a Tally


class Engine(Protocol):
    """What plays the deals. Threads share one, and a deal's result depends on nothing but the deal and the Player."""

    @property
    def max_jobs(self) -> int: ...

    def solve_seeds(self, first: int, count: int, lines_for: Sequence[int] = ()) -> Sweep: ...

    def solve(self, board: Board) -> Outcome: ...

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Player:
    """A description of an Engine, small enough to store and to send to another machine.

    A player with a `strength` is blind. One without knows every card, so its losses are proofs.
    """

    rules: Rules
    settings: Settings = field(default_factory=Settings)
    strength: str | None = None

    @property
    def blind(self) -> bool:
        return self.strength is not None

    @property
    def name(self) -> str:
        return "blind" if self.blind else "all-knowing"

    @property
    def verdicts(self) -> tuple[Verdict, Verdict, Verdict]:
        if self.blind:
            return Verdict.UNKNOWN, Verdict.WON, Verdict.RESIGNED
        return Verdict.UNKNOWN, Verdict.WINNABLE, Verdict.UNWINNABLE

    def start(self) -> Engine:
        if self.strength is not None:
            from solver.engine.blind.player import BlindPlayer

            return BlindPlayer(self.rules, self.strength)
        from solver.engine.searcher import Searcher

        return Searcher(self.rules, self.settings)
