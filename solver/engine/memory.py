"""Sharing a memory allowance among the deals that are being searched at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition


class Ledger:
    """Deals take memory as they grow, and wait when it is short, so what one deal may use never depends on the others.

    One deal at a time may lead, which lets it use the `most` that a deal ever needs. The others share what that
    leaves. The leader therefore always finishes, and so does everyone who waits for it.
    """

    def __init__(self, total: int, most: int) -> None:
        self._total, self._shared = total, total - most
        self._held: dict[object, int] = {}
        self._leader: object = None
        self._changed = Condition()

    @contextmanager
    def account(self) -> Iterator[object]:
        """A deal's claim on the memory. All that it holds is given back at the end."""
        account = object()
        try:
            yield account
        finally:
            with self._changed:
                self._held.pop(account, None)
                if self._leader is account:
                    self._leader = None
                self._changed.notify_all()

    def take(self, account: object, size: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._admits(account, size))
            self._held[account] = self._held.get(account, 0) + size

    def give(self, account: object, size: int) -> None:
        with self._changed:
            self._held[account] -= size
            self._changed.notify_all()

    def _admits(self, account: object, size: int) -> bool:
        wanted = sum(self._held.values()) + size
        crowded = wanted - self._held.get(self._leader, 0) > self._shared
        if crowded and self._leader is None:
            self._leader = account
        return wanted <= self._total and (self._leader is account or not crowded)
