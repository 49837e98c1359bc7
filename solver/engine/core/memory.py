"""Sharing a memory allowance among the deals that are being searched at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Condition
from typing import Any

import numpy as np

from solver.engine.core.jit import Array

_LARGEST_SPARE, _ALL_SPARES = 256 << 20, 768 << 20  # bytes


class Evicted(Exception):
    """An older deal needs this one's memory. Give it all back, and start again."""


@dataclass(eq=False)
class Account:
    """One deal's memory."""

    ledger: "Ledger"
    held: int = 0
    waiting: int = 0  # threads
    waited: float = 0.0  # seconds, for other deals


@dataclass(eq=False)
class Share:
    """One search's part of a deal's memory. It keeps to its `limit` by asking for `room`."""

    account: Account
    limit: int = 0
    _buffers: dict[int, Array] = field(default_factory=dict)

    @property
    def room(self) -> int:
        return self.limit - sum(map(len, self._buffers.values()))

    def empty(self, length: int, kind: Any) -> Array:
        return self._new(length, np.dtype(kind), zeroed=False)

    def zeros(self, length: int, kind: Any) -> Array:
        return self._new(length, np.dtype(kind), zeroed=True)

    def enlarged(self, array: Array, length: int) -> Array:
        """An array with the same start, in place of one that this share made. The rest of it is not set."""
        larger = self.empty(length, array.dtype)
        larger.view(np.uint8)[: array.nbytes] = array.view(np.uint8)
        self.free(array)
        return larger

    def free(self, *arrays: Array) -> None:
        """Give back arrays that will not be used again."""
        for array in arrays:
            self.account.ledger.give(self.account, self._buffers.pop(array.ctypes.data))

    def free_all(self) -> None:
        self.free(*self._buffers.values())

    def _new(self, length: int, kind: np.dtype[Any], zeroed: bool) -> Array:
        size = length * kind.itemsize
        buffer = self.account.ledger.take(self.account, size)
        if buffer is None:
            buffer = (np.zeros if zeroed else np.empty)(size, np.uint8)
        elif zeroed:
            buffer.fill(0)
        self._buffers[buffer.ctypes.data] = buffer
        return buffer.view(kind)


class Ledger:
    """Any one deal may use the whole allowance, so what it finds never depends on the others.

    Deals take memory as they grow. When it is short the oldest goes first, and younger ones make way for it. Some
    buffers are kept as spares, since touching new memory can take as long as searching in it.
    """

    def __init__(self, total: int) -> None:
        self._total, self._held = total, 0
        self._accounts: list[Account] = []  # oldest first
        self._spares: list[Array] = []  # oldest first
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
                self._held -= account.held
                self._accounts.remove(account)
                self._changed.notify_all()

    def take(self, account: Account, size: int) -> Array | None:
        """Wait until that many bytes are free and take them. Return a spare buffer of that size, if there is one."""
        with self._changed:
            while self._must_yield(account) or self._held + size > self._total:
                if account.held and self._must_yield(account):
                    raise Evicted
                self._wait(account)
            account.held += size
            self._held += size
            places = [place for place, spare in enumerate(self._spares) if len(spare) == size]
            buffer = self._spares.pop(places[-1]) if places else None
            self._drop_spares()
            return buffer

    def give(self, account: Account, buffer: Array) -> None:
        with self._changed:
            account.held -= len(buffer)
            self._held -= len(buffer)
            if len(buffer) <= _LARGEST_SPARE:
                self._spares.append(buffer)
            self._drop_spares()

    def _drop_spares(self) -> None:
        while sum(map(len, self._spares)) > min(_ALL_SPARES, self._total - self._held):
            del self._spares[0]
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
