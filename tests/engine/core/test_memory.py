from concurrent.futures import ThreadPoolExecutor

import pytest

from solver.engine.core.memory import Evicted, Ledger, Share


def test_deals_that_fit_do_not_wait_for_each_other():
    ledger = Ledger(100)
    with ledger.account() as older, ledger.account() as younger:
        ledger.take(younger, 60)
        ledger.take(older, 40)
        assert (older.waited, younger.waited) == (0, 0)


def test_a_younger_deal_makes_way_for_an_older_one(wait_until):
    ledger = Ledger(100)
    with ledger.account() as older, ThreadPoolExecutor() as pool:
        with ledger.account() as younger:
            ledger.take(older, 40)
            ledger.take(younger, 40)
            stuck = pool.submit(ledger.take, younger, 40)
            wait_until(lambda: younger.waiting)
            growing = pool.submit(ledger.take, older, 60)
            with pytest.raises(Evicted):
                stuck.result(30)
        growing.result(30)
        assert older.held == 100
        assert older.waited > 0


def test_a_buffer_is_used_again_and_comes_back_zeroed():
    with Ledger(100).account() as account:
        memory = Share(account, 64)
        first = memory.zeros(8, "i4")
        first[:], address = 7, first.ctypes.data
        assert memory.room == 32
        memory.free(first)
        second = memory.zeros(4, "i8")
        assert (second.ctypes.data, second.any(), account.held) == (address, False, 32)
