"""Hints: blind unless told otherwise, never in circles, and with honest chances."""

import random
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest

import solver
from solver import PRESETS, BadInput, Verdict
from solver.engine.blind.player import BlindPlayer
from solver.engine.blind.strengths import STRENGTHS
from solver.game.cards import UNSEEN
from solver.game.pack import completed, concealed
from tests.support.commands import refusal, run, run_json
from tests.support.known import ROOT
from tests.support.oracle import tiny_board

UNSEEN_WISP = ROOT / "data/wisp-unseen.txt"
SMALL = solver.Rules("small", (2, 2, 2), suits="CH", ranks=4)


def follow(board, strength, show):
    """Ask again after every single move, and return whether that wins."""
    player, visited = BlindPlayer(board.rules, strength), set()
    while moves := player.plan(show(board)):
        assert board not in visited
        visited.add(board)
        board = solver.play(board, moves[0])
    return solver.is_won(board)


@pytest.mark.slow
@pytest.mark.parametrize("game", PRESETS)
def test_hint_after_hint_never_goes_in_circles(game):
    # A small budget is the harder case: each search sees less of what the last one saw.
    for board in solver.deals(game, 1, 6):
        follow(board, "quick", concealed)


@pytest.mark.slow
@pytest.mark.parametrize("show", [concealed, replace], ids=["blind", "remembering"])
def test_hints_finish_under_any_rules(show):
    rng = random.Random(1)
    boards = [tiny_board(rng) for _ in range(150)] + list(solver.deals("wisp", 1, 10))
    assert sum(follow(board, "quick", show) for board in boards) > 30


@pytest.mark.slow
def test_a_hint_is_what_the_blind_player_does(midgame, first_decisions):
    rng = random.Random(2)
    for board in (midgame(deal, rng) for deal in solver.deals("wisp", 1, 3)):
        moves = tuple(step.move for step in solver.hint(board).steps)
        assert moves == first_decisions(BlindPlayer(board.rules, "normal"), board)


@pytest.mark.slow
def test_named_hidden_cards_are_ignored(reshuffled):
    board = solver.deal("wisp", 1)
    (unseen,) = solver.read_boards(UNSEEN_WISP)
    assert solver.hint(board) == solver.hint(reshuffled(board, random.Random(3))) == solver.hint(unseen, jobs=1)


@pytest.mark.slow
def test_remembered_cards_win_more_games():
    player, boards = BlindPlayer(PRESETS["wisp"], "quick"), list(solver.deals("wisp", 1, 100))
    remembering = sum(player.try_out(board, [0]).won for board in boards)
    assert remembering > 1.3 * sum(player.solve(board).verdict is Verdict.WON for board in boards)


@pytest.mark.slow
def test_use_known_keeps_the_named_cards_in_place():
    board = solver.deal("wisp", 1)
    partly = replace(board, stock=board.stock[:7] + (UNSEEN,) * 24)
    assert solver.hint(partly, use_known=True).board == partly
    assert {completed(partly, sample).stock[:7] for sample in range(5)} == {board.stock[:7]}
    assert solver.hint(board, use_known=True).games == 1


@pytest.mark.slow
def test_the_chance_matches_a_count_over_every_order_of_the_unseen_cards():
    player, chances = BlindPlayer(SMALL, "normal"), []
    for board in solver.deals(SMALL, 1, 8):
        tops = [column[1:] for column in board.columns]
        orders = permutations([column[0] for column in board.columns] + list(board.stock))
        worlds = [
            replace(board, columns=tuple((card, *top) for card, top in zip(order, tops, strict=False)), stock=order[3:])
            for order in orders
        ]
        chances.append(sum(player.solve(world).verdict is Verdict.WON for world in worlds) / len(worlds))
        assert solver.hint(board).win_chance == pytest.approx(chances[-1], abs=0.08)
    assert max(chances) - min(chances) > 0.2


@pytest.mark.parametrize("game", ["tarantula", "spider-2"])
def test_removed_runs_stay_out_of_the_unseen_cards(game):
    def boards_after_a_run():
        for played in solver.play_blind(solver.deals(game, 1, 5), "quick"):
            board = played.board
            for move in played.moves:
                board = solver.play(board, move)
                if board.removed and any(board.hidden):
                    yield board

    board = next(boards_after_a_run())
    typed = solver.parse_board(solver.format_board(concealed(board)))
    kinds = board.rules.run.kinds
    real, imagined = (Counter((rank, kinds[suit]) for rank, suit in one.cards) for one in (board, completed(typed, 0)))
    assert imagined == real


@pytest.mark.slow
def test_the_command_gives_a_move_and_a_chance():
    (record,) = run_json(f"hint --board {UNSEEN_WISP}")
    assert record["move"] == record["moves"][0]
    assert record["moves"][-1]["turned"] == ["??"]
    assert record["low"] < record["win_chance"] == record["wins"] / record["games"] < record["high"]
    text = run("hint wisp --seed 1").stdout
    assert f"{record['win_chance']:.0%}" in text
    assert "<JD>" not in text


@pytest.mark.parametrize("strength", STRENGTHS)
def test_the_move_alone_is_that_of_the_strength_asked_for(strength, first_decisions):
    for board in solver.deals("wisp", 1, 5):
        advice = solver.hint(board, strength=strength, chance=False)
        assert tuple(step.move for step in advice.steps) == first_decisions(BlindPlayer(board.rules, strength), board)
        assert (advice.win_chance, advice.games) == (None, 0)


def test_the_command_can_leave_out_the_chance():
    (record,) = run_json("hint wisp --seed 1 --no-chance --strength quick")
    assert record["move"]
    assert record["win_chance"] is None
    assert "%" not in run("hint wisp --seed 1 --no-chance").stdout


def test_a_finished_game_has_no_move():
    won = "game: wisp\n" + "".join(f"{n}:\n" for n in range(1, 8)) + "stock:\n"
    (record,) = run_json("hint --board -", stdin=won)
    assert (record["move"], record["win_chance"]) == (None, 1)
    lost = next(game for game in solver.play_blind(solver.deals("wisp", 1, 20)) if game.verdict is Verdict.RESIGNED)
    stuck = solver.format_board(solver.replay(lost.board, lost.moves).end)
    assert "resigns" in run("hint --board -", stdin=stuck).stdout


def test_unseen_face_up_cards_are_refused():
    assert "face-up" in refusal(f"hint --board {UNSEEN_WISP} --moves -", stdin="7>6\n")
    with pytest.raises(BadInput):
        solver.hint(replace(solver.deal("wisp", 1), stock=()))
