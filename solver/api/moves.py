"""Games in progress: a board and the moves played from it."""

import os
from dataclasses import replace
from pathlib import Path

from solver.api.boards import deal
from solver.formats.moves import on_board, read_history
from solver.formats.notation import has_only_moves
from solver.formats.rules import Terms, house_terms
from solver.formats.saves import is_save, read_save
from solver.formats.source import at, lines_of, open_game, peek
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.history import History
from solver.game.moves import Move
from solver.game.rules import Rules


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


def resume(path: str | Path, wanted: Board | Rules | None) -> History:
    """The game in a file that `play` keeps, if it is the one that is wanted. Any other file is refused."""
    rules = wanted.rules if isinstance(wanted, Board) else wanted
    with open_game(path) as source:
        head, lines = ([], lines_of("")) if isinstance(source, bytes) else peek(source)
        if not is_save(head):
            raise BadInput("it is not a game that `play` saved, and would be overwritten; give `save` another file")
        history = read_save(lines, {"name": rules.name, **house_terms(rules)} if rules else {})
        return with_true_seed(on_board(history, wanted if isinstance(wanted, Board) else None))


def _read(path: str | Path, board: Board | None, terms: Terms) -> History:
    with open_game(path) as source:
        return with_true_seed(read_history(source, board, terms))


def with_true_seed(history: History) -> History:
    """Drop a seed that deals other cards, as some from old versions of PySolFC do."""
    start = history.start
    if start.seed is None or deal(start.rules, start.seed) == start:
        return history
    return History(replace(start, seed=None), history.moves, history.hidden)
