"""Damaged files of every kind are read or refused, and never give a traceback."""

import io
import random
import re

import pytest

from solver import BadInput, Solution, Verdict, format_board, parse_board, parse_moves, replay, rules, verify
from solver.api.export import write
from solver.formats.text import format_columns
from tests.support.known import ENDGAME, MINI, TARANTULA, WISP, boards

SCRAPS = [
    *"<>?:#,;=\"'[]{}-./\\\n\r\t\0 x0²٣♥\ufe0f",
    *("", "??", "10", "-1", "1e9", "9" * 5000, "null", "true", "1.5", "[]", "{}", "KS", "[" * 3000),
    *("game:", "\nrules: ", "\nremoved: ", "stock:", "depths=", "name=", "deal", "remove", "from", "to"),
]
BOARD = parse_board(WISP)
MOVES = "1. J♠ from column 7 to column 6\n3>2x1\ndeal\n"


def exported(form):
    stream = io.StringIO()
    board = boards("deals")[0][0]
    write([Solution(board, Verdict.RESIGNED, replay(board, parse_moves(MOVES, board)).steps)], stream, form)
    return stream.getvalue()


def damage(text, rng):
    parts = re.findall(r"\w+|\W", text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(parts) + 1)
        parts[start : start + rng.choice([0, 1, 1, 1, 3, 20])] = [rng.choice(rng.choice([SCRAPS, parts or SCRAPS]))]
    return "".join(parts)


def read_board(path):
    board = parse_board(path.read_text(encoding="utf-8"))
    assert parse_board(format_board(board)) == board


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "read"),
    [
        (WISP + "rules: removal=optional suits=CSHD", read_board),
        (re.sub(r"(?<=\w)[CSHD]", "", TARANTULA), read_board),
        (ENDGAME + "removed: H D C", read_board),
        ("wisp\n" + format_columns(replay(BOARD, parse_moves("7>6", BOARD)).end), read_board),
        (f"saved game: 1\nseed: 1\n{WISP}never seen: 2 2 2 2 2 2 1 31\nmoves:\n{MOVES}", read_board),
        (MOVES, lambda path: parse_moves(path.read_text(encoding="utf-8"), BOARD)),
        (MINI, lambda path: rules(file=path)),
        (exported("json"), verify),
        (exported("csv"), verify),
    ],
    ids=["board", "ranks", "unseen", "rows", "save", "moves", "rules", "json", "csv"],
)
def test_damage_never_gives_a_traceback(tmp_path, text, read):
    rng, path, messages = random.Random(1), tmp_path / "file", []
    for _ in range(1000):
        path.write_text(damage(text, rng), encoding="utf-8")
        try:
            read(path)
        except BadInput as error:
            messages.append(str(error))
    assert 100 < len(messages) < 1000
    assert [message for message in messages if "\n" in message or len(message) > 600] == []
