import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from solver.engine.memory import Evicted, Ledger


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def test_deals_that_fit_do_not_wait_for_each_other():
    ledger = Ledger(100)
    with ledger.account() as older, ledger.account() as younger:
        younger.change(60)
        older.change(40)
        assert (older.waited, younger.waited) == (0, 0)


def test_a_younger_deal_makes_way_for_an_older_one():
    ledger = Ledger(100)
    with ledger.account() as older, ThreadPoolExecutor() as pool:
        with ledger.account() as younger:
            older.change(40)
            younger.change(40)
            stuck = pool.submit(younger.change, 40)
            wait_for(lambda: younger.waiting)
            growing = pool.submit(older.change, 60)
            with pytest.raises(Evicted):
                stuck.result(30)
        growing.result(30)
        assert older.held == 100
        assert older.waited > 0
