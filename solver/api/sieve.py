"""Judge deal after deal for `find`, on all threads and in order."""

from collections.abc import Callable, Container, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from solver.api.batches import batch_size, start_batches
from solver.api.blind import refereed_game
from solver.api.boards import deal
from solver.api.difficulty import difficulty, start_grading
from solver.api.refereed import solve_batch
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.rules import Rules
from solver.results.solution import Grade, Solution, graded
from solver.results.verdict import SEARCH_VERDICTS, Verdict
from solver.runtime.workers import spread

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher


class Judged(NamedTuple):
    """What became of one deal. It has a solution if it is of the kind that was asked for."""

    grade: Grade | None = None
    verdict: Verdict | None = None
    solution: Solution | None = None


@dataclass(frozen=True)
class Sieve:
    """With a `strength`, the blind player must win a deal. One whose grade is no longer `wanted` is not played."""

    settings: Settings
    strength: str | None
    shorten: int
    jobs: int | None
    wanted: Container[Grade | None]

    def winnable(self, boards: Iterable[Board]) -> Generator[Judged, None, None]:
        for rules, same_game in groupby(boards, key=lambda board: board.rules):
            start_grading()
            if self.strength:
                player = Player(rules, strength=self.strength).start_blind()
                yield from spread(player, partial(self._graded, partial(refereed_game, player)), same_game, self.jobs)
            else:
                searcher = start_batches(rules, self.settings)
                yield from spread(searcher, partial(self._graded, partial(self._solve, searcher)), same_game, self.jobs)

    def lost(self, boards: Iterable[Board]) -> Generator[Judged, None, None]:
        for rules, same_game in groupby(boards, key=lambda board: board.rules):
            searcher = start_batches(rules, self.settings)
            yield from spread(searcher, partial(_lost, searcher), same_game, self.jobs)

    def lost_seeds(self, rules: Rules, seeds: range) -> Generator[Judged, None, None]:
        """Lost deals are rare, so the others never leave compiled code."""
        searcher, size = start_batches(rules, self.settings), batch_size(rules)
        chunks = (range(first, min(first + size, seeds.stop)) for first in seeds[::size])
        with closing(spread(searcher, partial(_sweep, searcher), chunks, self.jobs, size)) as sweeps:
            for sweep in sweeps:
                yield from sweep

    def _graded(self, play: Callable[[Board], Solution], board: Board) -> Judged:
        # Where any grade will do, only the deals that are won need one.
        known = None if None in self.wanted else difficulty(board)
        if known and known.grade not in self.wanted:
            return Judged(known.grade)
        solution = play(board)
        if solution.verdict not in (Verdict.WINNABLE, Verdict.WON):
            return Judged(known.grade if known else None, solution.verdict)
        known = known or difficulty(board)
        return Judged(known.grade, solution.verdict, graded(solution, known))

    def _solve(self, searcher: "Searcher", board: Board) -> Solution:
        return solve_batch(searcher, [board], self.shorten)[0]


def _lost(searcher: "Searcher", board: Board) -> Judged:
    (solution,) = solve_batch(searcher, [board])
    return Judged(None, solution.verdict, solution if solution.verdict is Verdict.UNWINNABLE else None)


def _sweep(searcher: "Searcher", seeds: range) -> list[Judged]:
    verdicts = [SEARCH_VERDICTS[code] for code in searcher.solve_seeds(seeds.start, len(seeds)).verdicts.tolist()]
    return [
        _lost(searcher, deal(searcher.rules, seed)) if verdict is Verdict.UNWINNABLE else Judged(None, verdict)
        for seed, verdict in zip(seeds, verdicts, strict=True)
    ]
