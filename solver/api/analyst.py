"""Verdicts on related positions, each searched only when the earlier searches do not settle it."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Lock
from typing import Literal

from solver.api.knowledge import Knowledge, neighbours
from solver.api.refereed import refereed_win, solve_with
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.referee import Table
from solver.results.analysis import Option
from solver.results.solution import Solution
from solver.results.verdict import Verdict
from solver.runtime.workers import spread, threads

Engine = Literal["auto", "dfs"]


@dataclass
class Analyst:
    """Learns from searches in a fixed order, so that its answers do not depend on `jobs`.

    `spent` counts the positions of its finished searches. `progress` hears of the running ones too.
    """

    settings: Settings
    jobs: int | None = None
    progress: Callable[[int], None] | None = None
    knowledge: Knowledge = field(default_factory=Knowledge)
    spent: int = 0
    _searched: dict[tuple[Board, Engine], Solution] = field(default_factory=dict)
    _running: dict[Board, int] = field(default_factory=dict)
    _reporting: Lock = field(default_factory=Lock)

    def position(self, board: Board) -> tuple[Solution, tuple[Option, ...]]:
        """A position in its own right, and each move from it."""
        self._search([board], self.settings.budget_for(board.rules, alone=True), self.settings.engine)
        solution = self._searched[board, self.settings.engine]
        options = self.options(board, self.settings.budget_for(board.rules))
        if solution.verdict is Verdict.UNKNOWN:  # The searches of its moves may have got further.
            if wins := [option for option in options if option.verdict is Verdict.WINNABLE]:
                solution = replace(solution, verdict=Verdict.WINNABLE, steps=(wins[0].step, *wins[0].line), limit=None)
            elif options and all(option.verdict is Verdict.UNWINNABLE for option in options):
                solution = replace(solution, verdict=Verdict.UNWINNABLE, limit=None)
            self.knowledge.learn(solution)
        return solution, options

    def options(self, board: Board, budget: int) -> tuple[Option, ...]:
        children = neighbours(board)
        chosen: dict[Board, set[Board]] = {}
        for child in children.values():
            if self.knowledge.recall(child)[0] is Verdict.UNKNOWN:
                # Positions that are one move from each other share a verdict, so one search serves both.
                near = set(neighbours(child).values())
                if not any(other in near and child in chosen[other] for other in chosen):
                    chosen[child] = near
        self._search(chosen, budget, self.settings.engine)
        options = []
        for move, child in children.items():
            verdict, line = self.knowledge.recall(child)
            steps = refereed_win(child, line) if verdict is Verdict.WINNABLE else ()
            options.append(Option(Table(board).play(move), verdict, steps))
        return tuple(options)

    def verdict(self, board: Board, budget: int, engine: Engine | None = None) -> Verdict:
        if self.knowledge.recall(board)[0] is Verdict.UNKNOWN:
            self._search([board], budget, engine or self.settings.engine)
        return self.knowledge.recall(board)[0]

    def _search(self, boards: Iterable[Board], budget: int, engine: Engine) -> None:
        new = [board for board in boards if self._could_get_further(board, budget, engine)]
        if not new:
            return
        searcher = Player(new[0].rules, replace(self.settings, budget=budget, engine=engine)).start_searcher()
        jobs_each = threads(searcher, self.jobs) if len(new) == 1 else 1

        def search(board: Board) -> Solution:
            return solve_with(searcher, board, 0, jobs_each, partial(self._report, board))

        with closing(spread(searcher, search, new, self.jobs)) as solutions:
            for solution in solutions:
                self._searched[solution.board, engine] = solution
                self.knowledge.learn(solution)
                self._report(solution.board, solution.positions, finished=True)

    def _could_get_further(self, board: Board, budget: int, engine: Engine) -> bool:
        earlier = self._searched.get((board, engine))
        return budget > 0 if earlier is None else earlier.limit == "budget" and earlier.positions < budget

    def _report(self, board: Board, positions: int, finished: bool = False) -> None:
        with self._reporting:
            self._running[board] = positions
            if finished:
                self.spent += self._running.pop(board)
            if self.progress:
                self.progress(self.spent + sum(self._running.values()))
