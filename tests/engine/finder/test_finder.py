import random

import numpy as np
import pytest

from solver.engine.core.packing import pack_board, pack_rules, unpack_line
from solver.engine.finder.attempts import Attempts, Workspace
from solver.engine.finder.styles import sized_style, weights_for
from solver.game.referee import is_won, replay
from tests.support.games import small_board, small_rules


@pytest.mark.slow
def test_every_line_is_legal_under_any_rules_when_piles_move_as_one():
    rng, wins = random.Random(8), 0
    for shake in range(600):
        rules = small_rules(rng)
        attempts = Attempts(sized_style(rules, weights_for(rules, "win"), shake, 1000))
        workspace = Workspace(pack_rules(rules), attempts.size, np.zeros(1, bool))
        for board in (small_board(rng, rules) for _ in range(5)):
            _, line = workspace.try_one(attempts, 10**6, pack_board(board))
            if line is not None:
                assert is_won(replay(board, unpack_line(line)).end), board
                wins += 1
    assert wins > 1000
