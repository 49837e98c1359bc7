"""The boards in a file of any kind: board text, a saved game, or our own text, JSON, CSV or HTML."""

from collections.abc import Iterator
from dataclasses import replace

from solver.formats.board import parse_boards
from solver.formats.claims import record_board
from solver.formats.exports import is_export, read_records
from solver.formats.pysol import pysol_position
from solver.formats.rules import Terms
from solver.formats.saves import is_save, read_save
from solver.formats.source import Lines, at, peek
from solver.game.board import Board
from solver.game.errors import BadInput


def boards_in(source: Lines | bytes, terms: Terms) -> Iterator[Board]:
    """One board at a time. `terms` name the game where the file does not, and may change its rules."""
    boards = iter([pysol_position(source, terms)]) if isinstance(source, bytes) else _in_text(source, terms)
    if (first := next(boards, None)) is None:
        raise BadInput("no board found; a board has lines such as '1: <JD> <5H> KH' and 'stock: AS AH'")
    yield first
    yield from boards


def _in_text(lines: Lines, terms: Terms) -> Iterator[Board]:
    head, lines = peek(lines)
    if is_save(head):
        history = read_save(lines, terms)
        history.require_named()
        return iter([replace(history.position, seed=None)])
    return _exported(lines, terms) if is_export(head) else (board for board, _ in parse_boards(lines, terms))


def _exported(lines: Lines, terms: Terms) -> Iterator[Board]:
    for number, record in read_records(lines):
        with at(f"line {number}"):
            board = record_board(record, terms)
        yield board
