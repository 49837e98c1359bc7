"""Solve boards."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import starmap

from solver.api.batches import solve_batches
from solver.api.boards import require_seen
from solver.api.dealing_ban import with_ban_checked
from solver.api.export import Format, compiled_speller, layout_for, write
from solver.api.refereed import solve_with
from solver.engine.player import Player
from solver.engine.settings import DEFAULT_SHORTEN, DEFAULTS, Settings
from solver.formats.output import open_output
from solver.game.board import Board
from solver.game.numbers import whole_number
from solver.results.solution import Solution
from solver.runtime.startup import interruptibly
from solver.runtime.workers import stopping, threads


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
    with closing(solve_batches(boards, settings, jobs, list, shorten)) as batches:
        for batch in batches:
            yield from batch


def export_many(
    boards: Iterable[Board],
    settings: Settings,
    path: str | None,
    form: Format,
    steps: bool,
    *,
    jobs: int | None,
    shorten: int,
    watch: Callable[[Solution], Solution],
) -> None:
    """Export what `solve_many` yields, passing each through `watch`. The threads that solve also make the text."""
    with open_output(path) as stream:
        if not (layout := layout_for(stream, form, steps)):
            with closing(solve_many(boards, settings, jobs=jobs, shorten=shorten)) as solutions:
                return write(map(watch, solutions), stream, form, steps)
        speller = compiled_speller()

        def watched(solutions: list[Solution], text: bytes) -> bytes:
            for solution in solutions:
                watch(solution)
            return text

        batches = solve_batches(boards, settings, jobs, lambda batch: (batch, layout.text(batch, speller)), shorten)
        with closing(batches):
            return layout.write(starmap(watched, batches), stream)
