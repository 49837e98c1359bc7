"""What the solver found out about one board."""

from dataclasses import dataclass
from enum import StrEnum

from solver.game.board import Board
from solver.game.moves import Move, Remove
from solver.game.referee import Step
from solver.results.verdict import Verdict


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


@dataclass(frozen=True)
class Difficulty:
    """A grade, and the share of games won by the simple player that it rests on."""

    grade: Grade
    win_share: float


@dataclass(frozen=True)
class Solution:
    """A verdict and its line, as the referee replayed it. `limit` names what ran out when the verdict is unknown."""

    board: Board
    verdict: Verdict
    steps: tuple[Step, ...] = ()
    positions: int = 0
    seconds: float = 0.0
    limit: str | None = None
    difficulty: Difficulty | None = None
    winnable_with_deal_on_empty: bool = False  # a loss that was then won under that house rule

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self.steps)

    @property
    def length(self) -> int:
        """Moves and deals. Removals do not count."""
        return sum(not isinstance(step.move, Remove) for step in self.steps)
