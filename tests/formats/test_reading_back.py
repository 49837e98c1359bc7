"""Whatever we write with a board in it can be read again, and so can what the last release wrote."""

import gc
import json

import pytest

import solver
from solver.cli.options import Selection
from tests.support.commands import run
from tests.support.known import FIXTURES

RELEASE = FIXTURES / "release-0.1.0"


def boards_of(text):
    return run("deal --board -", stdin=text).stdout


@pytest.mark.parametrize(
    "command",
    [
        "deal --columns",
        "solve",
        "solve --steps",
        "solve --format json",
        "solve --format csv",
        "solve --budget 1",
        "solve --player blind --strength quick",
    ],
)
@pytest.mark.parametrize("deals", ["wisp --seed 1367 --count 3", "tarantula --count 2 --deal-on-empty"])
def test_every_output_for_several_deals(command, deals):
    text = run(f"{command} {deals}", 3 if "--budget" in command else 0).stdout
    assert boards_of(text) == run(f"deal {deals}").stdout


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize(
    "command",
    ["find tarantula --seed 1", "analyze tarantula --seed 1", "analyze wisp --seed 1368"],
)
def test_the_output_of_find_and_analyze(command, form):
    expected = run("deal " + command.partition(" ")[2]).stdout
    assert boards_of(run(f"{command} --format {form}").stdout) == expected


def test_a_replay_page():
    page = run("solve wisp --seed 1 --shorten 0 --format html").stdout
    assert boards_of(page) == run("deal wisp --seed 1").stdout
    assert run("verify -", stdin=page).stdout.startswith("1 solution verified")


@pytest.mark.parametrize("command", ["hint", "hint --format json", "deal --columns"])
@pytest.mark.parametrize("stock", ["??", ""])
def test_a_board_with_unseen_cards(command, stock):
    spades = "<??> QS JS TS 9S 8S 7S 6S 5S" + ("" if stock else " AS")
    board = f"game: wisp\n1:\n2: {spades}\n3: 4S\n4:\n5: 2S 3S\n6:\n7:\nstock: {stock}\nremoved: H D C\n"
    assert boards_of(run(f"{command} --board -", stdin=board).stdout) == boards_of(board)


@pytest.mark.parametrize("form", ["text", "text --steps", "json", "csv"])
def test_moves_come_from_the_right_deal(form):
    export = run(f"solve wisp --seed 1367 --count 3 --format {form}").stdout
    for solution in solver.solve_many(solver.deals("wisp", 1367, 3)):
        assert solver.parse_moves(export, solution.board) == list(solution.moves)
    with pytest.raises(solver.BadInput, match="another deal"):
        solver.parse_moves(export, solver.deal("wisp", 1))


def test_a_solution_as_a_terminal_shows_it_or_without_its_board(tmp_path):
    solution = solver.solve(solver.deal("wisp", 1), shorten=0)
    *_, words = run("solve wisp --seed 1 --shorten 0 --steps").stdout.split("\n\n", 1)
    (tmp_path / "screen").write_text(run("deal wisp --seed 1 --columns").stdout + "\n" + words, encoding="utf-8")
    assert solver.read_moves(tmp_path / "screen") == (solution.board, list(solution.moves))
    assert solver.parse_moves(words, solution.board) == list(solution.moves)


@pytest.mark.slow
def test_boards_are_not_kept_in_memory(tmp_path):
    def boards_in_memory():
        return sum(type(thing) is solver.Board for thing in gc.get_objects())

    (tmp_path / "boards").write_text(run(f"deal --rules {RELEASE}/rules.toml --count 1000").stdout)
    before, boards = boards_in_memory(), Selection({}, board_file=tmp_path / "boards").file_boards()
    first = next(boards)
    assert boards_in_memory() - before < 300
    assert [first, *boards] == list(solver.deals(first.rules, 1, 1000))


def test_a_file_may_be_larger_than_the_limit_on_one_board(tmp_path):
    board = solver.deal("wisp", 1)
    (tmp_path / "boards").write_text((solver.format_board(board) + "#" * 400_000 + "\n") * 3)
    assert solver.read_boards(tmp_path / "boards") == [board] * 3


def test_boards_rules_and_moves_from_the_release():
    house = solver.rules("wisp", deal_on_empty=True)
    assert solver.read_boards(RELEASE / "boards.txt") == list(solver.deals(house, 1, 2))
    assert len(solver.read_moves(RELEASE / "moves.txt", solver.deal("wisp", 1))[1]) == 7


@pytest.mark.parametrize("name", ["solutions.json", "solutions.csv", "solutions.txt"])
def test_solutions_from_the_release(name):
    boards = solver.read_boards(RELEASE / name)
    assert boards == list(solver.deals(solver.rules(file=RELEASE / "rules.toml"), 1, 3))
    for board, line in zip(boards, (RELEASE / "solutions.json").read_text().splitlines(), strict=True):
        record, moves = json.loads(line), solver.read_moves(RELEASE / name, board)[1]
        assert len(moves) == len(record["moves"])
        assert solver.is_won(solver.replay(board, moves).end) == (record["verdict"] == "winnable")


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize(("name", "deals"), [("solutions", 3), ("own-rules", 2)])
def test_exports_from_the_release_verify(name, deals, form):
    checked = solver.verify(RELEASE / f"{name}.{form}")
    assert (checked.fault, checked.verified + checked.unwinnable) == (None, deals)
