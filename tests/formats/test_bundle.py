import json

import pytest

import solver
from tests.support.commands import run


@pytest.fixture(scope="module")
def text():
    return run("find tarantula --removal automatic --count 3 --format bundle").stdout


def test_a_bundle_is_one_document_with_the_cards_in_arrays(text):
    boards = solver.deals(solver.rules("tarantula", removal="automatic"), 1, 3)
    for deal, board in zip(json.loads(text)["deals"], boards, strict=True):
        assert deal["columns"] == [[str(card) for card in column] for column in board.columns]
        assert deal["stock"] == [str(card) for card in board.stock]
        assert (deal["seed"], deal["face_down"]) == (str(board.seed), [5] * 4 + [4] * 6)
        assert (deal["difficulty"], deal["rules"]) == (solver.difficulty(board).grade, {"removal": "automatic"})


@pytest.mark.parametrize("layout", [None, {}, {"indent": 2, "sort_keys": True}, {"separators": (",", ":")}])
def test_a_bundle_is_read_in_any_layout(text, layout):
    if layout is not None:
        text = json.dumps({"pack": {"title": "January"}} | json.loads(text), **layout)
    assert run("verify -", stdin=text).stdout.startswith("3 solutions verified")
    assert run("deal --board -", stdin=text).stdout == run("deal tarantula --removal automatic --count 3").stdout


def test_a_bundle_without_lines_is_checked_by_a_search():
    text = run("find wisp --count 2 --format bundle --no-lines").stdout
    assert "moves" not in text
    assert run("verify -", stdin=text).stdout.startswith("0 solutions verified, 2 deals without a line won again")
    lost = run("find wisp --seed 1368 --unwinnable --format bundle --no-lines").stdout
    assert "1 proved lost again" in run("verify -", stdin=lost).stdout
    assert "but the board is lost" in run("verify -", 1, stdin=lost.replace("unwinnable", "winnable")).stdout


def test_an_empty_bundle_is_still_a_document():
    assert json.loads(run("find wisp --unwinnable --scan 1 --format bundle", 3).stdout)["deals"] == []


def test_a_changed_deal_is_rejected(text):
    bundle = json.loads(text)
    bundle["deals"][1]["stock"].reverse()
    assert "(seed 2): the board is not the one" in run("verify -", 1, stdin=json.dumps(bundle)).stdout


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"face_down": [5]}, "an entry for each column"),
        ({"face_down": [7] * 10}, "from 0 to 6 cards in column 1"),
        ({"stock": "AS"}, "'stock' must be a list of cards"),
        ({"columns": [["AS\nstock:"]] * 10}, "column 1 must be a list of cards"),
        ({"format": 2}, "reads format 1"),
    ],
)
def test_a_broken_deal_is_named(text, change, complaint):
    bundle = {"deals": [json.loads(text)["deals"][0] | change]}
    assert complaint in run("deal --board -", 2, stdin=json.dumps(bundle)).stderr


def test_a_bundle_that_was_cut_short_is_refused(text):
    assert "not valid JSON" in run("verify -", 2, stdin=text.removesuffix("]}\n")).stderr
