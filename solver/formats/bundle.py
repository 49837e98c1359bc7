"""A bundle: many deals in one JSON document, with their cards in arrays, for programs that read no board text."""

import json
from collections.abc import Iterable
from typing import Any, TextIO

from solver.formats.cards import find_card
from solver.formats.records import FORMAT, Record, solution_record
from solver.game.errors import BadInput
from solver.results.solution import Solution

# Each deal has a line of its own between these two, so a bundle of any size can be read a deal at a time.
OPENING, CLOSING = f'{{"format": {FORMAT}, "deals": [\n', "]}\n"
_LEFT_OUT = ("format", "board", "moves", "positions", "seconds")  # The same command then gives the same bundle.


def write_bundle(solutions: Iterable[Solution], stream: TextIO, lines: bool) -> None:
    stream.write(OPENING)
    for number, solution in enumerate(solutions):
        stream.write((",\n" if number else "") + json.dumps(_deal_record(solution, lines)))
    stream.write("\n" + CLOSING)


def _deal_record(solution: Solution, lines: bool) -> Record:
    record, board = solution_record(solution), solution.board
    return {
        **{key: value for key, value in record.items() if key not in _LEFT_OUT},
        "columns": [list(map(str, column)) for column in board.columns],
        "face_down": board.hidden,
        "stock": list(map(str, board.stock)),
        **({"moves": record["moves"]} if lines else {}),
    }


def is_bundled(record: Record) -> bool:
    return "columns" in record and "board" not in record


def deals_in(document: Record) -> list[Record] | None:
    """The deals of a bundle that was read whole, or None for any other object."""
    if not isinstance(deals := document.get("deals"), list):
        return None
    if not all(isinstance(deal, dict) for deal in deals):
        raise BadInput("each of the 'deals' must be an object")
    return [{"format": document.get("format", FORMAT), **deal} for deal in deals]


def piles_text(deal: Record) -> str:
    """The columns and the stock of a bundled deal, as board text has them."""
    columns, counts = deal["columns"], deal.get("face_down")
    if not (isinstance(columns, list) and isinstance(counts, list) and len(columns) == len(counts)):
        raise BadInput("'columns' and 'face_down' must be lists with an entry for each column")
    lines = []
    for number, (column, count) in enumerate(zip(columns, counts, strict=True), 1):
        cards = _cards(column, f"column {number}")
        if type(count) is not int or not 0 <= count <= len(cards):
            raise BadInput(f"'face_down' must count from 0 to {len(cards)} cards in column {number}")
        lines.append(" ".join([f"{number}:", *(f"<{card}>" for card in cards[:count]), *cards[count:]]))
    return "\n".join([*lines, " ".join(["stock:", *_cards(deal.get("stock"), "'stock'")])])


def _cards(pile: Any, name: str) -> list[str]:
    if not (isinstance(pile, list) and all(isinstance(card, str) and find_card(card) for card in pile)):
        raise BadInput(f'{name} must be a list of cards, such as ["JD", "5H"]')
    return pile
