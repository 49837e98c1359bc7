import copy
import json

import pytest

import solver
from tests.support.commands import refusal, run, run_json


@pytest.fixture(scope="module")
def solution():
    return run_json("solve wisp --seed 1 --shorten 0")[0]


def first_shift(record):
    return next(move for move in record["moves"] if move["type"] == "move")


@pytest.mark.parametrize("form", ["json", "csv"])
def test_losses_are_proved_again_or_counted_as_not_checked(form):
    export = run(f"solve wisp --seed 1368 --count 3 --format {form}").stdout
    text = "2 solutions verified, {} proved lost again; not checked: {} unwinnable, 0 unknown\n"
    assert run("verify -", stdin=export).stdout == text.format(1, 0)
    assert run("verify - --budget 10", stdin=export).stdout == text.format(0, 1)


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda record: record.update(seed="2"), "not the one that this seed deals"),
        (lambda record: record.update(rules={"deal_on_empty": True}), "but its board for wisp"),
        (lambda record: record.update(game="spiderette"), "but its board for wisp"),
        (lambda record: record.update(verdict="unwinnable"), "the line wins"),
        (lambda record: record.update(verdict="unwinnable", moves=[]), "the board can be won"),
        (lambda record: record.update(moves=[]), "52 cards left"),
        (lambda record: record["moves"].pop(), "does not win"),
        (lambda record: record["moves"].append({"type": "deal"}), "the stock is empty"),
        (lambda record: record["moves"].insert(0, {"type": "remove", "from": 1}), "move 1 (remove 1)"),
        (lambda record: first_shift(record).update(to=0), "no column 0"),
        (lambda record: first_shift(record).update(cards=["6H"]), "'cards' should be"),
        (lambda record: first_shift(record).update(removed=[1]), "'removed' should be"),
    ],
)
def test_the_first_fault_is_named(solution, tamper, fault):
    tamper(record := copy.deepcopy(solution))
    text = run("verify -", 1, "\n".join(map(json.dumps, [solution, record, record]))).stdout
    assert text.startswith("rejected: line 2")
    assert fault in text


def test_exports_that_went_through_other_tools(solution):
    table = run("solve wisp --seed 1 --shorten 0 --format csv").stdout
    bare = [{key: move[key] for key in move if key not in ("turned", "removed")} for move in solution["moves"]]
    for text in (
        json.dumps(solution, indent=2),
        json.dumps([solution]),
        json.dumps(solution, indent=0),
        json.dumps(solution).replace(' "moves"', '\n "moves"'),
        json.dumps([solution], indent=2),
        json.dumps(solution | {"seed": 1, "moves": bare, "note": "mine"}),
        "\ufeffMy deals\r\n\r\n" + table.replace(",", ";").replace("\n", "\r\n") + ";;;\r\n",
    ):
        assert run("verify -", stdin=text).stdout.startswith("1 solution verified")


def test_a_list_over_several_lines_names_the_line_of_a_fault(solution):
    good, bad = json.dumps(solution), json.dumps(solution | {"seed": "2"})
    assert run("verify -", stdin=f"[{good},\n{good}]").stdout.startswith("2 solutions verified")
    assert run("verify -", 1, f"[\n{good},\n\n{bad}\n]").stdout.startswith("rejected: line 4")
    assert "line 2: not valid JSON" in refusal("verify -", f"[{good},\n{good}")


def test_the_limit_is_on_one_record_and_not_on_a_line(solution, monkeypatch):
    monkeypatch.setattr("solver.formats.exports.MAX_RECORD", 2**18)
    padded = solution | {"note": "x" * 200_000}
    assert run("verify -", stdin=json.dumps([padded] * 12)).stdout.startswith("12 solutions verified")
    assert "larger than the limit" in refusal("verify -", json.dumps(solution | {"note": "x" * 2**21}))


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("name", ["mine", " my  game ", "Bob’s game", "मकड़ी", "Cafe\u0301 (easy)", "Wisp"])
def test_our_own_export_verifies_whatever_the_rules(tmp_path, name, form):
    rules = solver.Rules(name, [2.0, 2, 2], suits="HC", ranks=5, deal_on_empty=1)
    solver.export(solver.solve_many(solver.deals(rules, 1, 3)), tmp_path / "out", form)
    checked = solver.verify(tmp_path / "out")
    assert (checked.fault, checked.verified + checked.unwinnable) == (None, 3)


def test_what_is_no_export_is_bad_input(solution):
    assert "no solutions" in refusal("verify -", "")
    assert "line 1: not valid JSON" in refusal("verify -", json.dumps(solution)[:-9])
    assert "reads format 1" in refusal("verify -", json.dumps(solution | {"format": 2}))
