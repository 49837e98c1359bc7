"""Pick out deals with a wanted verdict or difficulty."""

import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from typing import TYPE_CHECKING

from solver.api.batches import batch_size, start_batches
from solver.api.boards import Game, deal, deals, require_seen, rules
from solver.api.difficulty import difficulty as grade_of
from solver.api.refereed import shortened, solve_batch
from solver.engine.settings import DEFAULTS, Settings
from solver.formats.numbers import parse_seed
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.game.rules import Rules, last_seed
from solver.results.solution import Grade, Solution, graded
from solver.results.verdict import SEARCH_VERDICTS, Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import spread

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher

PACK_BUDGET = 200_000  # positions: any winnable deal will do, and the next seed is cheaper than a stubborn one


@dataclass(frozen=True)
class Scan:
    """How far a `find` has got. `next_seed` is where to carry on, or None for given boards and at the end."""

    found: int = 0
    scanned: int = 0
    unknown: int = 0
    next_seed: int | None = None


Judged = tuple[Verdict, Solution | None]  # one deal's verdict, and its solution if it is wanted


def find(
    source: Game | Iterable[Board],
    count: int,
    settings: Settings = DEFAULTS,
    *,
    seed: int | str = 1,
    difficulty: Grade | str | None = None,
    unwinnable: bool = False,
    scan: int | None = None,
    shorten: int = 0,
    jobs: int | None = None,
    progress: Callable[[Scan], None] | None = None,
) -> Generator[Solution, None, None]:
    """Yield the first `count` winnable deals, graded; or those of one `difficulty`; or the `unwinnable` ones.

    `source` is a game, whose seeds are tried from `seed` on, or any boards. At most `scan` deals are looked at
    (default: a million, or 100 times `count` if that is more), and unknown ones are skipped.
    """
    if difficulty is not None and difficulty not in list(Grade):
        raise BadInput(f"unknown difficulty {difficulty!r}; the grades are {', '.join(Grade)}")
    if difficulty and unwinnable:
        raise BadInput("a lost deal has no grade, so ask for `difficulty` or `unwinnable`, one or the other")
    count, shorten = whole_number(count, "count", least=1), whole_number(shorten, "shorten", least=0)
    most = max(10**6, 100 * count) if scan is None else whole_number(scan, "scan", least=1)
    if settings.budget is None and not unwinnable:
        settings = replace(settings, budget=PACK_BUDGET)
    sieve = _Sieve(settings, jobs, unwinnable, difficulty, shorten)
    if isinstance(source, str | Rules):
        first = parse_seed(seed)
        seeds = range(first, min(first + most, last_seed(first) + 1))
        state, judged = Scan(next_seed=first), sieve.seeds(rules(source), seeds)
    else:
        state, judged = Scan(), sieve.boards(map(require_seen, islice(source, min(most, sys.maxsize))))
    with closing(judged):
        for verdict, solution in judged:
            state = _after(state, verdict, solution is not None)
            if progress:
                progress(state)
            if solution:
                yield solution
            if state.found == count:
                return


def _after(scan: Scan, verdict: Verdict, found: bool) -> Scan:
    seed = scan.next_seed
    following = None if seed is None or seed == last_seed(seed) else seed + 1
    return Scan(scan.found + found, scan.scanned + 1, scan.unknown + (verdict is Verdict.UNKNOWN), following)


@dataclass(frozen=True)
class _Sieve:
    settings: Settings
    jobs: int | None
    unwinnable: bool
    grade: str | None
    shorten: int

    def boards(self, boards: Iterable[Board]) -> Generator[Judged, None, None]:
        if not self.unwinnable:
            interruptibly(lambda: grade_of(deal("wisp", 1)))  # compile before the workers start
        for game, same_game in groupby(boards, key=lambda board: board.rules):
            searcher = start_batches(game, self.settings)
            yield from spread(searcher, partial(self._judge, searcher), same_game, self.jobs)

    def seeds(self, game: Rules, seeds: range) -> Generator[Judged, None, None]:
        if not self.unwinnable:
            yield from self.boards(deals(game, seeds.start, seeds.stop - seeds.start))
            return
        # Lost deals are rare, so the others never leave compiled code.
        searcher = start_batches(game, self.settings)
        size = batch_size(game)
        chunks = (range(first, min(first + size, seeds.stop)) for first in seeds[::size])
        with closing(spread(searcher, partial(self._sweep, searcher, game), chunks, self.jobs, size)) as sweeps:
            for sweep in sweeps:
                yield from sweep

    def _judge(self, searcher: "Searcher", board: Board) -> Judged:
        (solution,) = solve_batch(searcher, [board])
        if solution.verdict is not (Verdict.UNWINNABLE if self.unwinnable else Verdict.WINNABLE):
            return solution.verdict, None
        if self.unwinnable:
            return solution.verdict, solution
        difficulty = grade_of(board)
        if self.grade not in (None, difficulty.grade):
            return solution.verdict, None
        return solution.verdict, graded(shortened(searcher, solution, self.shorten), difficulty)

    def _sweep(self, searcher: "Searcher", game: Rules, seeds: range) -> list[Judged]:
        verdicts = [SEARCH_VERDICTS[code] for code in searcher.solve_seeds(seeds.start, len(seeds)).verdicts.tolist()]
        return [
            self._judge(searcher, deal(game, seed)) if verdict is Verdict.UNWINNABLE else (verdict, None)
            for seed, verdict in zip(seeds, verdicts, strict=True)
        ]
