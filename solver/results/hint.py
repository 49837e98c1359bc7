"""Advice for a player who cannot see every card."""

from dataclasses import dataclass
from typing import Literal

from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import Step
from solver.results.completions import Completions

Versus = Literal["better", "worse", "close"]


@dataclass(frozen=True, kw_only=True)
class Chance:
    """The blind player won `wins` of `games` played on with the unseen cards shuffled.

    If a quicker player stood in, `win_chance` allows for that, and so is not quite their share. It is None if it was
    not asked for.

    When few cards are unseen, the solver judges their `completions` too. For a player who may undo, or has nothing to
    guess, that is the `basis` of the chance: the share of them that can be won. `low` and `high` bound the chance,
    with 95% confidence where it comes from a sample.
    """

    basis: Literal["hints", "solver"] = "hints"
    win_chance: float | None = None
    games: int = 0
    wins: int = 0
    low: float = 0.0
    high: float = 1.0
    completions: Completions | None = None


@dataclass(frozen=True)
class Choice(Chance):
    """A move, and the chance after it. `versus_hint` is "close" when luck could explain the difference."""

    step: Step
    versus_hint: Versus | None = None

    @property
    def move(self) -> Move:
        return self.step.move


@dataclass(frozen=True)
class Hint(Chance):
    """The blind player's moves up to the next new card, on the `board` as it was shown to that player.

    There are no steps if it resigns, or if the game is over. `options` has its move first, and then others, all tried
    on the same shuffles.
    """

    board: Board
    steps: tuple[Step, ...]
    options: tuple[Choice, ...] = ()

    @property
    def move(self) -> Move | None:
        return self.steps[0].move if self.steps else None
