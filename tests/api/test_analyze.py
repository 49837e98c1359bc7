import random
from functools import cache

import pytest

import solver
from solver import Settings, Verdict, analyze, is_won, legal_moves, play, replay
from solver.engine.grading.furthest import furthest_line
from tests.support.commands import run, run_json
from tests.support.known import boards
from tests.support.oracle import exhaust, reachable, small_boards


@cache
def truth(board):
    return Verdict.WINNABLE if exhaust(board)[0] else Verdict.UNWINNABLE


def distance(board):
    return len(board.cards), sum(board.hidden), len(board.stock)


def wander(board, rng):
    history, moves = [board], []
    while len(moves) < 8 and (legal := legal_moves(history[-1])):
        moves.append(rng.choice(legal))
        history.append(play(history[-1], moves[-1]))
    return history, moves


@pytest.mark.slow
def test_every_option_agrees_with_exhaustive_search():
    mixed = 0
    for board in small_boards(random.Random(1), 100):
        analysis = analyze(board)
        assert analysis.verdict is truth(board)
        assert [option.step.move for option in analysis.options] == legal_moves(board)
        for option in analysis.options:
            child = play(board, option.step.move)
            assert option.verdict is truth(child)
            assert is_won(replay(child, [step.move for step in option.line]).end) == (option.verdict == "winnable")
        mixed += len({option.verdict for option in analysis.options}) == 2
    assert mixed >= 10


@pytest.mark.slow
def test_the_losing_move_agrees_with_exhaustive_search():
    rng, blamed = random.Random(2), 0
    for board in small_boards(rng, 100):
        history, moves = wander(board, rng)
        mistake = analyze(board, moves).mistake
        if not moves or truth(history[-1]) is Verdict.WINNABLE:
            assert mistake is None
            continue
        assert mistake.lost_after == list(map(truth, history)).index(Verdict.UNWINNABLE)
        if mistake.lost_after:
            before = history[mistake.alive_after]
            assert (mistake.alive_after, mistake.board) == (mistake.lost_after - 1, before)
            keeping = [move for move in legal_moves(before) if truth(play(before, move)) is Verdict.WINNABLE]
            assert [option.step.move for option in mistake.better] == keeping
            blamed += 1
    assert blamed >= 10


def test_a_small_budget_leaves_things_unknown_but_never_wrong():
    rng, unknown = random.Random(3), 0
    for board in small_boards(rng, 60):
        history, moves = wander(board, rng)
        analysis = analyze(board, moves, Settings(budget=rng.randint(1, 8)))
        assert analysis.verdict in (truth(history[-1]), Verdict.UNKNOWN)
        for option in analysis.options:
            assert option.verdict in (truth(play(history[-1], option.step.move)), Verdict.UNKNOWN)
            unknown += option.verdict is Verdict.UNKNOWN
        if mistake := analysis.mistake:
            assert truth(history[mistake.lost_after]) is Verdict.UNWINNABLE
            assert mistake.alive_after is None or truth(history[mistake.alive_after]) is Verdict.WINNABLE
    assert unknown


@pytest.mark.slow
def test_how_far_play_can_get_agrees_with_exhaustive_search():
    for board in small_boards(random.Random(4), 80):
        line, proved = furthest_line(board, 50_000)
        assert proved
        assert distance(replay(board, line).end) == min(map(distance, reachable(board)))


def test_a_search_that_runs_out_of_room_claims_no_maximum():
    board = solver.deal("wisp", 1368)
    line, proved = furthest_line(board, 100)
    assert not proved
    assert distance(replay(board, line).end) < distance(board)


@pytest.mark.parametrize("game", ["wisp", "tarantula"])
def test_the_json_is_the_same_for_any_jobs(game):
    one, three = (run_json(f"analyze {game} --seed 1 --jobs {jobs}")[0] | {"seconds": 0} for jobs in (1, 3))
    assert one == three
    assert (one["verdict"], len(one["options"])) == ("winnable", len(legal_moves(solver.deal(game, 1))))
    assert one["difficulty"] in list(solver.Grade)


def test_the_text_names_the_mistake(tmp_path):
    (tmp_path / "board").write_text(boards("positions")[0][1]["board"])
    text = run(f"analyze --board {tmp_path}/board --moves -", stdin="2>5\nremove 1").stdout
    assert "lost by the removal after move 1: remove the run K♠ to A♠ from column 1" in text
    assert "would have kept it alive" in text
    assert "7 of 8 runs finished, with 0 cards still face down and 10 in the stock.\nNo line gets further." in text
