"""Grade a deal by how often a simple randomised player wins it."""

from typing import NamedTuple

from solver.api.boards import deal
from solver.game.board import Board
from solver.results.solution import Difficulty, Grade
from solver.runtime.startup import interruptibly

GAMES = 400


class Scale(NamedTuple):
    tries: int  # that the player gets at each row
    least_shares: tuple[float, ...]  # of wins, for each grade from the easiest


# One player cannot serve both kinds of game: it would hardly ever win the first, or nearly always win the second.
WITH_SUITS = Scale(16, (0.2, 0.04, 0.005, 0))
WITHOUT_SUITS = Scale(1, (0.5, 0.25, 0.1, 0))


def difficulty(board: Board, stream: int = 0) -> Difficulty:
    """The grade of a board that is known to be winnable. Another `stream` gives the player other luck."""
    from solver.engine.grading.simple_player import count_wins

    scale = WITH_SUITS if board.rules.suits_matter else WITHOUT_SUITS
    share = count_wins(board, GAMES, scale.tries, stream) / GAMES
    grade = next(grade for grade, least in zip(Grade, scale.least_shares, strict=True) if share >= least)
    return Difficulty(grade, share)


def start_grading() -> None:
    """Load or compile the player before any worker waits for it."""
    interruptibly(lambda: difficulty(deal("tarantula", 1)))
