"""Load the engine without going deaf to Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from solver.runtime.waiting import result_of

Result = TypeVar("Result")


def interruptibly(function: Callable[[], Result]) -> Result:
    """Call a function that may import numba or compile. Neither notices Ctrl-C, so another thread does it."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return result_of(future)
