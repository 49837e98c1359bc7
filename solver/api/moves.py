"""Games in progress: a board and the moves played from it."""

from pathlib import Path

from solver.formats.moves import read_game
from solver.formats.source import open_input
from solver.game.board import Board
from solver.game.moves import Move


def read_moves(path: str | Path, board: Board | None = None) -> tuple[Board, list[Move]]:
    """A board and legal moves from it. Typed moves need `board`; an export of one deal brings its own."""
    with open_input(path) as lines:
        return read_game(lines, board)
