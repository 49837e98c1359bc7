"""The engine's front door: verdicts and lines for boards and seeds, within the limits set."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from solver.engine.bench import Bench, Finding
from solver.engine.case import Case
from solver.engine.core.jit import Record
from solver.engine.core.packing import pack_board, pack_line, unpack_line
from solver.engine.core.shuffle import deal_positions
from solver.engine.lines.detours import straighten
from solver.engine.lines.shorten import shorten
from solver.engine.lines.tidy import tidy
from solver.engine.outcome import Outcome, Outcomes
from solver.engine.prover.proof import Proof
from solver.engine.settings import Settings
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.rules import Rules
from solver.results.verdict import LIMITS, SEARCH_VERDICTS, WON, Verdict


class Searcher:
    """Solves deals of one game. Threads share one searcher, and wait for each other when memory is short."""

    def __init__(self, rules: Rules, settings: Settings) -> None:
        self._bench = Bench(rules, settings)
        self.max_jobs = self._bench.max_jobs
        _compile()

    def stop(self) -> None:
        """Make running and later calls raise Stopped. Any thread may call this."""
        self._bench.halt[0] = True

    def solve(self, board: Board, jobs: int = 1, progress: Callable[[int], None] | None = None) -> Outcome:
        """The same outcome for any number of jobs. `progress` hears how many positions are done."""
        verdict, positions, line, limit = Case(self._bench, pack_board(board)).decide(jobs, progress)
        return Outcome(verdict, unpack_line(line), positions, limit)

    def solve_seeds(self, first: int, count: int, lines_for: Sequence[int] = ()) -> Outcomes:
        """What `solve` gives for each seed. Deals that the schedule's opening wins never leave compiled code."""
        result = Outcomes(np.full(count, WON, np.uint8), np.zeros(count, np.int64), np.zeros(count, np.uint8), {})
        wanted = np.zeros(count, np.bool_)
        wanted[list(lines_for)] = True
        settings = self._bench.settings
        for seed, roots in deal_positions(self._bench.rules, first, count):
            done, start = 0, seed - first
            while done < len(roots):
                opening = None
                if settings.engine == "auto":
                    place = start + done
                    won, opening = self._bench.open(roots[done:], wanted[place:], result.positions[place:])
                    done += won
                if done < len(roots):
                    self._finish(roots[done], opening, result, start + done, wanted[start + done])
                    done += 1
        return result

    def _finish(self, root: Record, opening: Finding | None, result: Outcomes, place: int, wanted: bool) -> None:
        finding = Case(self._bench, root).decide(opening=opening)
        result.verdicts[place], result.positions[place] = SEARCH_VERDICTS.index(finding.verdict), finding.positions
        result.limits[place] = LIMITS.index(finding.limit)
        if wanted and finding.verdict is Verdict.WINNABLE:
            result.lines[place] = unpack_line(finding.line)

    def tidy(self, board: Board, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        """The same win, without loops and pointless moves."""
        return unpack_line(tidy(self._bench.game, pack_board(board), pack_line(moves)))

    def shorten(self, board: Board, moves: tuple[Move, ...], positions: int) -> tuple[Move, ...]:
        """The shortest win that a search of that many positions finds, which may be the one given."""
        return unpack_line(shorten(self._bench, pack_board(board), pack_line(moves), positions))


@cache
def _compile() -> None:
    """Call each kernel once, while no worker or clock is waiting for it and Ctrl-C can still end the wait."""
    rules = Rules("any", (1, 1), ranks=2)
    bench, root = Bench(rules, Settings()), next(deal_positions(rules, 1, 1))[1][0]
    bench.open_one(root)
    Proof.compile(bench.game, root)
    straighten(bench.game, root, tidy(bench.game, root, pack_line(())))
