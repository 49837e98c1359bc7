"""Who plays, and the one way to start the engine that does it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, cast

from solver.engine.outcome import Outcome, Outcomes
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.rules import Rules
from solver.results.verdict import BLIND_VERDICTS, SEARCH_VERDICTS, Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import Stoppable

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer
    from solver.engine.searcher import Searcher


class Engine(Stoppable, Protocol):
    """What plays the deals. Threads share one, and a deal's result depends on nothing but the deal and the Player."""

    def solve_seeds(self, first: int, count: int, lines_for: Sequence[int] = ()) -> Outcomes: ...

    def solve(self, board: Board) -> Outcome: ...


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
        return BLIND_VERDICTS if self.blind else SEARCH_VERDICTS

    def start(self) -> Engine:
        """Load or compile the engine, while Ctrl-C can still end the wait."""
        return interruptibly(self._load)

    def start_searcher(self) -> Searcher:
        """`start`, for a caller that needs all that the all-knowing engine offers."""
        return cast("Searcher", self.start())

    def start_blind(self) -> BlindPlayer:
        """`start`, for a caller that needs all that the blind engine offers."""
        return cast("BlindPlayer", self.start())

    def _load(self) -> Engine:
        if self.strength is not None:
            from solver.engine.blind.player import BlindPlayer

            return BlindPlayer(self.rules, self.strength)
        from solver.engine.searcher import Searcher

        return Searcher(self.rules, self.settings)
