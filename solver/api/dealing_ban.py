"""Tell when a game is lost only because no row may be dealt while a column is empty. Players take that for a bug."""

from dataclasses import replace
from functools import partial

from solver.api.refereed import refereed_win
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.results.solution import Solution
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import stopping

BUDGET = 200_000  # positions


def with_ban_checked(solution: Solution, settings: Settings) -> Solution:
    """The solution, marked if it is a loss that a short search wins once the ban is lifted."""
    board = solution.board
    if solution.verdict is not Verdict.UNWINNABLE or board.rules.deal_on_empty or not board.stock:
        return solution
    time_left = None if settings.time_limit is None else settings.time_limit - solution.seconds
    if time_left is not None and time_left <= 0:
        return solution
    freed = replace(board, rules=replace(board.rules, deal_on_empty=True))
    modest = Settings(min(BUDGET, settings.budget or BUDGET), time_left, settings.memory)
    searcher = Player(freed.rules, modest).start_searcher()
    with stopping(searcher):
        outcome = interruptibly(partial(searcher.solve, freed))
    if outcome.verdict is not Verdict.WINNABLE:
        return solution
    refereed_win(freed, outcome.moves)
    return replace(solution, winnable_with_deal_on_empty=True)
