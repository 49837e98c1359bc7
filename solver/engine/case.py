"""Working through the schedule on one deal."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import repeat

import numpy as np

from solver.engine.bench import Bench, Finding
from solver.engine.core.jit import Record
from solver.engine.prover import search as prover
from solver.engine.prover.proof import Proof
from solver.engine.schedule import SLICE, Find, Prove
from solver.results.verdict import Limit, Verdict

_AHEAD = 3  # steps for each job


class _Over(Exception):
    """Time ran out, or the step is no longer needed."""


class Case:
    """One deal. Steps may run ahead on other threads, but they count in order, so threads never change the result."""

    def __init__(self, bench: Bench, root: Record) -> None:
        self._bench, self._root = bench, root
        self._finds = bench.settings.engine == "auto"
        self._deadline = time.monotonic() + (bench.settings.time_limit or float("inf"))
        self._spent = 0
        self._proof: Proof | None = None

    def decide(
        self, jobs: int = 1, progress: Callable[[int], None] | None = None, opening: Finding | None = None
    ) -> Finding:
        """Search until there is a verdict or a limit runs out. Pass the `opening` if it has been played."""
        steps: Iterator[Find | Prove] = repeat(Prove(100 * SLICE))
        if self._finds:
            opening = opening or self._bench.open_one(self._root)
            if opening.verdict is Verdict.WINNABLE:
                return opening
            self._spent, steps = opening.positions, self._bench.schedule.after_opening()
        findings = self._in_parallel(steps, jobs) if jobs > 1 else (self._take(step) for step in steps)
        with self._bench.ledger.account() as self._account:
            try:
                with closing(findings):
                    return self._conclude(findings, progress)
            except _Over:
                return Finding(Verdict.UNKNOWN, self._spent, limit="time-limit")
            finally:
                self._proof = None  # before its memory is offered to others

    def _conclude(self, findings: Iterator[Finding], progress: Callable[[int], None] | None) -> Finding:
        budget, full = self._bench.budget, False
        while self._spent < budget and (self._finds or not full):
            finding = next(findings)
            self._spent += finding.positions
            if finding.verdict is not Verdict.UNKNOWN and self._spent <= budget:
                return finding._replace(positions=self._spent)
            full |= finding.limit == "memory"
            if progress:
                progress(min(self._spent, budget))
        limit: Limit = "memory" if full and self._bench.memory_is_short else "budget"
        return Finding(Verdict.UNKNOWN, min(self._spent, budget), limit=limit)

    def _in_parallel(self, steps: Iterator[Find | Prove], jobs: int) -> Generator[Finding, None, None]:
        pool = ThreadPoolExecutor(jobs)
        pending: deque[Future[Finding]] = deque()
        proving = None
        try:
            for step in steps:
                pending.append(pool.submit(self._take, step, proving))
                proving = pending[-1] if isinstance(step, Prove) else proving
                if len(pending) > _AHEAD * jobs:
                    yield pending.popleft().result()
        finally:
            self._deadline = 0
            pool.shutdown(cancel_futures=True)

    def _take(self, step: Find | Prove, proving: Future[Finding] | None = None) -> Finding:
        if proving and isinstance(step, Prove):
            proving.result()  # The proof is one search, so its turns wait for each other.
        self._check()
        # One past the budget, so that a step ends the same way whether or not it knew what the earlier ones spent.
        allowed = max(self._bench.budget - self._spent, 0) + 1
        if isinstance(step, Prove):
            return self._prove(min(step.positions, allowed), allowed)
        return self._find(step, self._root, allowed)

    def _find(self, step: Find, root: Record, allowed: int) -> Finding:
        with self._bench.workspace(step.size, self._account) as workspace:
            return self._bench.find(step, root, allowed, workspace)

    def _prove(self, positions: int, allowed: int) -> Finding:
        bench, spent = self._bench, 0
        proof = self._proof = self._proof or Proof(
            bench.game, self._root, bench.settings.pruning, bench.proof_bytes, self._account.change, self._check
        )
        while proof.status == prover.PAUSED and spent < positions:
            self._check()
            spent += proof.advance(SLICE)
            # Depth first, a won endgame can hide among millions of rearrangements. So each time that the prover's stay
            # in one endgame doubles, the finder looks at it.
            slices = proof.spent_in_endgame // SLICE
            if self._finds and proof.status == prover.PAUSED and slices.bit_count() == 1:
                line, endgame = proof.endgame()
                finding = self._find(bench.schedule.for_endgame(slices * SLICE // 2), endgame, allowed)
                spent += finding.positions
                if finding.verdict is Verdict.WINNABLE:
                    return Finding(Verdict.WINNABLE, spent, np.concatenate([line, finding.line]))
        if proof.status == prover.WON:
            return Finding(Verdict.WINNABLE, spent, proof.line)
        if proof.status == prover.LOST:
            return Finding(Verdict.UNWINNABLE, spent)
        return Finding(Verdict.UNKNOWN, spent, limit="memory" if proof.status == prover.FULL else None)

    def _check(self) -> None:
        self._bench.check()
        if time.monotonic() > self._deadline:
            raise _Over
