"""Every cut is checked against the unpruned search on small games, and against winning lines on full-size ones."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from solver.engine.core.shuffle import deal_boards
from solver.engine.searcher import Searcher
from solver.engine.settings import Settings
from solver.game.moves import Deal
from solver.game.referee import is_won, legal_moves, play, replay
from solver.game.rules import PRESETS, Removal
from solver.results.verdict import Verdict
from tests.support.backwards import play_backwards
from tests.support.games import small_board, small_rules
from tests.support.known import hard_wins
from tests.support.probes import dead_ends


def searchers(rules):
    return (Searcher(rules, Settings(budget=30_000, engine="dfs", pruning=pruning)) for pruning in (True, False))


def wander(rng, board, moves):
    for _ in range(moves):
        board = play(board, rng.choice(legal)) if (legal := legal_moves(board)) else board
    return board


@pytest.mark.slow
@pytest.mark.parametrize("stock", [0, 1, 2, 3, None], ids=lambda stock: f"stock {stock}")
def test_pruning_changes_no_verdict(stock):
    rng, tally = random.Random(stock or 7), Counter()
    for _ in range(90):
        rules = small_rules(rng, stock)
        pruned, plain = searchers(rules)
        for _ in range(20):
            board = wander(rng, small_board(rng, rules), rng.randrange(6))
            ours, truth = pruned.solve(board), plain.solve(board)
            if Verdict.UNKNOWN not in (ours.verdict, truth.verdict):
                assert ours.verdict == truth.verdict, board
                tally[truth.verdict] += 1
                tally["cut"] += truth.verdict is Verdict.UNWINNABLE and ours.positions < truth.positions
            if truth.verdict is Verdict.WINNABLE and len(truth.moves) < 300:
                assert dead_ends(board, truth.moves) == 0, board
    assert min(tally[Verdict.WINNABLE], tally[Verdict.UNWINNABLE], tally["cut"]) > 100


@pytest.mark.slow
def test_the_bound_passes_every_position_that_was_reached_backwards_from_a_win():
    rng, tally = random.Random(2), Counter()
    for _ in range(750):
        board, line = play_backwards(rng, small_rules(rng), 150)
        assert dead_ends(board, line) == 0, board
        tally.update(positions=len(line), rows=bool(board.stock), face_down=any(board.hidden))
    assert tally["positions"] > 10_000
    assert min(tally.values()) > 150


def assert_never_cut(board, moves, prover):
    """The bound passes every position of the line, and all the cuts together leave a win from before the last row."""
    assert dead_ends(board, moves) == 0
    last_row = len(moves) - 1 - moves[::-1].index(Deal())
    assert prover.solve(replay(board, moves[:last_row])[1]).verdict is not Verdict.UNWINNABLE


FULL_SIZE = [
    (PRESETS["wisp"], 2500),
    (replace(PRESETS["wisp"], removal=Removal.OPTIONAL, deal_on_empty=True), 600),
    (PRESETS["spiderette"], 500),
    *((PRESETS[game], 250) for game in ("tarantula", "spider", "spider-2", "tarantula-colour")),
]


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "count"), FULL_SIZE, ids=[rules.name for rules, _ in FULL_SIZE])
def test_no_cut_touches_a_winning_line(rules, count):
    finder = Searcher(rules, Settings(budget=50_000, pruning=False))
    prover = Searcher(rules, Settings(budget=300, engine="dfs"))
    boards = deal_boards(rules, 1, 2 * count)
    while count:
        board = next(boards)
        if moves := finder.solve(board).moves:
            assert_never_cut(board, moves, prover)
            count -= 1


@pytest.mark.slow
def test_no_cut_touches_the_line_of_a_hard_deal():
    prover = Searcher(PRESETS["wisp"], Settings(budget=20_000, engine="dfs"))
    for board, moves in hard_wins():
        assert is_won(replay(board, moves)[1])
        assert_never_cut(board, moves, prover)


@pytest.mark.parametrize("stock", [0, 3])
def test_the_bound_rejects_a_late_position_of_a_lost_deal(stock):
    rng, lost = random.Random(1), next(deal_boards(PRESETS["wisp"], 1368, 1))
    while len(lost.stock) > stock:
        lost = wander(rng, lost, 1)
    assert dead_ends(lost) == 1
