"""Working through the schedule on one deal."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import repeat
from threading import local
from typing import Literal, NamedTuple

import numpy as np

from solver.engine import prover
from solver.engine.jit import Array, Record
from solver.engine.memory import Ledger
from solver.engine.packing import pack_rules
from solver.engine.position import POSITION
from solver.engine.proof import Proof
from solver.engine.styles import LARGEST_SIZE, weights_for
from solver.engine.schedule import OPENING_SIZE, Find, Prove, Schedule
from solver.engine.settings import Settings
from solver.engine.sweep import NO_LINE, Workspace, sweep
from solver.game.rules import Rules
from solver.game.verdict import Verdict

_PROCESS_BYTES = 160 << 20  # Python, numba and the compiled code
_JOB_BYTES = 6 << 20  # a thread's own workspace, and a block of deals
_PROOF_BYTES_PER_POSITION = 64
_NO_MOVES = np.empty(0, np.int32)


class Stopped(Exception):
    """The searcher was told to stop."""


class _Over(Exception):
    """A step is no longer needed, or time ran out."""


class Finding(NamedTuple):
    verdict: Verdict
    line: Array
    positions: int
    limit: Literal["budget", "time-limit", "memory"] | None = None


class Bench:
    """What all the deals of one searcher share."""

    def __init__(self, rules: Rules, settings: Settings) -> None:
        self.game, self.settings, self.budget = pack_rules(rules), settings, settings.budget_for(rules)
        self.schedule = Schedule(rules, weights_for(rules, "win"), settings.pruning)
        self.can_sweep = settings.engine == "auto" and settings.time_limit is None
        self.halt = np.zeros(1, np.bool_)
        self._threads = local()
        for_jobs = min(settings.memory // 16, 1 << 30)
        self.max_jobs = for_jobs // _JOB_BYTES
        pool, finder = settings.memory - _PROCESS_BYTES - for_jobs, Workspace.bytes_for(LARGEST_SIZE)
        useful = (128 << 20) + _PROOF_BYTES_PER_POSITION * self.budget
        self.proof_bytes, self.memory_is_short = min(pool - finder, useful), pool - finder < useful
        self.ledger = Ledger(pool, self.proof_bytes + finder)

    def open(self, roots: Array, wanted: Array, positions: Array) -> tuple[int, Finding]:
        if not hasattr(self._threads, "workspace"):
            self._threads.workspace = Workspace(OPENING_SIZE)
        return self.find(self.schedule.opening, self.budget, self._threads.workspace, roots, wanted, positions)

    def find(
        self, step: Find, budget: int, workspace: Workspace, roots: Array, wanted: Array, positions: Array
    ) -> tuple[int, Finding]:
        index, length = sweep(self.game, *step, budget, self.halt, roots, wanted, positions, *workspace.arrays)
        if self.halt[0]:
            raise Stopped
        used = int(positions[min(index, len(roots) - 1)])
        if length == NO_LINE:
            return index, Finding(Verdict.UNKNOWN, _NO_MOVES, used)
        return index, Finding(Verdict.WINNABLE, workspace.line[:length].copy(), used)


class Case:
    """One deal. Steps may run ahead on other threads, but they count in order, so threads never change the result."""

    def __init__(self, bench: Bench, root: Record) -> None:
        self._bench, self._root = bench, root
        limit = bench.settings.time_limit
        self._deadline = time.monotonic() + limit if limit else float("inf")
        self._spent = 0
        self._proof: Proof | None = None

    def decide(
        self, jobs: int = 1, progress: Callable[[int], None] | None = None, opening: Finding | None = None
    ) -> Finding:
        bench = self._bench
        if bench.settings.engine == "auto":
            opening = opening or bench.open(*self._alone())[1]
            if opening.verdict is Verdict.WINNABLE:
                return opening
            self._spent, steps = opening.positions, bench.schedule.after_opening()
        else:
            jobs, steps = 1, repeat(Prove(1_000_000))
        with bench.ledger.account() as self._account:
            try:
                with closing(self._in_parallel(steps, jobs) if jobs > 1 else (self._take(s) for s in steps)) as findings:
                    return self._conclude(findings, progress)
            except _Over:
                return Finding(Verdict.UNKNOWN, _NO_MOVES, self._spent, "time-limit")
            finally:
                self._proof = None

    def _conclude(self, findings: Iterator[Finding], progress: Callable[[int], None] | None) -> Finding:
        bench, full = self._bench, False
        while self._spent < bench.budget and not (full and bench.settings.engine == "dfs"):
            finding = next(findings)
            self._spent += finding.positions
            if finding.verdict is not Verdict.UNKNOWN and self._spent <= bench.budget:
                return finding._replace(positions=self._spent)
            full |= finding.limit == "memory"
            if progress:
                progress(min(self._spent, bench.budget))
        limit = "memory" if full and bench.memory_is_short else "budget"
        return Finding(Verdict.UNKNOWN, _NO_MOVES, min(self._spent, bench.budget), limit)

    def _in_parallel(self, steps: Iterator[Find | Prove], jobs: int) -> Iterator[Finding]:
        pool = ThreadPoolExecutor(jobs)
        pending: deque[Future[Finding]] = deque()
        proving = None
        try:
            for step in steps:
                pending.append(pool.submit(self._take, step, proving))
                proving = pending[-1] if isinstance(step, Prove) else proving
                if len(pending) > 3 * jobs:
                    yield pending.popleft().result()
        finally:
            self._deadline = 0
            pool.shutdown(cancel_futures=True)

    def _take(self, step: Find | Prove, proving: Future[Finding] | None = None) -> Finding:
        self._check()
        if isinstance(step, Find):
            return self._find(step)
        if proving:
            proving.result()
        return self._prove(step)

    def _find(self, step: Find) -> Finding:
        size = Workspace.bytes_for(step.size)
        self._claim(size)
        try:
            return self._bench.find(step, self._bench.budget - self._spent, Workspace(step.size), *self._alone())[1]
        finally:
            self._claim(-size)

    def _prove(self, step: Prove) -> Finding:
        bench = self._bench
        if self._proof is None:
            self._proof = Proof(bench.game, self._root, bench.settings.pruning, bench.proof_bytes, self._claim, self._check)
        positions = self._proof.advance(min(step.positions, bench.budget - self._spent))
        if self._proof.status == prover.WON:
            return Finding(Verdict.WINNABLE, self._proof.line, positions)
        if self._proof.status == prover.LOST:
            return Finding(Verdict.UNWINNABLE, _NO_MOVES, positions)
        return Finding(Verdict.UNKNOWN, _NO_MOVES, positions, "memory" if self._proof.status == prover.FULL else None)

    def _alone(self) -> tuple[Array, Array, Array]:
        return np.array([self._root], POSITION), np.ones(1, np.bool_), np.zeros(1, np.int64)

    def _claim(self, size: int) -> None:
        if size > 0:
            self._bench.ledger.take(self._account, size)
        else:
            self._bench.ledger.give(self._account, -size)

    def _check(self) -> None:
        if self._bench.halt[0]:
            raise Stopped
        if time.monotonic() > self._deadline:
            raise _Over
