"""Grade a deal by how well a simple randomised player does with it."""

from functools import cache
from typing import Literal, NamedTuple

from solver.api.boards import deal
from solver.game.board import Board
from solver.results.solution import Difficulty, Grade
from solver.runtime.startup import interruptibly

GAMES = 400


class Scale(NamedTuple):
    tries: int  # that the player gets at each row
    bounds: tuple[float, ...]  # the least measure of each grade, from the easiest
    measure: Literal["win_share", "progress"] = "win_share"


# One player cannot serve both kinds of game: it would hardly ever win the first, or nearly always win the second.
WITH_SUITS = Scale(16, (0.2, 0.04, 0.005, 0))
WITHOUT_SUITS = Scale(1, (0.5, 0.25, 0.1, 0))
# Bounds near each game's quartiles. Where it wins half of the deals not even once, they go by how far it gets.
OWN_SCALES = {
    "spider-2": Scale(16, (0.55, 0.28, 0.06, 0)),
    "spider": Scale(16, (0.6, 0.55, 0.49, 0), "progress"),
    "spiderette": Scale(16, (0.55, 0.47, 0.41, 0), "progress"),
    "tarantula-colour": Scale(16, (0.76, 0.69, 0.61, 0), "progress"),
}


def difficulty(board: Board, stream: int = 0) -> Difficulty:
    """The grade of a board that is known to be winnable. Another `stream` gives the player other luck."""
    from solver.engine.grading.simple_player import play_games

    scale = OWN_SCALES.get(board.rules.name) or (WITH_SUITS if board.rules.suits_matter else WITHOUT_SUITS)
    win_share, progress = play_games(board, GAMES, scale.tries, stream)
    progress = round(progress, 4)
    measure = progress if scale.measure == "progress" else win_share
    grade = next(grade for grade, least in zip(Grade, scale.bounds, strict=True) if measure >= least)
    return Difficulty(grade, win_share, progress)


@cache
def start_grading() -> None:
    """Load or compile the player before any worker waits for it."""
    interruptibly(lambda: difficulty(deal("tarantula", 1)))
