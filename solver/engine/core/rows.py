"""Rows of bytes of any length, as kernels take and give them: all in one array, and where each row ends."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from solver.engine.core.jit import Array, pasted


def join_rows(rows: Sequence[bytes]) -> tuple[Array, Array]:
    return np.frombuffer(b"".join(rows), np.uint8), np.fromiter(map(len, rows), np.int64, len(rows)).cumsum()


def split_rows(array: Array, ends: Array) -> list[bytes]:
    joined = array.data
    return [joined[start:end].tobytes() for start, end in pairwise([0, *ends.tolist()])]


@pasted
def row(array: Array, ends: Array, index: int) -> Array:
    return array[ends[index - 1] if index else 0 : ends[index]]
