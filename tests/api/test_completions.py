"""Verdicts on boards with unseen cards."""

from dataclasses import replace
from fractions import Fraction

import pytest

import solver
from solver import BadInput, Settings, Verdict, analyze
from solver.game.cards import UNSEEN
from solver.game.pack import Place, concealed, put
from tests.support.commands import run, run_json
from tests.support.known import ROOT
from tests.support.oracle import exhaust

GAMES = {
    "different cards": {"suits": "CH"},
    "twins": {"suits": "CC"},
    "suits do not matter": {"suits": "CH", "group": solver.Match("nothing"), "run": solver.Match("nothing")},
}


def unknown_last(board, count):
    return replace(board, stock=board.stock[:-count] + (UNSEEN,) * count, seed=None)


@pytest.mark.parametrize("game", GAMES)
def test_the_counts_agree_with_exhaustive_search(game, worlds_of):
    mixed, ways = 0, set()
    for deal in solver.deals(solver.Rules("small", (2, 2, 2), ranks=4, **GAMES[game]), 1, 5):
        board = put(concealed(deal), Place(0, 0), deal.columns[0][0])
        analysis, wins = analyze(board), [exhaust(world)[0] for world in worlds_of(board)]
        found = analysis.completions
        assert (found.all, found.unknown, found.ways) == (True, 0, found.tried)
        ways.add(found.ways)
        assert Fraction(found.winnable, found.tried) == Fraction(sum(wins), len(wins))
        assert analysis.verdict == ("winnable" if all(wins) else "unknown" if any(wins) else "unwinnable")
        mixed += 0 < sum(wins) < len(wins)
    assert mixed
    assert (ways == {24}) == (game == "different cards")


def test_a_loss_however_the_cards_lie():
    board, moves = solver.read_moves(ROOT / "data/wisp-1-moves.txt", solver.deal("wisp", 1))
    analysis = analyze(put(put(board, Place(0, 0), UNSEEN), Place(1, 0), UNSEEN), moves)
    assert (analysis.verdict, analysis.completions.unwinnable, len(analysis.played)) == (Verdict.UNWINNABLE, 2, 7)


@pytest.mark.slow
def test_many_unseen_cards_get_a_stated_sample():
    command = f"analyze --board {ROOT}/data/wisp-unseen.txt --budget 3000"
    one, three = (run_json(f"{command} --jobs {jobs}")[0] | {"seconds": 0} for jobs in (1, 3))
    found = one["completions"]
    assert one == three
    assert (one["verdict"], found["all"]) == ("unknown", False)
    assert found["winnable"] + found["unwinnable"] + found["unknown"] == 100
    assert found["low"] < found["winnable"] / 100 < (found["winnable"] + found["unknown"]) / 100 <= found["high"]
    text = run(command).stdout
    assert "random sample of 100" in text
    assert "raise --budget" in text


def test_a_small_budget_gives_no_verdict():
    analysis = analyze(unknown_last(solver.deal("wisp", 1), 3), (), Settings(budget=5))
    assert (analysis.verdict, analysis.completions.unknown) == (Verdict.UNKNOWN, 6)


def test_the_opening_names_no_hidden_card_without_spoilers():
    board = unknown_last(solver.deal("wisp", 1), 3)
    told = analyze(board)
    kept = told.without_spoilers()
    assert (kept.verdict, kept.completions.winnable) == (Verdict.WINNABLE, 6)
    assert told.completions.line[-1].cards == (UNSEEN,) * 3
    assert kept.completions.line == solver.replay(concealed(board), [told.completions.line[0].move]).steps


def test_an_unseen_face_up_card_is_refused():
    with pytest.raises(BadInput, match="face-up"):
        analyze(concealed(solver.deal("wisp", 1)), [solver.Deal()])
