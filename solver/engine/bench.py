"""What all the deals of one searcher share: the game, the schedule, and the memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local
from typing import NamedTuple

import numpy as np

from solver.engine.core.jit import Array, Record
from solver.engine.core.packing import pack_rules
from solver.engine.core.position import POSITION
from solver.engine.finder.entry import NO_LINE, Workspace, sweep
from solver.engine.finder.styles import LARGEST_SIZE
from solver.engine.memory import Account, Ledger
from solver.engine.outcome import Stopped
from solver.engine.schedule import OPENING_SIZE, Find, schedule_for
from solver.engine.settings import Settings
from solver.game.rules import Rules
from solver.results.verdict import Limit, Verdict

_PROCESS_BYTES = 160 << 20  # Python, numba and the compiled code
_JOB_BYTES = 6 << 20  # a thread's own workspace, and a block of deals
_PROOF_BYTES, _PROOF_BYTES_PER_POSITION = 128 << 20, 64  # more than a budget is likely to need


class Finding(NamedTuple):
    verdict: Verdict
    positions: int
    line: Array = np.empty(0, np.int32)
    limit: Limit | None = None


class Bench:
    def __init__(self, rules: Rules, settings: Settings) -> None:
        self.rules, self.game, self.settings = rules, pack_rules(rules), settings
        self.budget = settings.budget_in_force
        self.schedule = schedule_for(rules, settings.pruning)
        self.halt = np.zeros(1, np.bool_)  # Kernels watch this.
        self._threads = local()

        for_jobs = min(settings.memory // 16, 1 << 30)
        self.max_jobs = for_jobs // _JOB_BYTES
        pool, finder = settings.memory - _PROCESS_BYTES - for_jobs, Workspace.bytes_for(LARGEST_SIZE)
        enough = _PROOF_BYTES + _PROOF_BYTES_PER_POSITION * self.budget
        self.proof_bytes, self.memory_is_short = min(pool - finder, enough), pool - finder < enough
        self.ledger = Ledger(pool, self.proof_bytes + finder)

    def check(self) -> None:
        if self.halt[0]:
            raise Stopped

    def open(self, roots: Array, wanted: Array, positions: Array) -> tuple[int, Finding]:
        """Play the opening on deal after deal. Return how many were won before one that is not, or is wanted."""
        if not hasattr(self._threads, "workspace"):
            self._threads.workspace = Workspace(OPENING_SIZE)
        return self._sweep(self.schedule.opening, self.budget, self._threads.workspace, roots, wanted, positions)

    def open_one(self, root: Record) -> Finding:
        return self.open(*_alone(root))[1]

    def find(self, step: Find, root: Record, budget: int, workspace: Workspace) -> Finding:
        return self._sweep(step, budget, workspace, *_alone(root))[1]

    @contextmanager
    def workspace(self, size: int, account: Account) -> Iterator[Workspace]:
        account.change(Workspace.bytes_for(size))
        workspace = Workspace(size)
        try:
            yield workspace
        finally:
            del workspace.arrays  # The caller's name for the workspace outlives this block.
            account.change(-Workspace.bytes_for(size))

    def _sweep(
        self, step: Find, budget: int, workspace: Workspace, roots: Array, wanted: Array, positions: Array
    ) -> tuple[int, Finding]:
        index, length = sweep(self.game, *step, budget, self.halt, roots, wanted, positions, *workspace.arrays)
        self.check()
        used = int(positions[index]) if index < len(roots) else 0
        if length == NO_LINE:
            return index, Finding(Verdict.UNKNOWN, used)
        return index, Finding(Verdict.WINNABLE, used, workspace.line[:length].copy())


def _alone(root: Record) -> tuple[Array, Array, Array]:
    return np.array([root], POSITION), np.ones(1, np.bool_), np.zeros(1, np.int64)
