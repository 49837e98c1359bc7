"""The known answers in tests/fixtures, and sample texts."""

import json
import re
from pathlib import Path

from solver import deal, parse_board
from solver.formats.moves import parse_moves

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"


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


def with_signs(text, signs):
    return re.sub(r"(?<=[2-9ATJQK])[CSHD]", lambda match: signs["CSHD".index(match[0])], text)


WISP = records("deals")[0]["board"]
TARANTULA = next(record["board"] for record in records("deals") if record["game"] == "tarantula")
ENDGAME = "game: wisp\n1: <??> QS JS TS 9S 8S 7S 6S 5S 4S 3S\n2:\n3:\n4:\n5:\n6:\n7:\nstock: ?? ??\n"
MINI = 'name = "mini"\ndepths = [2, 2, 1]\ndecks = 2\nsuits = "CH"\nranks = 3\ngroup = "colour"\ndeal_on_empty = true\n'
