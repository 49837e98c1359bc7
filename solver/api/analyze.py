"""Which moves keep the win, which move lost it, and how far a lost game can get."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Lock
from typing import TYPE_CHECKING

from solver.api.boards import require_seen
from solver.api.dealing_ban import with_ban_checked
from solver.api.difficulty import difficulty
from solver.api.knowledge import Knowledge, neighbours, positions_along
from solver.api.refereed import refereed_win, solve_with
from solver.engine.player import Player
from solver.engine.settings import DEFAULTS, Settings
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import Table, replay
from solver.results.analysis import Analysis, Furthest, Mistake, Option
from solver.results.solution import Solution
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import ordered_map, stopping, threads

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher

FURTHEST_ROOM = 700_000  # positions, at about 200 bytes each


def analyze(
    board: Board,
    moves: Iterable[Move] = (),
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Analysis:
    """Analyze the position after `moves`. Each search gets the full limits; `progress` hears the positions so far."""
    line = tuple(moves)
    played = replay(require_seen(board), line).steps
    history = list(positions_along(board, line))
    searcher = Player(board.rules, settings).start_searcher()
    analyst = _Analyst(searcher, threads(searcher, jobs), progress)

    def run() -> Analysis:
        solution, options = analyst.position(history[-1])
        analysis = Analysis(board, played, solution, options)
        if solution.verdict is Verdict.WINNABLE:
            return replace(analysis, solution=replace(solution, difficulty=difficulty(solution.board)))
        if solution.verdict is Verdict.UNWINNABLE:
            mistake = analyst.mistake(history) if played else None
            return replace(analysis, mistake=mistake, furthest=_furthest(solution.board))
        return analysis

    with stopping(searcher):
        analysis = interruptibly(run)
    return replace(analysis, solution=with_ban_checked(analysis.solution, settings))


def _furthest(board: Board) -> Furthest:
    from solver.engine.grading.furthest import furthest_line

    line, proved = furthest_line(board, FURTHEST_ROOM)
    return Furthest(*replay(board, line), proved)


@dataclass
class _Analyst:
    """Learns from searches in a fixed order, so that its answers do not depend on `jobs`."""

    searcher: "Searcher"
    jobs: int
    progress: Callable[[int], None] | None
    knowledge: Knowledge = field(default_factory=Knowledge)
    searched: dict[Board, Solution] = field(default_factory=dict)
    effort: dict[Board, int] = field(default_factory=dict)
    reporting: Lock = field(default_factory=Lock)

    def position(self, board: Board) -> tuple[Solution, tuple[Option, ...]]:
        self._search([board], alone=True)
        solution, options = self.searched[board], self._options(board)
        if solution.verdict is Verdict.UNKNOWN:  # The searches of its moves may have got further.
            if wins := [option for option in options if option.verdict is Verdict.WINNABLE]:
                solution = replace(solution, verdict=Verdict.WINNABLE, steps=(wins[0].step, *wins[0].line), limit=None)
            elif options and all(option.verdict is Verdict.UNWINNABLE for option in options):
                solution = replace(solution, verdict=Verdict.UNWINNABLE, limit=None)
            self.knowledge.learn(solution)
        return solution, options

    def mistake(self, history: list[Board]) -> Mistake:
        """Bisect a game whose last position is lost: no position after a lost one can be won."""
        last = len(history) - 1
        lost = bisect_left(history, True, hi=last, key=lambda board: self._verdict(board) is Verdict.UNWINNABLE)
        if lost and self._verdict(history[lost - 1]) is Verdict.WINNABLE:
            alive = lost - 1
        else:
            alive = bisect_left(history, True, hi=lost, key=lambda b: self._verdict(b) is not Verdict.WINNABLE) - 1
        if alive < 0:
            return Mistake(lost)
        better = [option for option in self._options(history[alive]) if option.verdict is Verdict.WINNABLE]
        return Mistake(lost, alive, tuple(better))

    def _options(self, board: Board) -> tuple[Option, ...]:
        children = neighbours(board)
        chosen: dict[Board, set[Board]] = {}
        for child in children.values():
            if self.knowledge.recall(child)[0] is Verdict.UNKNOWN:
                # Positions that are one move from each other share a verdict, so one search serves both.
                near = set(neighbours(child).values())
                if not any(other in near and child in chosen[other] for other in chosen):
                    chosen[child] = near
        self._search(chosen)
        options = []
        for move, child in children.items():
            verdict, line = self.knowledge.recall(child)
            steps = refereed_win(child, line) if verdict is Verdict.WINNABLE else ()
            options.append(Option(Table(board).play(move), verdict, steps))
        return tuple(options)

    def _verdict(self, board: Board) -> Verdict:
        if self.knowledge.recall(board)[0] is Verdict.UNKNOWN:
            self._search([board])
        return self.knowledge.recall(board)[0]

    def _search(self, boards: Iterable[Board], alone: bool = False) -> None:
        new = [board for board in boards if board not in self.searched]
        jobs_each = self.jobs if len(new) == 1 else 1

        def search(board: Board) -> Solution:
            solution = solve_with(self.searcher, board, 0, jobs_each, partial(self._report, board), alone)
            self._report(board, solution.positions)
            return solution

        # Stopping the searcher is left to `analyze`, because later searches need it.
        for solution in ordered_map(search, new, self.jobs, stop=lambda: None):
            self.searched[solution.board] = solution
            self.knowledge.learn(solution)

    def _report(self, board: Board, positions: int) -> None:
        if self.progress:
            with self.reporting:
                self.effort[board] = positions
                self.progress(sum(self.effort.values()))
