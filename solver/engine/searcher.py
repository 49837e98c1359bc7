"""The all-knowing engine's front door: verdicts and lines for boards and seeds, within the limits set."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import repeat

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.memory import Evicted, Share
from solver.engine.core.packing import pack_board, pack_line, unpack_line, unpack_lines, unpack_piles, unpack_whole
from solver.engine.core.position import POSITION, Position
from solver.engine.core.shuffle import deal_positions, fresh_positions
from solver.engine.finder.attempts import NO_LINE
from solver.engine.lines.shorten import Attempt, improve, length, rounds
from solver.engine.lines.tidy import tidy, tidy_each, untangle, wanders
from solver.engine.outcome import Answer, Outcome, Outcomes
from solver.engine.prover.proof import Proof
from solver.engine.resources import Resources
from solver.engine.scheduler import decide
from solver.engine.sets.exploration import Exploration
from solver.engine.settings import Settings
from solver.engine.turns import Result
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.rules import Rules
from solver.game.transcript import encode_piles
from solver.results.verdict import LIMITS, SEARCH_VERDICTS, WON, Verdict

Batch = range | Sequence[Board]  # seeds, or boards


class Searcher:
    """Solves deals of one game. Threads share one searcher, and wait for each other when memory is short."""

    def __init__(self, rules: Rules, settings: Settings) -> None:
        self.rules, self._resources = rules, Resources(rules, settings)
        self.max_jobs = self._resources.max_jobs
        _compile(self._resources.schedule.has_sets)

    def stop(self) -> None:
        """Make running and later calls raise Stopped. Any thread may call this."""
        self._resources.stop()

    def solve(
        self, board: Board, jobs: int = 1, progress: Callable[[int], None] | None = None, alone: bool = False
    ) -> Outcome:
        """The same outcome for any number of jobs. `progress` hears how many positions are done.

        A board that is asked for `alone` gets the larger default budget.
        """
        budget = self._resources.settings.budget_for(board.rules, alone)
        verdict, positions, line, limit = decide(self._resources, pack_board(board), budget, jobs, progress)
        return Outcome(verdict, unpack_line(line), positions, limit)

    def solve_seeds(self, first: int, count: int, lines_for: Sequence[int] = ()) -> Outcomes:
        """What `solve` gives for each seed. Deals that the schedule's opening wins never leave compiled code."""
        outcomes = Outcomes(np.full(count, WON, np.uint8), np.zeros(count, np.int64), np.zeros(count, np.uint8), {})
        for seed, roots in deal_positions(self._resources.rules, first, count):
            start = seed - first
            outcomes.positions[start : start + len(roots)], lengths, moves = self._open(roots)
            ends = np.maximum(lengths, 0).cumsum()
            for place in lines_for:
                if 0 <= (index := place - start) < len(roots) and lengths[index] != NO_LINE:
                    outcomes.lines[place] = unpack_line(moves[ends[index] - lengths[index] : ends[index]])
            for index in np.flatnonzero(lengths == NO_LINE).tolist():
                result = self._go_on(roots[index], int(outcomes.positions[start + index]))
                _note(outcomes, start + index, result, start + index in lines_for)
        return outcomes

    def solve_batch(self, batch: Batch) -> list[Answer]:
        """What `solve` and `tidy` give for each deal. The opening's time is shared out by positions."""
        game, started = self._resources.game, time.perf_counter()
        roots, piles = _roots(self.rules, batch)
        positions, lengths, moves = self._open(roots)
        won = lengths != NO_LINE
        lengths *= won
        starts = lengths.cumsum() - lengths
        tidy_each(game, roots, moves, starts, lengths)
        lines = unpack_lines(moves, starts, lengths)
        seconds = positions * ((time.perf_counter() - started) / max(positions.sum(), 1))
        wins = repeat(Verdict.WINNABLE), positions.tolist(), seconds.tolist(), repeat(None), piles, lines
        answers = list(map(Answer._make, zip(*wins, strict=False)))
        for index in np.flatnonzero(~won | wanders(game, lengths)).tolist():
            line = moves[starts[index] : starts[index] + lengths[index]] if won[index] else None
            answers[index] = self._finish(roots[index], answers[index], line)
        return answers

    def tidy(self, board: Board, moves: tuple[Move, ...], seconds_used: float = 0) -> tuple[Move, ...]:
        """The same win, without loops and pointless moves, as far as what is left of the time limit allows."""
        in_time = self._timer(seconds_used)
        return unpack_line(tidy(self._resources.game, pack_board(board), pack_line(moves), in_time))

    def shorten(
        self, board: Board, moves: tuple[Move, ...], positions: int, seconds_used: float = 0, jobs: int = 1
    ) -> tuple[Move, ...]:
        """The shortest win that a search of that many positions finds, which may be the one given."""
        resources, root, in_time = self._resources, pack_board(board), self._timer(seconds_used)
        best = tidy(resources.game, root, pack_line(moves), in_time)
        seconds_left = (resources.settings.time_limit or math.inf) - seconds_used
        with resources.halt_flag(seconds_left) as halt, ThreadPoolExecutor(jobs) as pool:
            for attempts in rounds(positions):
                if not in_time():
                    break
                best = min(pool.map(partial(self._improve, root, best, halt), attempts), key=length)
        resources.check()
        return unpack_line(best)

    def _improve(self, root: Position, best: Array, halt: Array, attempt: Attempt) -> Array:
        with self._resources.ledger.account() as account:
            while True:
                with suppress(Evicted):
                    return improve(self.rules, root, best, attempt, Share(account), halt)

    def _open(self, roots: Array) -> tuple[Array, Array, Array]:
        """Play the schedule's opening on each deal, with the results of `Workspace.try_each`."""
        resources = self._resources
        if resources.settings.engine != "auto":
            return np.zeros(len(roots), np.int64), np.full(len(roots), NO_LINE), pack_line(())
        opened = resources.small_workspace.try_each(resources.schedule.opening, resources.budget, roots)
        resources.check()
        return opened

    def _go_on(self, root: Position, spent: int) -> Result:
        """Decide a deal of a batch that the opening did not win."""
        return decide(self._resources, root, self._resources.budget, opening=Result.of_attempts(spent, None))

    def _finish(self, root: Position, opened: Answer, line: Array | None) -> Answer:
        """Answer for a deal that the opening did not win, or won by a line that wanders."""
        started = time.perf_counter() - opened.seconds
        result = self._go_on(root, opened.positions) if line is None else Result.of_attempts(opened.positions, line)
        in_time = self._timer(time.perf_counter() - started)
        line = (tidy if line is None else untangle)(self._resources.game, root, result.line, in_time)
        seconds = time.perf_counter() - started
        return Answer(result.verdict, result.positions, seconds, result.limit, opened.piles, unpack_whole(line))

    def _timer(self, seconds_used: float) -> Callable[[], bool]:
        """A function that says whether a deal has time left, and raises Stopped when the searcher is."""
        deadline = time.monotonic() + (self._resources.settings.time_limit or math.inf) - seconds_used

        def in_time() -> bool:
            self._resources.check()
            return time.monotonic() < deadline

        return in_time


def _roots(rules: Rules, batch: Batch) -> tuple[Array, list[bytes]]:
    if not isinstance(batch, range):
        return np.array([pack_board(board) for board in batch], POSITION), [encode_piles(board) for board in batch]
    roots = fresh_positions(rules, batch)
    return roots, unpack_piles(rules, roots)


def _note(outcomes: Outcomes, place: int, result: Result, keep_line: bool) -> None:
    outcomes.verdicts[place], outcomes.positions[place] = SEARCH_VERDICTS.index(result.verdict), result.positions
    outcomes.limits[place] = LIMITS.index(result.limit)
    if keep_line and result.verdict is Verdict.WINNABLE:
        outcomes.lines[place] = unpack_line(result.line)


@cache
def _compile(with_sets: bool) -> None:
    """Call each kernel once, while no worker or clock is waiting for it and Ctrl-C can still end the wait."""
    rules = Rules("any", (1, 1), ranks=2)
    resources, root = Resources(rules, Settings()), _roots(rules, range(1, 2))[0][0]
    resources.small_workspace.try_one(resources.schedule.opening, 1, root)
    with resources.ledger.account() as account, resources.halt_flag() as halt:
        Proof(resources.game, root, True, Share(account, resources.prover_bytes), resources.check).compile()
        if with_sets:
            Exploration(resources.game, root, False, Share(account, resources.sets_bytes), halt).compile()
        line = tidy(resources.game, root, pack_line(()), lambda: True)
        unpack_line(improve(rules, root, line, Attempt(0, 1), Share(account), halt))
