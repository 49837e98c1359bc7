"""What an exported record says, read with its types checked and nothing else believed."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from solver.formats.board import parse_boards
from solver.formats.board_text import format_game
from solver.formats.bundle import is_bundled, piles_text
from solver.formats.ids import parse_id
from solver.formats.numbers import parse_seed
from solver.formats.records import FORMAT, Record
from solver.formats.rules import Terms, build_rules, read_terms
from solver.formats.source import at, lines_of
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.rules import Rules
from solver.results.verdict import Verdict

Value = TypeVar("Value")


class Claim(NamedTuple):
    rules: Rules
    seed: int | None
    board: Board
    verdict: Verdict
    moves: list[Move]
    notes: list[Record]  # each move as it was written
    lacks_line: bool  # as in a bundle that was written without lines


def read_claim(record: Record) -> Claim:
    board = record_board(record, {})
    if board.unseen:
        raise BadInput("board: every card must be named")
    verdict = _field(record, "verdict", str).lower()
    if verdict not in list(Verdict):
        raise BadInput(f"unknown verdict {verdict!r:.40}")
    rules, seed = claimed_rules(record), claimed_seed(record)
    notes = [] if record.get("moves") is None else _field(record, "moves", list)
    moves = []
    for number, note in enumerate(notes, 1):
        try:
            moves.append(_move(note))
        except BadInput as error:
            raise BadInput(f"move {number}: {error}") from None
    return Claim(rules, seed, board, Verdict(verdict), moves, notes, is_bundled(record) and "moves" not in record)


def claimed_rules(record: Record) -> Rules:
    if not record.get("rules"):
        return _named_rules(_field(record, "game", str))
    house = _field(record, "rules", dict)
    return build_rules(read_terms({"name": _field(record, "game", str), **house}))


@lru_cache(64)
def _named_rules(game: str) -> Rules:
    return build_rules(read_terms({"name": game}))


def claimed_seed(record: Record) -> int | None:
    return None if record.get("seed") is None else parse_seed(str(record["seed"]))


def record_board(record: Record, terms: Terms) -> Board:
    """The board of a solution, a bundled deal, an analysis or a hint."""
    if record.get("format", FORMAT) != FORMAT:
        raise BadInput(f"this version reads format {FORMAT}, not {record['format']!r:.20}")
    bundled = is_bundled(record)
    text = format_game(claimed_rules(record)) + piles_text(record) if bundled else _field(record, "board", str)
    with at("board"):
        boards = [board for board, _ in parse_boards(lines_of(text), terms)]
        if len(boards) != 1:
            raise BadInput(f"expected one, but there are {len(boards)}")
    return boards[0] if record.get("id") is None else replace(boards[0], id=parse_id(str(record["id"])))


def _move(note: Any) -> Move:
    match note:
        case {"type": "move"}:
            return Shift(_field(note, "from", int) - 1, _field(note, "to", int) - 1, len(_field(note, "cards", list)))
        case {"type": "deal"}:
            return Deal()
        case {"type": "remove"}:
            return Remove(_field(note, "from", int) - 1)
    raise BadInput("its type must be move, deal or remove")


def _field(record: Record, key: str, kind: type[Value]) -> Value:
    value = record.get(key)
    if not isinstance(value, kind) or isinstance(value, bool):
        wanted = {str: "text", int: "a whole number", list: "a list", dict: "an object"}[kind]
        raise BadInput(f"'{key}' is missing" if value is None else f"'{key}' must be {wanted}")
    return value
