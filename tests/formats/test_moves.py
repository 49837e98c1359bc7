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
    format_board,
    legal_moves,
    parse_board,
    parse_game,
    parse_moves,
    play,
    replay,
)
from solver.game.pack import concealed
from tests.support.commands import refusal, run_json
from tests.support.known import TARANTULA, boards
from tests.support.oracle import tiny_board

WISP = boards("deals")[0][0]
UNSEEN = concealed(WISP)
SPACES = parse_board("1: KS QS JS\n2:\n3:\n4:\n5:\n6:\n7:\nstock: TS 9S 8S 7S 6S 5S 4S 3S 2S AS", "wisp")
MIXED = replace(SPACES, columns=((Card(12, 2), Card(11, 1)), (Card(11, 2), Card(12, 1)), *SPACES.columns[2:]))


def random_game(rng):
    board = position = tiny_board(rng)
    moves = []
    while len(moves) < 30 and (legal := legal_moves(position)):
        moves.append(rng.choice(legal))
        position = play(position, moves[-1])
    return board, moves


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
        "7>6 3>2 deal",
        "7-6, 3-2; d.",
        "7 6, 3 2, deal",
        "1. 7>6 2. 3>2 3. deal",
        "7>6 QC then 2S 3>2 KC and deal",
        "7>6 2S 3>2 deal",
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
        (WISP, "7>6 3>2 dael", "line 1: .* is not a move"),
        (WISP, "7 6 3 2", "several ways"),
        (WISP, "2 7>6", "several ways"),
        (WISP, "7>6 QH", "7>6x1 does not show Q♥"),
        (WISP, "7>6 (turns up Q♥)", "7>6x1 does not show Q♥"),
        (WISP, "deal AS", "this deal has 7 cards"),
        (UNSEEN, "7>6\n3>2", "line 2: name the new card in column 7 first, as in '7>6x1 AS'"),
        (UNSEEN, "deal AS AH\ndeal", "name the new card in column 3 first"),
        (UNSEEN, "7>6 KH", "K♥ cannot be there: it has been seen already"),
        (UNSEEN, "7>6 Q", "Q needs a suit"),
        (UNSEEN, "7>6 QC QH", "does not show Q♥"),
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
        board, moves = random_game(rng)
        export(Solution(board, Verdict.RESIGNED, replay(board, moves).steps), tmp_path / "line", form, steps)
        assert parse_moves((tmp_path / "line").read_text(encoding="utf-8"), board) == moves


def test_an_export_of_another_deal_is_refused(tmp_path):
    export(Solution(SPACES, Verdict.UNWINNABLE), tmp_path / "line")
    with pytest.raises(BadInput, match="another deal"):
        parse_moves((tmp_path / "line").read_text(), WISP)


@pytest.mark.parametrize(
    "text",
    [
        "7>6 QC\n3>2 KC\ndeal AS AH 3C 4C 5C TS QH",
        "7>6 qc 3>2 kc d asah3c4c5c10sqh",
        "7 6 Q♣\n3>2\nK♣\ndeal AS, AH, 3C\n4C 5C TS QH",
        "1. J♠ from column 7 to column 6 (turns up Q♣)\n2. 2♠ 3>2 turns up K♣\n3. deal A♠ A♥ 3♣ 4♣ 5♣ 10♠ Q♥",
    ],
)
def test_moves_name_their_new_cards(text):
    board, moves = parse_game(text, UNSEEN)
    assert moves == [Shift(6, 5, 1), Shift(2, 1, 1), Deal()]
    assert replay(board, moves).end == concealed(replay(WISP, moves).end)


def test_whole_games_are_told_from_boards_with_unseen_cards(tmp_path):
    rng = random.Random(2)
    for _ in range(150):
        board, moves = random_game(rng)
        export(Solution(board, Verdict.RESIGNED, replay(board, moves).steps), tmp_path / "line", "text")
        story = (tmp_path / "line").read_text(encoding="utf-8").partition("resigned after")[2].partition("\n")[2]
        told, read = parse_game(" ".join(story.split()), concealed(board))
        assert (read, concealed(replay(told, read).end)) == (moves, concealed(replay(board, moves).end))


def test_new_cards_may_be_ranks_where_suits_do_not_matter():
    board = parse_board(TARANTULA)
    row = [card.rank for card in board.stock[:10]]
    told, _ = parse_game("deal " + " ".join(map(str, row)), concealed(board))
    assert told.suitless
    assert [card.rank for card in told.stock[:10]] == row
    with pytest.raises(BadInput, match="5 cannot be there: all 8 have been seen"):
        parse_game("deal" + " 5" * 10, concealed(board))


def test_a_card_of_a_finished_run_cannot_turn_up():
    board = parse_board(
        "1: <??> QS JS TS 9S 8S 7S 6S 5S 4S 3S\n2:\n3:\n4:\n5:\n6:\n7:\nstock: ?? ??\nremoved: HDC", "wisp"
    )
    with pytest.raises(BadInput, match="K♥ cannot be there"):
        parse_game("1>2x10 KH", board)


def test_the_option_takes_the_moves_themselves():
    (hinted,) = run_json("hint wisp --seed 1 --moves '7>6 3>2 deal' --strength quick")
    assert parse_board(hinted["board"]) == concealed(replay(WISP, parse_moves("7>6 3>2 deal", WISP)).end)
    named = "7-6 QC 3-2 KC d AS AH 3C 4C 5C TS QH"
    assert run_json(f"hint --board - --moves '{named}' --strength quick", stdin=format_board(UNSEEN)) == [hinted]
    assert "--moves: line 1: K♥ does not go on K♠" in refusal("solve wisp --seed 1 --moves '1>4'")
    assert "moves.txt: cannot read it" in refusal("solve wisp --seed 1 --moves moves.txt")
    assert "name the new card in column 7" in refusal("hint --board - --moves 7-6", format_board(UNSEEN))
