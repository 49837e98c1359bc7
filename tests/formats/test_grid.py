import random
from dataclasses import replace
from itertools import zip_longest

import pytest

from solver import BadInput, format_board, legal_moves, parse_board, play
from solver.formats.text import format_columns
from solver.game.pack import concealed
from tests.support.known import TARANTULA, WISP, boards, with_signs

SEEN = concealed(parse_board(WISP))
ROWS = """\
??  ??  ??  ??  ??  ??  ??
??  ??  ??  ??  ??  ??  QC
KH  3H  2S  KS  9D  QD
                    JS
"""
MOVED = parse_board(format_board(SEEN).replace("QD", "QD JS").replace("<??> JS", "QC"))
TABS = ROWS.replace("    ", "\t").replace("  ", "\t")


def drawn(board, cell, separator, header):
    rows = list(zip_longest(*([card.face for card in column] for column in board.columns), fillvalue=""))
    rows = [map(str, range(1, len(board.columns) + 1))] * header + rows
    return "".join(separator.join(map(cell, row)).rstrip() + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS + "stock: 31",
        "Winnable deal of the week\nChance of a lifetime\n" + ROWS,
        ROWS + "\nStock 31 cards\nremoved: 0\n",
        "stock: 5 deals left\n" + ROWS,
        "game: wisp\n 1   2   3   4   5   6   7\n--------------------------\n" + ROWS,
        "My game\n* * *\nof Tuesday\n" + ROWS.replace("QD", "QD # stuck here").lower(),
        ROWS.replace("\n", "\n\n"),
        ROWS.replace("\nKH", "\n\nKH"),
        f"```\n{ROWS}```\n",
        TABS,
        TABS.replace("\t", "\t\t"),
        TABS.replace("\t", ","),
        TABS.replace("\t", ";").replace("JS", '"JS";'),
        "".join(f"| {row} |\n" for row in TABS.replace("\t", " | ").splitlines()),
        ROWS.replace("    ", "- ").replace("  ", " ").replace("JS", "JS -").replace("QD", "QD -"),
        with_signs(ROWS, [sign + "\ufe0f" for sign in "♣♠♥♦"]),
        *(ROWS.replace("??", mark) for mark in ("XX", "##", "# ", "**", "[]", "? ", "▒▒")),
        format_columns(MOVED),
        "game: wisp\n" + format_columns(MOVED),
        "$ spidersolve deal\n" + format_columns(MOVED),
    ],
)
def test_rows_as_people_copy_them(text):
    assert parse_board(text, "wisp") == MOVED


@pytest.mark.parametrize(
    ("cell", "separator"), [("{:<4}", ""), ("{:>4}", ""), ("{:^5}", " "), ("{}", "\t"), ("{}", ","), ("{:3}", " | ")]
)
def test_a_drawn_position_is_read_rightly_or_refused(cell, separator):
    rng, positions = random.Random(1), []
    for board, _ in boards("positions") + boards("legal-moves")[::3]:
        for _ in range(rng.randrange(30)):
            board = play(board, rng.choice(moves)) if (moves := legal_moves(board)) else board
        positions += [concealed(board)] * (sum(map(len, board.columns)) > 1)
    for board in positions:
        rest = "stock: {}\nremoved: {}\n".format(len(board.stock), " ".join("CSHD"[suit] for suit in board.removed))
        for header in (True, False):
            text = drawn(board, cell.format, separator, header) + rest
            if header or all(board.columns):
                assert parse_board(text, board.rules) == board, text
            else:
                try:
                    assert parse_board(text, board.rules) == board, text
                except BadInput:
                    assert (
                        not (board.columns[0] and board.columns[-1]) or sum(map(bool, board.columns)) < 6 or "^" in cell
                    )


def test_rows_of_ranks_alone():
    board = concealed(parse_board(TARANTULA))
    text = drawn(board, "{:<4}".format, "", False).translate(str.maketrans("♣♠♥♦", "    "))
    read = parse_board(text, "tarantula")
    assert [card.rank for card in read.cards] == [card.rank for card in board.cards]
    assert read.hidden == board.hidden


def test_the_stock_of_board_text_may_be_a_count_or_left_out():
    columns = format_board(SEEN).partition("stock")[0]
    assert parse_board(columns) == parse_board(columns + "stock: 31") == SEEN


def test_a_lone_rank_in_the_stock_is_a_card_only_if_the_board_then_adds_up():
    empty = "".join(f"{number}:\n" for number in range(3, 11))
    assert parse_board(f"1: K Q J T 9 8 7 6\n2: 5 4 2 A\n{empty}stock: 3", "tarantula").stock[0].rank == 3
    counted = parse_board(f"1: K Q J T 9 8 7 6\n2: 5 4\n{empty}stock: 3\nremoved: 7", "tarantula")
    assert counted.unseen == len(counted.stock) == 3


def test_a_won_game_has_only_its_column_numbers():
    assert not parse_board(
        "wisp\n\n" + format_columns(replace(SEEN, columns=((),) * 7, stock=())) + "stock: empty"
    ).cards


def test_a_full_board_in_rows():
    board = parse_board(WISP)
    rows = format_columns(replace(board, stock=()))
    assert parse_board(rows + WISP[WISP.index("stock") :], "wisp") == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS.replace("  JS", "JS"), "line 4: JS does not stand clearly in one column"),
        (ROWS.replace("  JS", "      JS"), "line 4: JS stands in column 7, which has no card in the row above"),
        (ROWS.replace(" " * 20, "\t" * 5), "line 4: some rows are lined up with spaces"),
        (TABS.replace("\t" * 5, " " * 20), "line 4: some rows are lined up with spaces"),
        ("?? ?? KH\n?? ?? 3H\n?? ?? 2S\n", "line 1: no row reaches all 7 columns"),
        ("1 2 3 4 5 6 7 8\n" + ROWS, "line 1: this game has 7 columns, not 8"),
        (ROWS.replace("QC", "QC  AS"), "line 2: this row has 8 cards"),
        (ROWS.replace("3H", "3Z"), "line 3: '3Z' is not a card"),
        (ROWS.replace("KH", "King"), "line 3: 'King' is not a card"),
        (ROWS.replace("JS", "JZ"), "line 4: expected a label"),
        (ROWS.replace("??", "?/", 1), r"line 1: '\?/' is not a card"),
        (ROWS.replace("3H", "KH"), r"column 2 of .* KH appears 2 times \(also on column 1"),
        (ROWS.replace("JS", "  "), "20 cards on the table and 0 finished runs leave 32 for the stock"),
        (ROWS + "stock: 30", "the board has 51 cards"),
        (ROWS + "stock: 6 rows", "5 rows at most"),
        (format_columns(parse_board(WISP)).replace("stock", "     "), "a blank line splits the rows"),
    ],
)
def test_a_doubtful_layout_is_refused_with_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse_board(text, "wisp")
