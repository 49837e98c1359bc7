"""The positions that a stage has met. A few bits of each key are enough, since a false match loses one position."""

import numpy as np

from solver.engine.core.intrinsics import scale
from solver.engine.core.jit import Array, Bits, kernel

SLOTS_PER_NODE = 4


@kernel
def forget_positions(seen: Array, quota: int) -> None:
    for slot in range(SLOTS_PER_NODE * quota):
        seen[slot] = 0


@kernel
def is_new(seen: Array, quota: int, key: Bits) -> bool:
    """Note a key, and say whether it is the first time."""
    mark, size = np.uint32(key >> np.uint64(8)) | np.uint32(1), SLOTS_PER_NODE * quota
    slot = scale(key, size)
    while seen[slot]:
        if seen[slot] == mark:
            return False
        slot = slot + 1 if slot + 1 < size else 0
    seen[slot] = mark
    return True
