"""A table of the keys of positions that a search has reached. Entries are never replaced."""

from numpy import uint64

from solver.engine.core.intrinsics import scale
from solver.engine.core.jit import Array, Bits, entry, kernel
from solver.engine.core.keys import Key

FULLEST = 0.75


@kernel
def has_room(table: Array, keys: int) -> bool:
    return keys <= len(table) * FULLEST


@kernel
def home(table: Array, high: Bits) -> int:
    return int(scale(high, len(table)))


@kernel
def insert(table: Array, key: Key) -> bool:
    """Add a key to a table that has room, and say whether it is new."""
    low, high = key.low | uint64(1), key.high
    index = home(table, high)
    while table[index].low:
        if table[index].low == low and table[index].high == high:
            return False
        index = index + 1 if index + 1 < len(table) else 0
    table[index].low, table[index].high = low, high
    return True


@entry
def transfer(keys: Array, table: Array) -> None:
    """Add the used slots of a smaller table."""
    for index in range(len(keys)):
        if keys[index].low:
            insert(table, keys[index])
