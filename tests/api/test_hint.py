"""Hints: blind unless told otherwise, never in circles, and with honest chances."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

import solver
from solver import PRESETS, BadInput, Verdict
from solver.api import chances
from solver.api.stand_in import adjusted
from solver.engine.blind.player import BlindPlayer
from solver.engine.blind.strengths import STRENGTHS
from solver.game.cards import UNSEEN
from solver.game.pack import Place, completed, concealed, put
from solver.results.hint import Chance
from tests.support.commands import refusal, run, run_json
from tests.support.known import ROOT
from tests.support.oracle import exhaust, tiny_board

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
    for board in solver.deals(game, 1, 3):
        follow(board, "quick", concealed)


@pytest.mark.slow
@pytest.mark.parametrize("strength", ["greedy", "normal"])
def test_hints_that_overrule_the_planner_never_go_in_circles(strength):
    for board in solver.deals("wisp", 1, 2):
        follow(board, strength, concealed)


@pytest.mark.slow
@pytest.mark.parametrize("show", [concealed, replace], ids=["blind", "remembering"])
def test_hints_finish_under_any_rules(show):
    rng = random.Random(1)
    boards = [tiny_board(rng) for _ in range(100)] + list(solver.deals("wisp", 1, 5))
    assert sum(follow(board, "quick", show) for board in boards) > 20


@pytest.mark.slow
def test_a_hint_is_what_the_blind_player_does(midgame, first_decisions):
    rng = random.Random(2)
    for board in (midgame(deal, rng) for deal in solver.deals("wisp", 1, 3)):
        moves = tuple(step.move for step in solver.hint(board, chance=False).steps)
        assert moves == first_decisions(BlindPlayer(board.rules, "normal"), board)


@pytest.mark.slow
def test_named_hidden_cards_are_ignored(reshuffled):
    board = solver.deal("wisp", 1)
    (unseen,) = solver.read_boards(UNSEEN_WISP)
    assert solver.hint(board) == solver.hint(reshuffled(board, random.Random(3))) == solver.hint(unseen, jobs=1)


@pytest.mark.slow
def test_remembered_cards_win_more_games():
    player, boards = BlindPlayer(PRESETS["wisp"], "quick"), list(solver.deals("wisp", 1, 50))
    remembering = sum(player.try_out(board, [board]).won[0][0] for board in boards)
    assert remembering > 1.3 * sum(player.solve(board).verdict is Verdict.WON for board in boards)


@pytest.mark.slow
def test_use_known_keeps_the_named_cards_in_place():
    board = solver.deal("wisp", 1)
    partly = replace(board, stock=board.stock[:7] + (UNSEEN,) * 24)
    assert solver.hint(partly, use_known=True).board == partly
    assert {completed(partly, sample).stock[:7] for sample in range(5)} == {board.stock[:7]}
    assert solver.hint(board, use_known=True).games == 1


@pytest.mark.slow
@pytest.mark.parametrize(("few", "error"), [(0, 0.08), (120, 1e-9)], ids=["sampled", "every way"])
def test_the_chances_match_a_count_over_every_order_of_the_unseen_cards(monkeypatch, worlds_of, few, error):
    monkeypatch.setattr(chances, "FEW_WAYS", few)
    player, seen = BlindPlayer(SMALL, "normal"), []

    def share(worlds):
        return fmean(player.solve(world).verdict is Verdict.WON for world in worlds)

    for board in solver.deals(SMALL, 3, 4):
        advice, worlds = solver.hint(board, consider="deal"), worlds_of(concealed(board))
        seen.append(share(worlds))
        assert advice.win_chance == pytest.approx(seen[-1], abs=error)
        for option in advice.options:
            after = share(solver.play(world, option.move) for world in worlds)
            assert option.win_chance == pytest.approx(after, abs=error)
            assert {"better": after > seen[-1], "worse": after < seen[-1]}.get(option.versus_hint, True)
    assert max(seen) - min(seen) > 0.2


@pytest.mark.parametrize("game", ["wisp", "tarantula", "spider-2"])
def test_games_that_meet_end_as_they_would_alone(game, midgame):
    rng, player, results = random.Random(4), BlindPlayer(PRESETS[game], "quick"), set()
    for board in (midgame(deal, rng) for deal in solver.deals(game, 1, 20)):
        moves = solver.legal_moves(board)[-6:]
        (won,) = player.try_out(concealed(board), [board], [None, *moves]).won
        starts = [board, *(solver.play(board, move) for move in moves)]
        assert list(won) == [player.solve(start).verdict is Verdict.WON for start in starts]
        results.add(len(set(won)))
    assert results == {1, 2}


def test_the_network_expects_the_same_of_a_move_whatever_was_tried_before(midgame):
    rng, player, expected = random.Random(5), BlindPlayer(PRESETS["wisp"], "quick"), set()
    for board in (midgame(deal, rng) for deal in solver.deals("wisp", 1, 20)):
        moves = [None, None, *solver.legal_moves(board)]
        (together,) = player.try_out(concealed(board), [board], moves).expected
        assert list(together) == [player.try_out(concealed(board), [board], [move]).expected[0][0] for move in moves]
        expected.update(together)
    assert 0 <= min(expected) < 0.1 < 0.6 < max(expected) <= 1


def test_a_count_by_the_stand_in_leans_on_the_network_only_while_games_are_few():
    def chance(wins, games, expected, unseen=0):
        low, high = solver.Tally(won=wins, lost=games - wins).interval(0.95)
        found = adjusted(Chance(games=games, wins=wins, low=low, high=high), expected, "normal", unseen)
        assert found.low <= found.win_chance <= found.high
        return found.win_chance

    assert 0.5 < chance(14, 16, 0.5) < 0.75
    assert chance(1400, 1600, 0.5) == pytest.approx(0.875, abs=0.01)
    assert chance(0, 40, 0.99) < 0.1  # a network that is wrong about the game
    assert 0.5 == chance(50, 100, 0.5) < chance(50, 100, 0.5, unseen=10) < chance(50, 100, 0.5, unseen=45) < 0.6


def test_with_few_cards_unseen_the_chances_of_a_player_who_undoes_are_the_solvers(worlds_of):
    player, beaten = BlindPlayer(SMALL, "normal"), 0
    for deal in solver.deals(SMALL, 1, 3):
        board = put(concealed(deal), Place(0, 0), deal.columns[0][0])
        advice, worlds = solver.hint(board, consider=solver.legal_moves(board), use_known=True), worlds_of(board)
        assert advice.win_chance == advice.low == advice.high == fmean(exhaust(world)[0] for world in worlds)
        assert (advice.wins, advice.games) == (sum(won for (won,) in player.try_out(board, worlds).won), 24)
        for option in advice.options:
            assert option.win_chance == fmean(exhaust(solver.play(world, option.move))[0] for world in worlds)
        beaten += advice.completions.winnable > advice.wins
    assert beaten


@pytest.mark.slow
def test_an_explored_deal_is_not_called_hopeless():
    board = solver.deal("wisp", 1)
    text = solver.format_board(replace(board, stock=board.stock[:-3] + (UNSEEN,) * 3))
    command = "hint --board - --use-known --strength greedy"
    (record,) = run_json(command, stdin=text)
    assert (record["win_chance"], record["wins"], record["completions"]["all"]) == (1, 0, True)
    told = run(command, stdin=text).stdout
    for part in ("Winnable however the 3 unseen", "who must guess", "hints wins 0 of the 6 ways", "wins begins"):
        assert part in told


@pytest.mark.slow
def test_options_start_with_the_hint_and_end_with_the_moves_considered():
    (record,) = run_json("hint wisp --seed 1 --strength quick --consider deal --consider d")
    first, *others = record["options"]
    assert (first["move"], first["win_chance"]) == (record["move"], record["win_chance"])
    assert [option["games"] for option in others] == [record["games"]] * 3
    assert (others[-1]["move"], others[-1]["versus_hint"]) == ({"type": "deal"}, "worse")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--consider 1>2", "does not go on"),
        ("--consider soon", "not a move"),
        ("--consider deal --no-chance", "by its chance"),
        ("--consider 6>1,7>1", "--consider"),
    ],
)
def test_a_bad_idea_is_refused(options, cause):
    assert cause in refusal(f"hint wisp --seed 1 {options}")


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
    assert record["low"] < record["win_chance"] < record["high"]
    assert record["win_chance"] == pytest.approx(record["wins"] / record["games"], abs=0.12)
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
    assert "name the new card" in refusal(f"hint --board {UNSEEN_WISP} --moves -", stdin="7>6\n")
    with pytest.raises(BadInput):
        solver.hint(replace(solver.deal("wisp", 1), stock=()))
