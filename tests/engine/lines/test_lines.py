import random
from itertools import islice

import numpy as np
import pytest

from solver.engine.core.memory import Share
from solver.engine.core.shuffle import deal_boards, deal_positions
from solver.engine.finder.styles import weights_for
from solver.engine.lines.shorten import beam_style, rounds, run_beam
from solver.engine.resources import Resources
from solver.engine.searcher import Searcher
from solver.engine.settings import MIN_MEMORY, Settings
from solver.game.moves import Remove, Shift
from solver.game.referee import is_won, legal_moves, play, replay
from solver.game.rules import PRESETS
from tests.support.oracle import tiny_board


def positions(board, moves):
    visited = [board]
    for move in moves:
        visited.append(play(visited[-1], move))
    return visited


def length(moves):
    return sum(not isinstance(move, Remove) for move in moves)


def test_tidying_takes_out_moves_that_are_taken_back():
    board, searcher = next(deal_boards(PRESETS["wisp"], 1, 1)), Searcher(PRESETS["wisp"], Settings())
    line = searcher.tidy(board, searcher.solve(board).moves)
    padded = []
    for position, move in zip(positions(board, line), line, strict=False):
        for there in legal_moves(position):
            if isinstance(there, Shift):
                back, after = Shift(there.target, there.source, there.count), play(position, there)
                padded += [there, back] if back in legal_moves(after) and play(after, back) == position else []
        padded.append(move)
    assert len(padded) > len(line) + 50
    tidied = searcher.tidy(board, tuple(padded))
    assert is_won(replay(board, tidied)[1])
    assert len(tidied) <= len(line)


@pytest.mark.slow
def test_depth_first_lines_come_out_short_and_without_loops():
    searcher, long_lines = Searcher(PRESETS["wisp"], Settings(engine="dfs", budget=30_000)), 0
    for board in deal_boards(PRESETS["wisp"], 1, 60):
        if raw := searcher.solve(board).moves:
            visited = positions(board, searcher.tidy(board, raw))
            assert is_won(visited[-1])
            assert len(set(visited)) == len(visited) < 300
            long_lines += len(raw) > 600
    assert long_lines


@pytest.mark.slow
@pytest.mark.parametrize("game", PRESETS)
def test_shortening_gives_a_shorter_win(game):
    searcher = Searcher(PRESETS[game], Settings(budget=50_000))
    board = next(board for board in deal_boards(PRESETS[game], 1, 20) if searcher.solve(board).moves)
    line = searcher.tidy(board, searcher.solve(board).moves)
    shorter = searcher.shorten(board, line, 1_000_000)
    assert is_won(replay(board, shorter)[1])
    assert length(shorter) < length(line)


@pytest.mark.slow
def test_tidying_and_shortening_keep_the_win_under_any_rules():
    rng, wins = random.Random(5), 0
    for _ in range(200):
        board = tiny_board(rng)
        searcher = Searcher(board.rules, Settings(engine="dfs", pruning=False))
        if line := searcher.solve(board).moves:
            wins += 1
            for better in (searcher.tidy(board, line), searcher.shorten(board, line, 1000)):
                assert is_won(replay(board, better)[1])
                assert length(better) <= length(line)
    assert wins > 50


@pytest.mark.slow
@pytest.mark.parametrize("game", ["wisp", "spider-2"])
def test_more_effort_never_gives_a_longer_line_and_threads_never_another(game):
    searcher = Searcher(PRESETS[game], Settings())
    for board in deal_boards(PRESETS[game], 2, 3):
        line = searcher.solve(board).moves
        lines = [searcher.shorten(board, line, int(400 * 1.9**power)) for power in range(10)]
        lengths = list(map(length, lines))
        assert lengths == sorted(lengths, reverse=True)
        assert lengths[-1] < lengths[0]
        assert searcher.shorten(board, line, int(400 * 1.9**9), jobs=3) == lines[-1]


def test_the_largest_beam_fits_in_the_least_memory():
    rules, (_, roots) = PRESETS["spider"], next(deal_positions(PRESETS["spider"], 1, 1))
    attempt = next(islice(rounds(10**12), 20, None))[0]
    for game in PRESETS:
        style = beam_style(rules, weights_for(PRESETS[game], "short"), attempt, undealt=0)
        with Resources(rules, Settings(memory=MIN_MEMORY)).ledger.account() as account:
            account.ledger._wait = lambda _: pytest.fail("the beam would wait for ever")
            assert not len(run_beam(rules, style, roots[0], 1, Share(account), np.ones(1, bool)))
