"""Waits that Ctrl-C can end. On Windows before Python 3.14, a wait without a timeout ignores it."""

from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

Result = TypeVar("Result")

WAKE_SECONDS = 0.1


def take(queue: SimpleQueue[Result]) -> Result:
    """The next item, once there is one."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=WAKE_SECONDS)


def result_of(future: Future[Result]) -> Result:
    """The future's result, once there is one."""
    if not future.done():
        finished: SimpleQueue[Future[Result]] = SimpleQueue()
        future.add_done_callback(finished.put)
        take(finished)
    return future.result()
