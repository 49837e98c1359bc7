"""Working through the schedule on one deal."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import repeat
from threading import Event, Timer

from solver.engine.core.jit import Array
from solver.engine.core.memory import Account, Evicted
from solver.engine.core.position import Position
from solver.engine.finder.attempts import Attempts
from solver.engine.resources import Resources
from solver.engine.schedule import SLICE, ProverTurn, Turn
from solver.engine.turns import Result, Searches
from solver.results.verdict import Verdict
from solver.runtime.workers import ordered_map

_AHEAD = 3  # turns for each job
_SHORTEST_ALARM = 0.005  # seconds


class _OutOfTime(Exception):
    pass


class _Cancelled(Exception):
    """An earlier turn has ended the search."""


def decide(
    resources: Resources,
    root: Position,
    budget: int,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
    opening: Result | None = None,
) -> Result:
    """Search until there is a verdict or a limit runs out. Pass the `opening` if it has been played."""
    if opening is None and resources.settings.engine == "auto":
        opening = Result.of_attempts(*resources.small_workspace.try_one(resources.schedule.opening, budget, root))
    resources.check()
    if opening and opening.verdict is Verdict.WINNABLE:
        return opening
    spent = opening.positions if opening else 0
    with resources.ledger.account() as account:
        while True:
            try:
                with resources.halt_flag() as halt:
                    return _Scheduler(resources, root, account, halt, budget, spent).run(jobs, progress)
            except Evicted:
                continue


class _Scheduler:
    """Turns may run ahead on other threads, but they count in order, so threads never change the result."""

    def __init__(
        self, resources: Resources, root: Position, account: Account, halt: Array, budget: int, spent: int
    ) -> None:
        self._resources, self._root, self._account, self._halt = resources, root, account, halt
        self._budget, self._spent, self._cancelled = budget, spent, False
        self._finds = resources.settings.engine == "auto"
        self._deadline = time.monotonic() - account.waited + (resources.settings.time_limit or math.inf)
        self._alarm: Timer | None = None

    def run(self, jobs: int, progress: Callable[[int], None] | None) -> Result:
        schedule, undealt = self._resources.schedule, int(self._root["undealt"])
        turns = schedule.after_opening(undealt) if self._finds else repeat(ProverTurn(100 * SLICE))
        with closing(Searches(self._resources, self._root, self._account, self._halt, self._check)) as self._searches:
            results = self._in_parallel(turns, jobs) if jobs > 1 else (self._take(turn) for turn in turns)
            try:
                with closing(results):
                    self._set_alarm()
                    return self._conclude(results, progress)
            except _OutOfTime:
                return Result(Verdict.UNKNOWN, self._spent, limit="time-limit")
            finally:
                self._cancel()

    def _conclude(self, results: Iterator[Result], progress: Callable[[int], None] | None) -> Result:
        budget, full = self._budget, False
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
        """A complete search goes on where it stopped, so each of its turns waits for the one before."""

        def chained() -> Iterator[tuple[Turn, Event | None, Event]]:
            latest: dict[type, Event] = {}
            for turn in turns:
                previous, latest[type(turn)] = latest.get(type(turn)), Event()
                yield turn, None if isinstance(turn, Attempts) else previous, latest[type(turn)]

        def take(link: tuple[Turn, Event | None, Event]) -> Result:
            turn, previous, done = link
            try:
                if previous:
                    previous.wait()
                return self._take(turn)
            finally:
                done.set()

        return ordered_map(take, chained(), jobs, self._cancel, _AHEAD)

    def _take(self, turn: Turn) -> Result:
        self._check()
        # One past the budget, so that a turn ends the same way whether or not it knew what the earlier ones spent.
        return self._searches.take(turn, max(self._budget - self._spent, 0) + 1)

    def _cancel(self) -> None:
        self._cancelled = self._halt[0] = True
        if self._alarm:
            self._alarm.cancel()

    @property
    def _time_left(self) -> float:
        """The clock stands still while a deal waits for another's memory."""
        return self._deadline + self._account.waited - time.monotonic()

    def _set_alarm(self) -> None:
        """Halt the kernels when time is up, or else look again when it may be."""
        if self._time_left <= 0 and not self._account.waiting:
            self._halt[0] = True
        elif self._deadline < math.inf and not self._cancelled:
            self._alarm = Timer(max(self._time_left, _SHORTEST_ALARM), self._set_alarm)
            self._alarm.daemon = True
            self._alarm.start()

    def _check(self) -> None:
        self._resources.check()
        if self._cancelled:
            raise _Cancelled
        if self._halt[0]:
            raise _OutOfTime
