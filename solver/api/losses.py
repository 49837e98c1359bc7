"""Prove claimed losses again, trusting none of the solver's cuts."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from solver.api.refereed import refereed_win
from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.rules import Rules
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import stopping, threads

if TYPE_CHECKING:
    from solver.engine.searcher import Searcher


class LossChecker(ExitStack):
    """Starts an engine only when the first loss comes, and stops it when the `with` block ends."""

    def __init__(self, settings: Settings, jobs: int | None) -> None:
        super().__init__()
        self._settings, self._jobs = replace(settings, pruning=False), jobs
        self._latest: tuple[Rules, Searcher] | None = None

    def verdict(self, board: Board) -> Verdict:
        if self._latest is None or self._latest[0] != board.rules:
            self.close()
            self._latest = board.rules, Player(board.rules, self._settings).start_searcher()
            self.enter_context(stopping(self._latest[1]))
        searcher = self._latest[1]
        outcome = interruptibly(partial(searcher.solve, board, threads(searcher, self._jobs)))
        if outcome.verdict is Verdict.WINNABLE:
            refereed_win(board, outcome.moves)
        return outcome.verdict
