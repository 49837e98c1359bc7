"""Boards in batches, which stay in compiled code from the shuffle to the referee."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import TYPE_CHECKING, TypeVar

from solver.api.boards import Deals, require_seen
from solver.api.refereed import refereed_wins, solve_batch
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.rules import Rules
from solver.results.solution import Solution
from solver.runtime.startup import interruptibly
from solver.runtime.workers import batch_sizes, spread

if TYPE_CHECKING:
    from solver.engine.searcher import Batch, Searcher

Result = TypeVar("Result")


def solve_batches(
    boards: Iterable[Board],
    settings: Settings,
    jobs: int | None,
    finish: Callable[[list[Solution]], Result],
    shorten: int = 0,
) -> Generator[Result, None, None]:
    """What `finish` makes of each batch's solutions, in order. It runs on the thread that solved them."""

    def work(searcher: "Searcher", batch: "Batch") -> Result:
        return finish(solve_batch(searcher, batch, shorten))

    games: Iterable[tuple[Rules, Iterator[Board]]]
    if isinstance(boards, Deals):
        games = [(boards.rules, boards)]
    else:
        games = groupby(map(require_seen, boards), key=lambda board: board.rules)
    for rules, same_game in games:
        searcher = start_batches(rules, settings)
        size = 1 if shorten or settings.engine != "auto" else batch_size(rules)
        yield from spread(searcher, partial(work, searcher), _batches(same_game, size), jobs, size)


def start_batches(rules: Rules, settings: Settings) -> "Searcher":
    """A searcher, with the referee compiled before any worker waits for it."""
    searcher = Player(rules, settings).start_searcher()
    interruptibly(partial(refereed_wins, rules, []))
    return searcher


def batch_size(rules: Rules) -> int:
    """Deals that take some milliseconds in all. Games without suits are that much quicker."""
    return 16 if rules.suits_matter else 128


def _batches(boards: Iterator[Board], most: int) -> Iterator["Batch"]:
    for size in batch_sizes(most):
        if not (batch := boards.take(size) if isinstance(boards, Deals) else list(islice(boards, size))):
            return
        yield batch
