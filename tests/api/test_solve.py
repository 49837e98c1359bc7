import csv
import io
import json
import re
from dataclasses import replace

import pytest

import solver
from solver.api.refereed import refereed_win
from tests.support.commands import refusal, run, run_json
from tests.support.known import MINI, TARANTULA, WISP, with_signs

LOST = "wisp --seed 1368"


def timeless(records):
    return [record | {"seconds": None} for record in records]


def test_the_text_is_a_numbered_line_that_wins():
    text = run("solve tarantula --seed 7 --shorten 0").stdout
    length = int(re.search(r"winnable in (\d+) moves", text)[1])
    assert re.findall(r"^ *(\d+)\. ", text, re.MULTILINE) == [str(number + 1) for number in range(length)]
    assert (text.count("remove the run"), text.count("turns up")) == (8, 44)
    board = solver.deal("tarantula", 7)
    assert solver.is_won(solver.replay(board, solver.parse_moves(text, board)).end)


def test_steps_show_a_board_after_each_move():
    (record,) = run_json("solve wisp --seed 1 --shorten 0")
    text = run("solve wisp --seed 1 --shorten 0 --steps").stdout
    assert len(re.findall(r"^ +1 +2 +3 +4 +5 +6 +7$", text, re.MULTILINE)) == len(record["moves"])


def test_the_json_has_the_promised_fields():
    (record,) = run_json("solve wisp --seed 1 --shorten 0")
    assert list(record) == ["format", "game", "seed", "board", "verdict", "moves", "positions", "seconds"]
    assert (record["format"], record["seed"], record["board"], record["verdict"]) == (1, "1", WISP, "winnable")
    assert {move["type"] for move in record["moves"]} == {"move", "deal"}
    assert sum(len(move.get("removed", ())) for move in record["moves"]) == 4


def test_unwinnable_is_a_result_and_unknown_names_its_limit():
    assert "unwinnable: a complete search" in run(f"solve {LOST}").stdout
    assert "raise it with --budget" in run("solve wisp --seed 1 --budget 5", 3).stdout
    assert run_json("solve wisp --seed 1 --budget 5", 3)[0]["limit"] == "budget"


def test_a_range_comes_in_seed_order_and_the_same_for_any_jobs():
    one, three = (timeless(run_json(f"solve tarantula --seed 31990 --count 40 --jobs {jobs}")) for jobs in (1, 3))
    assert one == three
    assert [record["seed"] for record in one] == [str(seed) for seed in range(31990, 32030)]


@pytest.mark.slow
def test_a_single_solve_is_shortened_and_a_range_is_not():
    (short,), (raw, _) = run_json("solve tarantula --seed 7"), run_json("solve tarantula --seed 7 --count 2")
    assert raw["moves"] == run_json("solve tarantula --seed 7 --shorten 0")[0]["moves"]
    assert len(short["moves"]) < len(raw["moves"])


def test_a_file_may_mix_games():
    found = run_json("solve --board -", stdin=WISP + TARANTULA + WISP)
    assert [(record["game"], record["seed"]) for record in found] == [
        ("wisp", None),
        ("tarantula", None),
        ("wisp", None),
    ]


def test_a_board_of_ranks_alone_is_answered_in_ranks_alone():
    text = run("solve --board - --shorten 0 --steps", stdin=with_signs(TARANTULA, [""] * 4)).stdout
    assert "winnable in" in text
    assert not re.search("[♣♠♥♦CSHD]", text)


@pytest.mark.parametrize("form", ["json", "csv"])
def test_house_rules_survive_pipes(tmp_path, form):
    boards = run("deal wisp --count 2 --removal optional --deal-on-empty").stdout
    export = run(f"solve --board - --format {form}", stdin=boards).stdout
    assert "remove" in export
    assert run("verify -", stdin=export).stdout.startswith("2 solutions verified")
    (tmp_path / "mini.toml").write_text(MINI)
    export = run(f"solve --rules {tmp_path}/mini.toml --count 20 --format {form}").stdout
    assert sum(map(int, re.findall(r"\d+", run("verify -", stdin=export).stdout))) == 20


def test_solve_carries_on_from_played_moves():
    (record,) = run_json("solve wisp --seed 1 --shorten 0")
    (rest,) = run_json("solve --moves - --shorten 0", stdin=json.dumps(record | {"moves": record["moves"][:20]}))
    board = solver.deal("wisp", 1)
    position = solver.replay(board, solver.solve(board, shorten=0).moves[:20]).end
    assert (rest["seed"], rest["verdict"], rest["board"]) == (None, "winnable", solver.format_board(position))
    assert "line 1: K♥ does not go on K♠" in refusal("solve wisp --seed 1 --moves -", "1>4")


def test_csv_has_a_row_for_each_move_and_for_a_deal_without_moves():
    command = f"solve {LOST} --count 2"
    rows = list(csv.DictReader(io.StringIO(run(f"{command} --format csv").stdout)))
    lost, won = run_json(command)
    assert [row["type"] for row in rows] == ["", *(move["type"] for move in won["moves"])]
    assert solver.parse_board(rows[0]["board"].replace(" / ", "\n")) == solver.parse_board(lost["board"])


def test_a_board_that_no_game_can_reach_gets_no_verdict():
    with pytest.raises(solver.BadInput, match="face-down top card"):
        solver.solve(replace(solver.deal("wisp", 1), hidden=(3,) * 7))


def test_a_line_that_does_not_win_is_never_passed_on():
    with pytest.raises(solver.SolverError, match="referee rejected"):
        refereed_win(solver.deal("wisp", 1), [solver.Deal()])
