"""Sharing a memory allowance among the deals that are being searched at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition


class Evicted(Exception):
    """An older deal needs this one's memory. Give it all back, and start again."""


@dataclass(eq=False)
class Account:
    """One deal's memory."""

    ledger: "Ledger"
    held: int = 0
    waiting: int = 0  # threads
    waited: float = 0.0  # seconds, for other deals

    def change(self, size: int) -> None:
        """Take that many more bytes, waiting until they are free, or give them back if it is negative."""
        self.ledger.change(self, size)


class Ledger:
    """Any one deal may use the whole allowance, so what it finds never depends on the others.

    Deals take memory as they grow. When it is short the oldest goes first, and younger ones make way for it.
    """

    def __init__(self, total: int) -> None:
        self._total, self._held = total, 0
        self._accounts: list[Account] = []  # oldest first
        self._changed = Condition()

    @contextmanager
    def account(self) -> Iterator[Account]:
        account = Account(self)
        with self._changed:
            self._accounts.append(account)
        try:
            yield account
        finally:
            with self._changed:
                self.change(account, -account.held)
                self._accounts.remove(account)

    def change(self, account: Account, size: int) -> None:
        with self._changed:
            while size > 0 and (self._must_yield(account) or self._held + size > self._total):
                if account.held and self._must_yield(account):
                    raise Evicted
                self._wait(account)
            account.held += size
            self._held += size
            self._changed.notify_all()

    def _must_yield(self, account: Account) -> bool:
        return any(older.waiting for older in self._accounts[: self._accounts.index(account)])

    def _wait(self, account: Account) -> None:
        started, alone = time.monotonic(), len(self._accounts) == 1
        account.waiting += 1
        younger = self._accounts[self._accounts.index(account) + 1 :]
        if any(other.waiting and other.held for other in younger):
            self._changed.notify_all()  # They must make way.
        self._changed.wait()
        account.waiting -= 1
        account.waited += 0 if alone else time.monotonic() - started
