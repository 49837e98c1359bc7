import random
from dataclasses import replace

import pytest

import solver
from tests.support.commands import run, run_json
from tests.support.oracle import exhaust, small_boards

TOO_FEW = "game: wisp\n1: KS QS JS\n2:\n3:\n4:\n5:\n6:\n7:\nstock: TS 9S 8S 7S 6S 5S 4S 3S 2S AS"


@pytest.mark.slow
def test_the_ban_is_blamed_exactly_when_lifting_it_wins():
    blamed = []
    for board in small_boards(random.Random(3), 150):
        if not exhaust(board)[0]:
            solution = solver.solve(board)
            blamed.append(solution.winnable_with_deal_on_empty)
            assert blamed[-1] == exhaust(replace(board, rules=replace(board.rules, deal_on_empty=True)))[0]
            assert solution.positions == next(solver.solve_many([board])).positions
    assert set(blamed) == {True, False}


def test_solve_and_analyze_say_so():
    for command in ("solve --board -", "analyze --board -"):
        assert "only because the rules forbid dealing" in run(command, stdin=TOO_FEW).stdout
        assert run_json(command, stdin=TOO_FEW)[0]["winnable_with_deal_on_empty"]
