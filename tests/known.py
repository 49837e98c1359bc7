"""The known answers in tests/fixtures."""

import json
from pathlib import Path

from solver import deal, parse_board
from solver.formats.moves import parse_moves

FIXTURES = Path(__file__).parent / "fixtures"


def records(name):
    return [json.loads(line) for line in (FIXTURES / f"{name}.jsonl").read_text().splitlines()]


def boards(name):
    """Each record, with its board parsed."""
    return [(parse_board(record["board"]), record) for record in records(name)]


def hard_wins():
    """The board and winning line of each hard Wisp deal that has been won."""
    for row in (FIXTURES / "hard-wins.txt").read_text().splitlines():
        seed, *moves = row.split()
        board = deal("wisp", int(seed))
        yield board, tuple(parse_moves("\n".join(moves), board))
