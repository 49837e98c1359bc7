"""Advice for a player who cannot see every card."""

from dataclasses import dataclass

from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import Step


@dataclass(frozen=True)
class Hint:
    """The blind player's moves up to the next new card, on the `board` as it was shown to that player.

    From there it won `wins` of `games` played on with the unseen cards shuffled. `low` and `high` bound its true chance
    with 95% confidence. There are no steps if it resigns, or if the game is over.
    """

    board: Board
    steps: tuple[Step, ...]
    games: int = 0
    wins: int = 0
    low: float = 0.0
    high: float = 1.0

    @property
    def move(self) -> Move | None:
        return self.steps[0].move if self.steps else None

    @property
    def win_chance(self) -> float | None:
        """None if it was not asked for."""
        return self.wins / self.games if self.games else None
