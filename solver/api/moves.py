"""Games in progress: a board and the moves played from it."""

import os
from pathlib import Path

from solver.formats.moves import read_history
from solver.formats.notation import has_only_moves
from solver.formats.rules import Terms
from solver.formats.source import at, lines_of, open_input
from solver.game.board import Board
from solver.game.history import History
from solver.game.moves import Move


def read_moves(path: str | Path, board: Board | None = None) -> tuple[Board, list[Move]]:
    """A board, with any unseen cards that the moves name, and legal moves from it.

    Typed moves need `board`. A saved game, or an export of one deal, brings its own.
    """
    history = _read(path, board, {})
    return history.start, history.moves


def load_history(source: str, board: Board | None, terms: Terms) -> History:
    """The moves in the file of that name. Where there is none, the name itself may be the moves."""
    if not os.path.lexists(source) and (">" in source or has_only_moves(source)):
        with at("`moves`"):
            return read_history(lines_of(source), board, terms)
    return _read(source, board, terms)


def _read(path: str | Path, board: Board | None, terms: Terms) -> History:
    with open_input(path) as lines:
        return read_history(lines, board, terms)
