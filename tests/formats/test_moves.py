import random
from dataclasses import replace

import pytest

from solver import (
    BadInput,
    Card,
    Deal,
    Shift,
    Solution,
    Verdict,
    export,
    legal_moves,
    parse_board,
    parse_moves,
    play,
    replay,
)
from tests.support.known import boards
from tests.support.oracle import tiny_board

WISP = boards("deals")[0][0]
SPACES = parse_board("1: KS QS JS\n2:\n3:\n4:\n5:\n6:\n7:\nstock: TS 9S 8S 7S 6S 5S 4S 3S 2S AS", "wisp")
MIXED = replace(SPACES, columns=((Card(12, 2), Card(11, 1)), (Card(11, 2), Card(12, 1)), *SPACES.columns[2:]))


@pytest.mark.parametrize(
    "text",
    [
        "7>6x1\n3>2x1\ndeal",
        "\ufeffMy game so far\r\n\r\n7 > 6  # the jack\r\n3->2\r\nDEAL\r\n",
        "Moves:\n1. 7-6\n2) 3→2\n3: d",
        "unwinnable: my game so far\n7>6\n3>2\ndeal",
        "resigned after 3 moves\n1. 7>6\n2. 3>2\n3. deal",
        "from,to\n7,6\n3,2\ndeal,",
        "7\t6\n3;2\nDeal a row",
        "- 7 to 6\n- move column 3 to column 2.\n- stock",
        "J♠ from column 7 to column 6 (turns up Q♣)\n2s 3>2\ndeal AS AH 3C 4C 5C 10S QH",
    ],
)
def test_moves_as_people_type_them(text):
    assert parse_moves(text, WISP) == [Shift(6, 5, 1), Shift(2, 1, 1), Deal()]


@pytest.mark.parametrize("text", ["1>2x2", "QS JS from 1 to 2", "q♠ 1>2", "1 > 2 × 2"])
def test_a_move_into_a_space_says_how_many_cards(text):
    assert parse_moves(text, SPACES) == [Shift(0, 1, 2)]


@pytest.mark.parametrize(
    ("board", "text", "message"),
    [
        (SPACES, "1>2", "line 1: 1 to 3 cards could go"),
        (SPACES, "\ndeal", "line 2: cannot deal while column 2 is empty"),
        (WISP, "7>6\n1>4", "line 2: K♥ does not go on K♠"),
        (MIXED, "1>3x2", "Q♥ J♠ is not a group: Q♥ and J♠ differ in suit"),
        (MIXED, "2>3x2", "J♥ Q♠ is not a group: Q♠ is not one rank below J♥"),
        (WISP, "7>9", "no column 9"),
        (WISP, "0>1", "no column 0"),
        (WISP, "JH 7>6", "takes J♠, not the cards named"),
        (WISP, "1 7 6", "several ways"),
        (WISP, "7>6 3>2", "line 1: .* is not a move"),
        (WISP, "dael\n7>6", "line 1: 'dael' is not a move"),
        (WISP, "remvoe 4\n7>6", "line 1: .* is not a move"),
        (WISP, "JS on QD\n3>2", "line 1: .* is not a move"),
        (WISP, "jack on queen\n3>2", "line 1: .* is not a move"),
        (WISP, "deal 2", "line 1"),
        (WISP, "7>6\nundo that", "line 2: .* is not a move"),
        (WISP, "nothing but prose", "no moves found"),
    ],
)
def test_a_doubtful_move_is_refused(board, text, message):
    with pytest.raises(BadInput, match=message):
        parse_moves(text, board)


@pytest.mark.parametrize(
    ("form", "steps"), [("text", False), ("text", True), ("json", False), ("csv", False), ("html", False)]
)
def test_every_export_reads_back_as_moves(tmp_path, form, steps):
    rng = random.Random(1)
    for _ in range(60):
        board = position = tiny_board(rng)
        moves = []
        while len(moves) < 30 and (legal := legal_moves(position)):
            moves.append(rng.choice(legal))
            position = play(position, moves[-1])
        export(Solution(board, Verdict.RESIGNED, replay(board, moves).steps), tmp_path / "line", form, steps)
        assert parse_moves((tmp_path / "line").read_text(encoding="utf-8"), board) == moves


def test_an_export_of_another_deal_is_refused(tmp_path):
    export(Solution(SPACES, Verdict.UNWINNABLE), tmp_path / "line")
    with pytest.raises(BadInput, match="another deal"):
        parse_moves((tmp_path / "line").read_text(), WISP)
