"""Sharing a memory allowance among the deals that are being searched at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition


@dataclass(eq=False)
class Account:
    """One deal's memory."""

    ledger: "Ledger"
    held: int = 0

    def change(self, size: int) -> None:
        """Take that many more bytes, waiting until they are free, or give them back if it is negative."""
        self.ledger.change(self, size)


class Ledger:
    """Deals take memory as they grow, and wait when it is short, so what one deal may use never depends on the others.

    One deal at a time may lead, which lets it use the `most` that a deal ever needs. The others share what that
    leaves. The leader therefore always finishes, and so does everyone who waits for it.
    """

    def __init__(self, total: int, most: int) -> None:
        self._total, self._shared, self._held = total, total - most, 0
        self._leader: Account | None = None
        self._changed = Condition()

    @contextmanager
    def account(self) -> Iterator[Account]:
        account = Account(self)
        try:
            yield account
        finally:
            with self._changed:
                if self._leader is account:
                    self._leader = None
                self.change(account, -account.held)

    def change(self, account: Account, size: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: size <= 0 or self._admits(account, size))
            account.held += size
            self._held += size
            self._changed.notify_all()

    def _admits(self, account: Account, size: int) -> bool:
        wanted = self._held + size
        crowded = wanted - (self._leader.held if self._leader else 0) > self._shared
        if crowded and self._leader is None:
            self._leader = account
        return wanted <= self._total and (self._leader is account or not crowded)
