"""What an exported record says, read with its types checked and nothing else believed."""

from typing import Any, NamedTuple, TypeVar

from solver.formats.board import parse_boards
from solver.formats.numbers import parse_seed
from solver.formats.records import FORMAT, Record
from solver.formats.rules import build_rules, read_terms
from solver.formats.source import at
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


def read_claim(record: Record) -> Claim:
    if record.get("format", FORMAT) != FORMAT:
        raise BadInput(f"this version reads format {FORMAT}, not {record['format']!r:.20}")
    verdict = _field(record, "verdict", str).lower()
    if verdict not in list(Verdict):
        raise BadInput(f"unknown verdict {verdict!r:.40}")
    house = _field(record, "rules", dict) if record.get("rules") else {}
    rules = build_rules(read_terms({"name": _field(record, "game", str), **house}))
    seed = None if record.get("seed") is None else parse_seed(str(record["seed"]))
    text = _field(record, "board", str)
    with at("board"):
        board, *others = parse_boards(text)
        if others or board.unseen:
            raise BadInput("expected one board, with every card named")
    notes = [] if record.get("moves") is None else _field(record, "moves", list)
    moves = []
    for number, note in enumerate(notes, 1):
        try:
            moves.append(_move(note))
        except BadInput as error:
            raise BadInput(f"move {number}: {error}") from None
    return Claim(rules, seed, board, Verdict(verdict), moves, notes)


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
