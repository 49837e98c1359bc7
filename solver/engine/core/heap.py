"""A binary heap of whole numbers, greatest first. Unlike `queue`, its order never depends on the order of arrival."""

from solver.engine.core.jit import Array, kernel


@kernel
def push(heap: Array, size: int, item: int) -> None:
    """Add an item to a heap of this size."""
    place = size
    while place and heap[(place - 1) >> 1] < item:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = item


@kernel
def pop(heap: Array, size: int) -> int:
    """Take the greatest item from a heap of this size."""
    greatest, item = heap[0], heap[size - 1]
    place, child = 0, 1
    while child < size - 1:
        child += heap[child + 1] > heap[child]
        if heap[child] <= item:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = item
    return int(greatest)
