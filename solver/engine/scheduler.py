"""Working through the schedule on one deal."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import repeat
from threading import Event
from typing import NamedTuple

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.position import Position
from solver.engine.finder.attempts import Attempts
from solver.engine.memory import Account, Evicted
from solver.engine.prover import search as prover
from solver.engine.prover.proof import Proof
from solver.engine.resources import Resources
from solver.engine.schedule import SLICE, ProverTurn, Turn
from solver.results.verdict import Limit, Verdict
from solver.runtime.workers import ordered_map

_AHEAD = 3  # turns for each job


class Result(NamedTuple):
    """What a turn, or all the turns on a deal, came to."""

    verdict: Verdict
    positions: int
    line: Array = np.empty(0, np.int32)
    limit: Limit | None = None

    @classmethod
    def of_attempts(cls, positions: int, line: Array | None) -> "Result":
        return cls(Verdict.UNKNOWN, positions) if line is None else cls(Verdict.WINNABLE, positions, line)


class _OutOfTime(Exception):
    pass


class _Cancelled(Exception):
    """An earlier turn has ended the search."""


def decide(
    resources: Resources,
    root: Position,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
    opening: Result | None = None,
) -> Result:
    """Search until there is a verdict or a limit runs out. Pass the `opening` if it has been played."""
    if opening is None and resources.settings.engine == "auto":
        attempts = resources.schedule.opening
        opening = Result.of_attempts(*resources.small_workspace.try_one(attempts, resources.budget, root))
    resources.check()
    if opening and opening.verdict is Verdict.WINNABLE:
        return opening
    with resources.ledger.account() as account:
        while True:
            try:
                return _Scheduler(resources, root, account, opening.positions if opening else 0).run(jobs, progress)
            except Evicted:
                account.change(-account.held)


class _Scheduler:
    """Turns may run ahead on other threads, but they count in order, so threads never change the result."""

    def __init__(self, resources: Resources, root: Position, account: Account, spent: int) -> None:
        self._resources, self._root, self._account, self._spent = resources, root, account, spent
        self._finds = resources.settings.engine == "auto"
        self._deadline = time.monotonic() - account.waited + (resources.settings.time_limit or math.inf)
        self._cancelled = Event()
        self._proof: Proof | None = None

    def run(self, jobs: int, progress: Callable[[int], None] | None) -> Result:
        turns = self._resources.schedule.after_opening() if self._finds else repeat(ProverTurn(100 * SLICE))
        results = self._in_parallel(turns, jobs) if jobs > 1 else (self._take(turn) for turn in turns)
        try:
            with closing(results):
                return self._conclude(results, progress)
        except _OutOfTime:
            return Result(Verdict.UNKNOWN, self._spent, limit="time-limit")
        finally:
            self._proof = None  # before its memory is offered to others

    def _conclude(self, results: Iterator[Result], progress: Callable[[int], None] | None) -> Result:
        budget, full = self._resources.budget, False
        while self._spent < budget and (self._finds or not full):
            result = next(results)
            self._spent += result.positions
            if result.verdict is not Verdict.UNKNOWN and self._spent <= budget:
                return result._replace(positions=self._spent)
            full |= result.limit == "memory"
            if progress:
                progress(min(self._spent, budget))
        return Result(Verdict.UNKNOWN, min(self._spent, budget), limit="memory" if full else "budget")

    def _in_parallel(self, turns: Iterator[Turn], jobs: int) -> Generator[Result, None, None]:
        """A proof is one search, so each of its turns waits for the one before."""

        def chained() -> Iterator[tuple[Turn, Event | None, Event]]:
            latest: Event | None = None
            for turn in turns:
                done, proves = Event(), isinstance(turn, ProverTurn)
                yield turn, latest if proves else None, done
                latest = done if proves else latest

        def take(link: tuple[Turn, Event | None, Event]) -> Result:
            turn, previous, done = link
            try:
                if previous:
                    previous.wait()
                return self._take(turn)
            finally:
                done.set()

        return ordered_map(take, chained(), jobs, self._cancelled.set, _AHEAD)

    def _take(self, turn: Turn) -> Result:
        self._check()
        # One past the budget, so that a turn ends the same way whether or not it knew what the earlier ones spent.
        allowed = max(self._resources.budget - self._spent, 0) + 1
        if isinstance(turn, ProverTurn):
            return self._prove(min(turn.positions, allowed), allowed)
        return self._find(turn, self._root, allowed)

    def _find(self, attempts: Attempts, root: Position, allowed: int) -> Result:
        with self._resources.workspace(attempts.size, self._account) as workspace:
            result = Result.of_attempts(*workspace.try_one(attempts, allowed, root))
        self._resources.check()
        return result

    def _prove(self, positions: int, allowed: int) -> Result:
        resources, spent = self._resources, 0
        pruning, memory = resources.settings.pruning, resources.proof_bytes
        proof = self._proof = self._proof or Proof(
            resources.game, self._root, pruning, memory, self._account.change, self._check
        )
        while proof.status == prover.PAUSED and spent < positions:
            self._check()
            spent += proof.advance(SLICE)
            # Depth first, a won endgame can hide among millions of rearrangements. So each time that the prover's stay
            # in one endgame doubles, the finder looks at it.
            slices = proof.spent_in_endgame // SLICE
            if self._finds and proof.status == prover.PAUSED and slices.bit_count() == 1:
                line, endgame = proof.endgame()
                result = self._find(resources.schedule.for_endgame(slices * SLICE // 2), endgame, allowed)
                spent += result.positions
                if result.verdict is Verdict.WINNABLE:
                    return Result(Verdict.WINNABLE, spent, np.concatenate([line, result.line]))
        if proof.status == prover.WON:
            return Result(Verdict.WINNABLE, spent, proof.line)
        if proof.status == prover.LOST:
            return Result(Verdict.UNWINNABLE, spent)
        return Result(Verdict.UNKNOWN, spent, limit="memory" if proof.status == prover.FULL else None)

    def _check(self) -> None:
        self._resources.check()
        if self._cancelled.is_set():
            raise _Cancelled
        if time.monotonic() - self._account.waited > self._deadline:
            raise _OutOfTime
