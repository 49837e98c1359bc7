"""Solve boards."""

from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import groupby

from solver.api.boards import require_seen
from solver.api.dealing_ban import with_ban_checked
from solver.api.refereed import solve_with
from solver.engine.player import Player
from solver.engine.settings import DEFAULT_SHORTEN, DEFAULTS, Settings
from solver.game.board import Board
from solver.game.numbers import whole_number
from solver.results.solution import Solution
from solver.runtime.startup import interruptibly
from solver.runtime.workers import spread, stopping, threads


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
    shorten = whole_number(shorten, "shorten", least=0)
    searcher = Player(require_seen(board).rules, settings).start_searcher()
    with stopping(searcher):
        solution = interruptibly(
            partial(solve_with, searcher, board, shorten, threads(searcher, jobs), progress, alone=True)
        )
    return with_ban_checked(solution, settings)


def solve_many(
    boards: Iterable[Board], settings: Settings = DEFAULTS, *, jobs: int | None = None, shorten: int = 0
) -> Generator[Solution, None, None]:
    """Decide boards on `jobs` threads, and yield their solutions in order. Memory does not grow with their number."""
    shorten = whole_number(shorten, "shorten", least=0)
    for rules, same_game in groupby(map(require_seen, boards), key=lambda board: board.rules):
        searcher = Player(rules, settings).start_searcher()
        yield from spread(searcher, partial(solve_with, searcher, shorten=shorten), same_game, jobs)
