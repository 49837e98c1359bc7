"""Run work on several threads, and hand back the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Protocol, TypeVar

from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.runtime.waiting import result_of, take

Item = TypeVar("Item")
Result = TypeVar("Result")

QUEUED = 4  # unfinished items a thread, so that none runs dry while the caller handles a result
_WAITING, _WAITING_DEALS = 1024, 16_384  # results that may pile up behind a hard deal before the other threads rest
_GROWTH = 8  # deals done, for each one in the next batch


class Stoppable(Protocol):
    """Something that threads share, up to `max_jobs` of them. `stop` makes their calls to it return soon."""

    @property
    def max_jobs(self) -> int: ...

    def stop(self) -> None: ...


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    submit: Callable[[Item], Future[Result]], items: Iterable[Item], threads: Callable[[], int], ahead: int
) -> Generator[Result, None, None]:
    """Submit items as threads become free, and yield their results in the items' order.

    While a slow item holds up the line, the work goes on through at most `ahead` items a thread.
    """
    pending: deque[Future[Result]] = deque()
    finished: SimpleQueue[None] = SimpleQueue()
    unfinished = 0
    for item in items:
        pending.append(submit(item))
        pending[-1].add_done_callback(lambda _: finished.put(None))
        unfinished += 1
        while unfinished >= QUEUED * threads():
            take(finished)
            unfinished -= 1
        while pending and (pending[0].done() or len(pending) >= ahead * threads()):
            yield result_of(pending.popleft())
    while pending:
        yield result_of(pending.popleft())


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int, stop: Callable[[], None], ahead: int = 64
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item in order, computed on `jobs` threads, at most `ahead` items a thread early.

    Even one job gets a thread, which leaves the main thread free to notice Ctrl-C. `stop` must make running calls
    return soon. It is called however the generator ends, so wrap the generator in `contextlib.closing`.
    """
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from in_order(lambda item: pool.submit(function, item), items, lambda: jobs, ahead)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop()
        pool.shutdown()


@contextmanager
def stopping(engine: Stoppable) -> Iterator[None]:
    """Leave no search running behind an error or a Ctrl-C."""
    try:
        yield
    finally:
        engine.stop()


def job_count(jobs: int | None) -> int:
    """The jobs asked for, or one for each usable core."""
    count = usable_cores() if jobs is None else whole_number(jobs, "jobs")
    if count < 1:
        raise BadInput(f"`jobs` must be at least 1, not {count}")
    return count


def threads(engine: Stoppable, jobs: int | None) -> int:
    return min(job_count(jobs), engine.max_jobs)


def spread(
    engine: Stoppable, work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None, size: int = 1
) -> Generator[Result, None, None]:
    """Work through items on threads, in order. Each is up to `size` deals. The engine is stopped at the end."""
    count = threads(engine, jobs)
    return ordered_map(work, items, count, engine.stop, ahead=max(16, min(_WAITING, _WAITING_DEALS // size) // count))


def batch_sizes(most: int) -> Iterator[int]:
    """Batches grow with the work done, so that a short job starts to answer at once and still uses every thread."""
    done = 0
    while True:
        yield (size := min(1 + done // _GROWTH, most))
        done += size
