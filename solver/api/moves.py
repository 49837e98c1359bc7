"""Games in progress: a board and the moves played from it."""

from pathlib import Path

from solver.formats.moves import exported_claims, parse_moves
from solver.formats.source import open_input, read_typed
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.moves import Move


def read_moves(path: str | Path, board: Board | None = None) -> tuple[Board, list[Move]]:
    """A board and legal moves from it. Typed moves need `board`; a JSON or CSV export of one deal brings its own."""
    with open_input(path) as stream:
        text = read_typed(stream)
        if board is None:
            claims = exported_claims(text) or []
            if len(claims) != 1:
                raise BadInput("say which deal these moves are for, with GAME --seed N or --board FILE")
            board = claims[0].board
        return board, parse_moves(text, board)
