"""Solve boards. The referee replays every line before anyone sees it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from time import perf_counter
from typing import TYPE_CHECKING

from solver.api.boards import require_seen
from solver.api.startup import interruptibly
from solver.batch.player import Engine
from solver.batch.workers import Item, Result, ordered_map, usable_cores
from solver.engine.settings import DEFAULT_SHORTEN, Settings
from solver.game.board import Board
from solver.game.errors import BadInput, IllegalMove, SolverError
from solver.game.moves import Move
from solver.game.referee import Step, is_won, replay
from solver.game.rules import Rules
from solver.game.solution import Solution
from solver.game.verdict import Verdict

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher

DEFAULTS = Settings()
_WAITING = 1024  # results that may pile up behind a hard deal before the other threads rest


def solve(
    board: Board,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    shorten: int = DEFAULT_SHORTEN,
    progress: Callable[[int], None] | None = None,
) -> Solution:
    """Decide one board, and spend up to `shorten` positions on shortening a winning line.

    A hard search uses `jobs` threads (default: every core), and tells `progress` how many positions it has seen.
    """
    searcher = start_searcher(require_seen(board).rules, settings)
    with stopping(searcher):
        return interruptibly(partial(solve_with, searcher, board, shorten, threads(searcher, jobs), progress))


def solve_many(
    boards: Iterable[Board], settings: Settings = DEFAULTS, *, jobs: int | None = None, shorten: int = 0
) -> Generator[Solution, None, None]:
    """Decide boards on `jobs` threads, and yield their solutions in order. Memory does not grow with their number."""
    for rules, same_game in groupby(map(require_seen, boards), key=lambda board: board.rules):
        searcher = start_searcher(rules, settings)
        yield from spread(searcher, partial(solve_with, searcher, shorten=shorten), same_game, jobs)


def start_searcher(rules: Rules, settings: Settings) -> "Searcher":
    def start() -> "Searcher":
        from solver.engine.searcher import Searcher

        return Searcher(rules, settings)

    return interruptibly(start)


@contextmanager
def stopping(searcher: Engine) -> Iterator[None]:
    """Leave no search running behind an error or a Ctrl-C."""
    try:
        yield
    finally:
        searcher.stop()


def threads(searcher: Engine, jobs: int | None) -> int:
    if jobs is not None and jobs < 1:
        raise BadInput(f"jobs must be at least 1, not {jobs}")
    return min(jobs or usable_cores(), searcher.max_jobs)


def spread(
    searcher: Engine, work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None
) -> Generator[Result, None, None]:
    """Work through items on threads, in order. The searcher is stopped at the end."""
    count = threads(searcher, jobs)
    return ordered_map(work, items, count, searcher.stop, ahead=max(16, _WAITING // count))


def solve_with(
    searcher: "Searcher", board: Board, shorten: int = 0, jobs: int = 1, progress: Callable[[int], None] | None = None
) -> Solution:
    started = perf_counter()
    outcome = searcher.solve(board, jobs, progress)
    if outcome.verdict is not Verdict.WINNABLE:
        return Solution(board, outcome.verdict, (), outcome.positions, perf_counter() - started, outcome.limit)
    moves = searcher.tidy(board, outcome.moves)
    seconds = perf_counter() - started
    solution = Solution(board, outcome.verdict, refereed_win(board, moves), outcome.positions, seconds)
    return shortened(searcher, solution, shorten)


def shortened(searcher: "Searcher", won: Solution, positions: int) -> Solution:
    if not positions:
        return won
    started = perf_counter()
    moves = searcher.shorten(won.board, won.moves, positions)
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
