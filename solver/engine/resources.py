"""What all the deals of one searcher share: the game, the schedule, the memory, and the order to stop."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import local

import numpy as np

from solver.engine.core.packing import pack_rules
from solver.engine.finder.attempts import Workspace
from solver.engine.finder.styles import LARGEST_SIZE
from solver.engine.memory import Account, Ledger
from solver.engine.outcome import Stopped
from solver.engine.schedule import OPENING_SIZE, schedule_for
from solver.engine.settings import Settings
from solver.game.rules import Rules

_PROCESS_BYTES = 160 << 20  # Python, numba and the compiled code
_JOB_BYTES = 6 << 20  # a thread's own workspace, and a block of deals


class Resources:
    def __init__(self, rules: Rules, settings: Settings) -> None:
        self.rules, self.game, self.settings = rules, pack_rules(rules), settings
        self.budget = settings.budget_in_force
        self.schedule = schedule_for(rules, settings.pruning)
        self.halt = np.zeros(1, np.bool_)  # Kernels watch this.
        self._threads = local()

        for_jobs = min(settings.memory // 16, 1 << 30)
        self.max_jobs = for_jobs // _JOB_BYTES
        for_deals = settings.memory - _PROCESS_BYTES - for_jobs
        self.proof_bytes = for_deals - Workspace.bytes_for(LARGEST_SIZE)
        self.ledger = Ledger(for_deals)

    def check(self) -> None:
        if self.halt[0]:
            raise Stopped

    @property
    def small_workspace(self) -> Workspace:
        """The calling thread's own, which is enough for the opening."""
        if not hasattr(self._threads, "workspace"):
            self._threads.workspace = Workspace(self.game, OPENING_SIZE, self.halt)
        workspace: Workspace = self._threads.workspace
        return workspace

    @contextmanager
    def workspace(self, size: int, account: Account) -> Iterator[Workspace]:
        account.change(Workspace.bytes_for(size))
        workspace = Workspace(self.game, size, self.halt)
        try:
            yield workspace
        finally:
            workspace.release()
            account.change(-Workspace.bytes_for(size))
