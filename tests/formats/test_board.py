import random
import re
from dataclasses import replace

import pytest

from solver import BadInput, format_board, parse_board, read_boards, rules
from solver.game.cards import UNSEEN
from tests.support.known import ENDGAME, TARANTULA, WISP, boards, records, with_signs
from tests.support.oracle import tiny_board


@pytest.mark.parametrize("name", ["deals", "legal-moves", "positions"])
def test_fixture_boards_are_written_back_unchanged(name):
    for board, record in boards(name):
        assert format_board(board) == record["board"]


def test_custom_rules_travel_with_the_board():
    rng = random.Random(1)
    for _ in range(300):
        board = tiny_board(rng)
        assert parse_board(format_board(board)) == board


def test_only_the_changed_house_rules_are_written():
    board = replace(parse_board(WISP), rules=rules("wisp", deal_on_empty=True))
    assert format_board(board).splitlines()[:2] == ["game: wisp", "rules: deal_on_empty=true"]
    assert parse_board(format_board(board)) == board


TYPED = {
    "lower case": WISP.lower(),
    "upper case": WISP.upper(),
    "tens": WISP.replace("T", "10"),
    "signs": with_signs(WISP, "♣♠♥♦"),
    "white signs": with_signs(WISP, "♧♤♡♢"),
    "emoji": with_signs(WISP, [sign + "\ufe0f" for sign in "♣♠♥♦"]).replace("T", "10"),
    "suit first": re.sub(r"([2-9ATJQK])([CSHD])", r"\2\1", WISP),
    "tabs": WISP.replace(" ", "\t"),
    "commas": WISP.replace(" ", ", "),
    "semicolons": WISP.replace(" ", ";"),
    "no-break spaces": WISP.replace(" ", "\xa0"),
    "spreadsheet": "".join(",".join(f'"{c}"' for c in line.split()) + ",,\n" for line in WISP.splitlines()),
    "labels in their own cells": WISP.replace(":", "").replace(" ", ","),
    "no colons": WISP.replace(":", ""),
    "windows": "\ufeff" + WISP.replace("\n", "\r\n"),
    "blank lines": "\n" + WISP.replace("\n", "\n \n"),
    "comments": "# mine\n" + WISP.replace("\n", " # 1: KS\n"),
    "title": "Tuesday's game, the 2nd one\n=====\n" + WISP,
    "dated title": "12.03.2026\n10:30 on the train\nGame 3\nGame of the week\n" + WISP,
    "note below": WISP + "Stuck since Tuesday\n",
    "long name": WISP.replace("wisp", "Will o’ the Wisp"),
    "column labels": re.sub(r"(\d):", r"Column \1 :", WISP),
    "one pair of brackets": WISP.replace("> <", " "),
    "no space at brackets": WISP.replace("> ", ">"),
    "any order": "".join(reversed(WISP.splitlines(keepends=True))),
    "stock face down": WISP.replace("stock: ", "stock: <").replace("6H\n", "6H>\n"),
    "stock in rows": WISP.replace(" 4H", "\n4H").replace(" TH", "\n  TH"),
}


@pytest.mark.parametrize("text", TYPED.values(), ids=TYPED)
def test_a_board_as_people_type_it(text):
    assert parse_board(text) == parse_board(WISP)


def test_the_game_may_be_named_apart():
    assert parse_board(WISP.removeprefix("game: wisp\n"), "Will-O-The-Wisp") == parse_board(WISP)
    with pytest.raises(BadInput, match="both as 'wisp' and as 'spiderette'"):
        parse_board(WISP, "spiderette")


def test_ranks_alone_where_suits_do_not_matter():
    board, full = parse_board(with_signs(TARANTULA, [""] * 4)), parse_board(TARANTULA)
    assert board.suitless
    assert [card.rank for card in board.cards] == [card.rank for card in full.cards]
    assert sorted(board.cards) == sorted(full.cards)


def test_a_file_may_hold_many_boards(tmp_path):
    (tmp_path / "boards").write_text(f"{WISP}\nThe next one\n{TARANTULA}")
    assert read_boards(tmp_path / "boards") == [parse_board(WISP), parse_board(TARANTULA)]


def test_a_board_is_settled():
    assert parse_board(WISP.replace("KH", "<KH>")) == parse_board(WISP)
    finished = ENDGAME.replace("<??>", "KS").replace("3S\n", "3S 2S AS\n").replace("??", "")
    assert not parse_board(finished).cards


def test_an_empty_pile_may_say_so():
    board = ENDGAME + "removed: H D C"
    assert parse_board(board.replace("2:", "2: -").replace("3:", "3: Empty")) == parse_board(board)


def test_unseen_cards_stay_unseen():
    board = parse_board(ENDGAME + "removed: h, D c")
    assert (board.stock, board.removed, board.unseen) == ((UNSEEN, UNSEEN), (2, 3, 0), 3)
    assert format_board(board) == ENDGAME + "removed: H D C\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no board found"),
        (WISP.replace("3H", "KH"), r"line 3: KH appears 2 times \(also on line 2\).*missing 3H"),
        (WISP.replace(" 3H", ""), "lines 1-9: missing 3H"),
        (WISP.replace("3H", "3X"), "line 3: '3X' is not a card"),
        (WISP.replace("3H", "3"), "line 3: 3 needs a suit"),
        (WISP.replace("wisp", "wasp"), "line 1: unknown game 'wasp'"),
        (WISP.replace("game: wisp", ""), "no game is named"),
        (WISP.replace("7:", "8:"), "line 8: there is no column 8"),
        (WISP.replace("\n7:", ""), "no '7:' line: wisp has columns 1 to 7"),
        (WISP.replace("7:", "6:"), "line 8: '6:' is already on line 7"),
        (WISP.replace("<JD> <5H> KH", "KH <5H> <JD>"), "line 2: .*bottom card first"),
        (WISP.replace("<5H>", "<5H"), "line 2: a '<' is never closed"),
        (WISP.replace("3: ", ""), "line 4: cards need a label"),
        (WISP.replace("stock", "stok"), "line 9: expected a label"),
        (WISP.replace("\n1:", "\nrule: removal=optional\n1:"), "line 2: expected a label"),
        (WISP + "deal on empty = true", "line 10: expected a label"),
        ("removal=optional\n" + WISP, "line 1: expected a label"),
        (WISP + "rules: jokers=2", "line 10: unknown rule 'jokers'"),
        (WISP.replace("KH", "??"), "line 2: the top card"),
        (ENDGAME, "13 cards.*'removed:'"),
        (ENDGAME + "removed: S H D", "still on the board"),
        (ENDGAME + "removed: 3", "suits matter"),
        (with_signs(TARANTULA, [""] * 4).replace("K", "Q", 1), "rank Q.*too few of K"),
    ],
)
def test_a_faulty_board_is_refused_with_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse_board(text)


@pytest.mark.parametrize(
    ("game", "typed"), [("spider-1", "SS"), ("spider-1", "DD"), ("spider-2", "SH"), ("spider-2", "CS")]
)
def test_spider_may_be_typed_in_any_one_or_two_suits(game, typed):
    dealt = next(record["board"] for record in records("deals") if record["game"] == game)
    text = dealt.translate(str.maketrans("CH", typed))
    board = parse_board(text)
    assert board.rules == rules(game, suits=typed * 2)
    assert format_board(board).splitlines()[2:] == text.splitlines()[1:]
    assert parse_board(format_board(board)) == board


def test_a_suit_too_many_is_named_on_its_line():
    dealt = next(record["board"] for record in records("deals") if record["game"] == "spider-1")
    with pytest.raises(BadInput, match=r"line 2: spider-1 has no .H: its pack has 1 suit, here S"):
        parse_board(dealt.replace("C", "H", 1).replace("C", "S"))


@pytest.mark.parametrize(("king", "removed", "suits"), [("<??>", "removed: SSSDDDD", "SSDD"), ("KS", "", "SSHH")])
def test_a_suit_that_has_left_the_table_is_supplied(king, removed, suits):
    empty = "".join(f"{number}:\n" for number in range(2, 11))
    board = parse_board(f"game: spider-2\n1: {king} QS JS TS 9S 8S 7S 6S 5S 4S 3S AS 2S\n{empty}stock:\n{removed}")
    assert board.rules.suits == suits


@pytest.mark.parametrize(
    "content",
    [
        with_signs(WISP, "♣♠♥♦").replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + WISP).encode("utf-16-be"),
        ("# André’s deal\n" + WISP).encode("cp1252"),
        WISP.replace("\n", "\r").encode(),
    ],
    ids=range(4),
)
def test_a_board_as_other_programs_save_it(tmp_path, content):
    (path := tmp_path / "board.txt").write_bytes(content)
    assert read_boards(path) == [parse_board(WISP)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"#" * (2**20 + 1), "limit of 1 MB"),
        (WISP.encode() + (b"AS " * 300 + b"\n") * 2000, "the board is larger than the limit of 1 MB"),
        (b"SQLite format 3\0\xff", "a store or another binary file$"),
        (WISP.replace("wisp", "Café\nrules: depths=3,3,3,3,3,3,3").encode("cp1252"), "save the file as UTF-8"),
    ],
    ids=range(4),
)
def test_an_unreadable_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "board.txt").write_bytes(content)
    with pytest.raises(BadInput, match=f"board.txt: .*{message}"):
        read_boards(path)
