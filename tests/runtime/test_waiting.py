import _thread
import signal
import threading

import pytest

from solver.runtime.interrupts import uninterrupted
from solver.runtime.startup import interruptibly
from solver.runtime.workers import ordered_map


@pytest.fixture
def handle():
    """Makes a signal raise KeyboardInterrupt, however the tests were started."""
    before = {}
    yield lambda number: before.setdefault(number, signal.signal(number, signal.default_int_handler))
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.mark.parametrize("items", [None, 1, 100], ids=["one call", "the last item", "a full queue"])
def test_a_ctrl_c_that_wakes_no_wait_still_ends_it(handle, items):
    """interrupt_main sets Python's flag without a signal, which is all that Ctrl-C does on Windows."""
    handle(signal.SIGINT)
    released, gave_up = threading.Event(), threading.Event()

    def work(item=0):
        if item == 0:
            released.wait(0.05)  # for the main thread to start its wait
            _thread.interrupt_main()
            if not released.wait(10):
                gave_up.set()

    with pytest.raises(KeyboardInterrupt):
        list(ordered_map(work, range(items), 1, released.set)) if items else interruptibly(work)
    released.set()
    assert not gave_up.is_set()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_request_to_stop_waits_for_the_end_of_a_step(handle, number):
    handle(number)
    done = []

    def step():
        with uninterrupted():
            signal.raise_signal(number)
            done.append(True)

    with pytest.raises(KeyboardInterrupt):
        step()
    assert done
    assert signal.getsignal(number) is signal.default_int_handler
