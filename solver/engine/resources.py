"""What all the deals of one searcher share: the game, the schedule, the memory, and the order to stop."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from threading import TIMEOUT_MAX, Timer, local

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.memory import Account, Ledger, Share
from solver.engine.core.packing import pack_rules
from solver.engine.finder.attempts import Workspace
from solver.engine.finder.styles import LARGEST_SIZE
from solver.engine.outcome import Stopped
from solver.engine.schedule import OPENING_SIZE, schedule_for
from solver.engine.settings import Settings
from solver.game.rules import Rules

_PROCESS_BYTES = 160 << 20  # Python, numba and the compiled code
_JOB_BYTES = 8 << 20  # a thread's own workspace, and a block of deals
_SETS_SHARE = 0.8  # of the memory for proofs, where both complete searches run


class Resources:
    def __init__(self, rules: Rules, settings: Settings) -> None:
        self.rules, self.game, self.settings = rules, pack_rules(rules), settings
        self.budget = settings.budget_for(rules)
        self.schedule = schedule_for(rules, settings.pruning)
        self._halt = np.zeros(1, np.bool_)
        self._flags = {id(self._halt): self._halt}
        self._threads = local()

        for_jobs = min(settings.memory // 16, 1 << 30)
        self.max_jobs = for_jobs // _JOB_BYTES
        for_deals = settings.memory - _PROCESS_BYTES - for_jobs
        for_proofs = for_deals - Workspace.bytes_for(LARGEST_SIZE)
        self.sets_bytes = int(for_proofs * _SETS_SHARE) if self.schedule.has_sets and settings.engine == "auto" else 0
        self.prover_bytes = for_proofs - self.sets_bytes
        self.ledger = Ledger(for_deals)

    def stop(self) -> None:
        self._halt[0] = True
        for flag in list(self._flags.values()):
            flag[0] = True

    def check(self) -> None:
        if self._halt[0]:
            raise Stopped

    @contextmanager
    def halt_flag(self, seconds: float = math.inf) -> Iterator[Array]:
        """A flag for one deal's kernels to watch. It rises after those seconds, or on `stop`, or by the deal's hand."""
        flag = np.zeros(1, np.bool_)
        self._flags[id(flag)] = flag
        alarm = Timer(seconds, flag.fill, [True])
        try:
            self.check()
            if seconds < TIMEOUT_MAX:
                alarm.start()
            yield flag
        finally:
            alarm.cancel()
            del self._flags[id(flag)]

    @property
    def small_workspace(self) -> Workspace:
        """The calling thread's own, which is enough for the opening."""
        if not hasattr(self._threads, "workspace"):
            self._threads.workspace = Workspace(self.game, OPENING_SIZE, self._halt)
        workspace: Workspace = self._threads.workspace
        return workspace

    @contextmanager
    def workspace(self, size: int, account: Account, halt: Array) -> Iterator[Workspace]:
        if size <= OPENING_SIZE:
            yield self.small_workspace
            return
        memory = Share(account)
        try:
            # With only a few sizes in use, a spare buffer usually fits.
            workspace = Workspace(self.game, min(1 << size.bit_length(), LARGEST_SIZE), halt, memory.empty)
            yield workspace
            workspace.release()
        finally:
            memory.free_all()
