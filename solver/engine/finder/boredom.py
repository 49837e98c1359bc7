"""Spreading a stage over different *faces*: the sets of cards that lie on a break, and so are still to be dug off.

The cheapest positions tend to be endless rearrangements of one face, or the offspring of one face before the row. So a
position gets dearer each time that the visits to its face double, and those to its *origin*, the face that it was dealt
from. A dearer face then gets a smaller share of the stage, but never none.
"""

from solver.engine.core.intrinsics import highest_bit
from solver.engine.core.jit import Array, kernel
from solver.engine.finder.evaluation import FACE_BITS, Style

COUNTS_PER_NODE = 4  # half for faces, and half for origins
_FREE_FACE_VISITS, _FREE_ORIGIN_VISITS = 4, 8


@kernel
def forget_visits(visits: Array, quota: int) -> None:
    for slot in range(2 * _count_slots(quota)):
        visits[slot] = 0


@kernel
def count_visit(visits: Array, quota: int, face: int, origin: int) -> None:
    visits[_slot(quota, face)] += 1
    visits[_slot(quota, origin) + 1] += 1


@kernel
def boredom(style: Style, visits: Array, quota: int, face: int, origin: int) -> int:
    face_doublings = highest_bit(visits[_slot(quota, face)] // _FREE_FACE_VISITS + 1)
    origin_doublings = highest_bit(visits[_slot(quota, origin) + 1] // _FREE_ORIGIN_VISITS + 1)
    return int(style.face_boredom * face_doublings + style.origin_boredom * origin_doublings)


@kernel
def _count_slots(quota: int) -> int:
    return min(quota * COUNTS_PER_NODE // 2, 1 << FACE_BITS)


@kernel
def _slot(quota: int, face: int) -> int:
    return 2 * ((face * _count_slots(quota)) >> FACE_BITS)
