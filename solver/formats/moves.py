"""Games in files: a saved game, an export in any format, or a typed move list."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from solver.formats.board import parse_boards
from solver.formats.claims import read_claim, record_board
from solver.formats.exports import is_export, read_records
from solver.formats.notation import play_lines
from solver.formats.printout import has_board_and_verdict, narration
from solver.formats.pysol import pysol_history
from solver.formats.rules import Terms, house_terms
from solver.formats.saves import is_save, read_save
from solver.formats.source import Lines, at, limited, lines_of, peek
from solver.game.board import Board
from solver.game.cards import UNSEEN
from solver.game.errors import BadInput
from solver.game.history import History
from solver.game.moves import Move
from solver.game.pack import card_at, is_called, places, with_card

_WHICH_DEAL = "say which deal these moves are for, with `board` or a game and seed"
_OTHER_DEAL = "this game was played from another deal than the one named; it needs no `seed` or `board`"

Moves = TypeVar("Moves")  # as a record or as text holds them


def parse_moves(text: str, board: Board) -> list[Move]:
    """The moves in the text, which must be legal from this board on."""
    return parse_game(text, board)[1]


def parse_game(text: str, board: Board | None = None) -> tuple[Board, list[Move]]:
    """The board, with any unseen cards that the moves name, and the moves. An export brings its own board."""
    history = read_history(lines_of(text), board, {})
    return history.start, history.moves


def read_history(source: Lines | bytes, board: Board | None, terms: Terms) -> History:
    """Legal moves from a board. Without `board`, the lines must bring one, whose rules `terms` may change."""
    terms = {**house_terms(board.rules), **terms} if board else terms
    if isinstance(source, bytes):
        return on_board(pysol_history(source, terms), board)
    head, lines = peek(source)
    if is_save(head):
        return on_board(read_save(lines, terms), board)
    terms = {} if board else terms  # an export may hold other games as well
    if is_export(head):
        return History(*_choose(_exported(lines, terms), board))
    if has_board_and_verdict(head):
        board, told = _choose(parse_boards(lines, terms), board)
        return play_lines(told, History(board))
    if board is None:
        raise BadInput(_WHICH_DEAL)
    if any(narration(lines_of("".join(head)))):  # a solution that was copied without its board
        lines = narration(lines)
    return play_lines(limited(lines, "the move list"), History(board))


def on_board(saved: History, board: Board | None) -> History:
    """A saved game, if it starts from this board. Each may name cards that are unseen in the other."""
    if board is None:
        return saved
    start = saved.start
    if start.rules.name != board.rules.name or places(start) != places(board) or start.hidden != board.hidden:
        raise BadInput(_OTHER_DEAL)
    for place in places(board):
        card, other = card_at(start, place), card_at(board, place)
        if card == UNSEEN != other:
            with suppress(BadInput):
                start = with_card(start, place, other)
        if other != UNSEEN and not is_called(card_at(start, place), other, board if board.suitless else start):
            raise BadInput(_OTHER_DEAL)
    return History(replace(start, seed=board.seed or start.seed), saved.moves, saved.hidden)


def _exported(lines: Lines, terms: Terms) -> Iterator[tuple[Board, list[Move]]]:
    for number, record in read_records(lines):
        with at(f"line {number}"):
            claim = read_claim(record)
            board = record_board(record, terms) if terms else claim.board
        yield board, claim.moves


def _choose(deals: Iterator[tuple[Board, Moves]], board: Board | None) -> tuple[Board, Moves]:
    """The moves for this board, or else for the same cards under other rules."""
    if board is None:
        if len(only := list(islice(deals, 2))) != 1:
            raise BadInput(_WHICH_DEAL)
        return only[0]
    alike = None
    for other, moves in deals:
        if other == board:
            return board, moves
        if alike is None and _same_cards(other, board):
            alike = moves
    if alike is None:
        raise BadInput("this export is for another deal")
    return board, alike


def _same_cards(one: Board, other: Board) -> bool:
    suitless = one.suitless or other.suitless
    first, second = (
        [[card.rank if suitless else card for card in pile] for pile in (*board.columns, board.stock)]
        for board in (one, other)
    )
    return first == second and one.hidden == other.hidden
