"""A priority queue for small whole-number priorities: a list for each, and a bitmap of the lists in use.

Pushing and popping take constant time. Among equals, the last one in comes out first.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import lowest_bit
from solver.engine.core.jit import Array, Record, fields, kernel

_PRIORITIES = 64 * 64
_HEADROOM = 2048
_END = -1

Item: TypeAlias = Record
ITEM = fields(parent=np.int32, move=np.int32, next=np.int32)
Queue: TypeAlias = Record
QUEUE = fields(lowest=np.int64, words_used=np.int64, lists_used=(np.int64, 64), first=(np.int32, _PRIORITIES))


@kernel
def clear(queue: Queue, typical: int) -> None:
    """Empty a queue. It will tell apart priorities within a few thousand of a typical one."""
    queue.lowest = typical + _HEADROOM - _PRIORITIES
    queue.words_used = 0
    for word in range(64):
        queue.lists_used[word] = 0


@kernel
def is_empty(queue: Queue) -> bool:
    return bool(queue.words_used == 0)


@kernel
def push(queue: Queue, items: Array, index: int, priority: int) -> None:
    level = min(max(priority - queue.lowest, 0), _PRIORITIES - 1)
    word, bit = level >> 6, 1 << (level & 63)
    first = queue.first[level]
    items[index].next = first if queue.lists_used[word] & bit else _END
    queue.first[level] = index
    queue.lists_used[word] |= bit
    queue.words_used |= 1 << word


@kernel
def pop(queue: Queue, items: Array) -> Item:
    word = lowest_bit(queue.words_used)
    bit = lowest_bit(queue.lists_used[word])
    item = items[np.uint32(queue.first[(word << 6) | bit])]
    queue.first[(word << 6) | bit] = item.next
    queue.lists_used[word] ^= (item.next == _END) << bit
    queue.words_used ^= (queue.lists_used[word] == 0) << word
    return item


@kernel
def first(queue: Queue, items: Array) -> Item:
    """The item that `pop` would take."""
    return items[np.uint32(queue.first[_least_level(queue)])]


@kernel
def postpone_first(queue: Queue, items: Array, delay: int) -> None:
    level = _least_level(queue)
    index = queue.first[level]
    pop(queue, items)
    push(queue, items, index, queue.lowest + level + delay)


@kernel
def _least_level(queue: Queue) -> int:
    word = lowest_bit(queue.words_used)
    return int((word << 6) | lowest_bit(queue.lists_used[word]))
