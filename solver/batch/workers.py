"""Run work on several threads, and hand back the results in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    submit: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int
) -> Generator[Result, None, None]:
    """Keep `ahead` items submitted, and yield their results in the items' order."""
    futures = map(submit, items)
    pending = deque(islice(futures, ahead))
    while pending:
        yield pending.popleft().result()
        pending.extend(islice(futures, 1))


def ordered_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int,
    stop: Callable[[], None],
    ahead: int = 64,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item in order, computed on `jobs` threads.

    Even one job gets a thread, which leaves the main thread free to notice Ctrl-C. While a slow
    item holds up the line, the threads go on through `ahead` items each. `stop` must make running
    calls return soon; it is called however the generator ends, so wrap it in `contextlib.closing`.
    """
    pool = ThreadPoolExecutor(jobs)
    try:
        yield from in_order(partial(pool.submit, function), items, ahead * jobs)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop()
        pool.shutdown()
