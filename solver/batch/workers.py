"""Run work on several threads, and hand back the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

QUEUED = 4  # unfinished items a thread, so that none runs dry while the caller handles a result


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
            finished.get()
            unfinished -= 1
        while pending and (pending[0].done() or len(pending) >= ahead * threads()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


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
