"""Solutions from an engine. The referee replays every line before anyone sees it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING

from solver.game.board import Board
from solver.game.errors import IllegalMove, SolverError
from solver.game.moves import Move
from solver.game.referee import Step, is_won, replay
from solver.results.solution import Solution
from solver.results.verdict import Verdict

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher


def solve_with(
    searcher: "Searcher",
    board: Board,
    shorten: int = 0,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
    alone: bool = False,
) -> Solution:
    started = perf_counter()
    outcome = searcher.solve(board, jobs, progress, alone)
    if outcome.verdict is not Verdict.WINNABLE:
        return Solution(board, outcome.verdict, (), outcome.positions, perf_counter() - started, outcome.limit)
    moves = searcher.tidy(board, outcome.moves, perf_counter() - started)
    seconds = perf_counter() - started
    solution = Solution(board, outcome.verdict, refereed_win(board, moves), outcome.positions, seconds)
    return shortened(searcher, solution, shorten)


def shortened(searcher: "Searcher", won: Solution, positions: int) -> Solution:
    if not positions:
        return won
    started = perf_counter()
    moves = searcher.shorten(won.board, won.moves, positions, won.seconds)
    return replace(won, steps=refereed_win(won.board, moves), seconds=won.seconds + perf_counter() - started)


def refereed_win(board: Board, moves: Iterable[Move]) -> tuple[Step, ...]:
    """The steps of a line that the engine says wins."""
    try:
        steps, end = replay(board, moves)
        if not is_won(end):
            raise IllegalMove("it does not win")
    except IllegalMove as error:
        raise SolverError(f"the referee rejected the solver's line, which is a bug in spidersolve: {error}") from None
    return steps
