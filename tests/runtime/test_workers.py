import threading
from contextlib import closing
from itertools import count, islice

import pytest

from solver.runtime.workers import batch_sizes, ordered_map


def test_results_keep_their_order_while_later_items_overtake_a_slow_one():
    last_done = threading.Event()

    def square(number):
        if number == 0:
            assert last_done.wait(10)
        if number == 49:
            last_done.set()
        return number**2

    assert list(ordered_map(square, range(50), 2, last_done.set)) == [n**2 for n in range(50)]


def test_look_ahead_is_bounded():
    numbers, tenth_done = count(), threading.Event()

    def work(number):
        if number == 0:
            assert tenth_done.wait(10)
        if number == 9:
            tenth_done.set()
        return number

    with closing(ordered_map(work, numbers, 2, tenth_done.set, ahead=5)) as results:
        assert next(results) == 0
    assert next(numbers) == 10


def test_one_job_leaves_the_main_thread_free():
    [thread] = ordered_map(lambda _: threading.current_thread(), [0], 1, lambda: None)
    assert thread is not threading.main_thread()


def test_a_failure_stops_running_work_and_drops_the_rest():
    stopped, started = threading.Event(), []

    def work(number):
        started.append(number)
        if number == 0:
            raise ZeroDivisionError
        stopped.wait(10)

    with pytest.raises(ZeroDivisionError):
        list(ordered_map(work, range(100), 2, stopped.set))
    assert stopped.is_set()
    assert len(started) <= 3


def test_batches_start_small_and_grow_to_their_limit():
    sizes = list(islice(batch_sizes(16), 60))
    assert (sizes[:8], sizes[-1], sorted(sizes)) == ([1] * 8, 16, sizes)
