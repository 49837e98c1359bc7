import random

import pytest

from solver import Deal, IllegalMove, Remove, Shift, legal_moves, parse_board, play, replay
from solver.game.referee import Finished, Table, Turned
from tests.support.known import boards
from tests.support.oracle import exhaust, perft, small_boards, tiny_board

SPADES = "KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S"


def test_legal_moves_and_perft_match_the_fixtures():
    for board, record in boards("legal-moves"):
        assert sorted(map(str, legal_moves(board))) == sorted(record["moves"])
        assert [perft(board, depth + 1) for depth in range(len(record["perft"]))] == record["perft"]


@pytest.mark.slow
def test_reachable_counts_match_the_fixtures():
    lost = [(board, record) for board, record in boards("positions") if "reachable" in record]
    assert lost
    for board, record in lost:
        assert exhaust(board) == (False, record["reachable"])


def test_play_accepts_exactly_the_legal_moves():
    rng = random.Random(1)
    places = range(-1, 5)
    candidates = [Deal(), *map(Remove, places), *(Shift(a, b, n) for a in places for b in places for n in range(7))]
    for _ in range(60):
        board = tiny_board(rng)
        for _ in range(12):
            legal = legal_moves(board)
            table = Table(board)
            for move in set(candidates) - set(legal):
                with pytest.raises(IllegalMove):
                    table.play(move)
            assert table.board == board
            if legal:
                board = rng.choice([play(board, move) for move in legal])


def test_a_step_reports_the_finished_run_and_then_the_turned_card():
    hearts = "QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H AH"
    board = parse_board(f"1: <KH> {SPADES}\n2: AS\n3: {hearts}\n4:\n5:\n6:\n7:\nstock:", "wisp")
    (step,), end = replay(board, [Shift(1, 0, 1)])
    assert step.effects == (Finished(0, board.columns[0][1:] + board.columns[1]), Turned(0, board.columns[0][0]))
    assert len(end.removed) == 3


def test_an_illegal_line_names_the_move_and_the_reason():
    board, _ = boards("deals")[0]
    with pytest.raises(IllegalMove, match=r"move 2 \(1>4x1\): K♥ does not go on K♠"):
        replay(board, [Shift(2, 1, 1), Shift(0, 3, 1)])


def test_tiny_games_bring_both_verdicts():
    assert 12 <= sum(exhaust(board)[0] for board in small_boards(random.Random(2), 60)) <= 48
