"""Rearranging is endless, so it gets dearer the longer a stage stays with the same breaks."""

from solver.engine.core.intrinsics import scale
from solver.engine.core.jit import Array, kernel
from solver.engine.finder.evaluation import Score, Style


@kernel
def forget_visits(visits: Array, quota: int) -> None:
    for slot in range(quota):
        visits[slot] = 0


@kernel
def count_visit(style: Style, visits: Array, quota: int, score: Score) -> int:
    """Count one more position with these breaks, and return what that adds to the cost of rearranging it."""
    slot = scale(score.breaks, quota)
    visits[slot] += 1
    return int((visits[slot] * style.boredom) >> 4)
