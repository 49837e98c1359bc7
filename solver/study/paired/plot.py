"""A picture of a comparison: the difference as its interval narrows, and how the pairs ended."""

from typing import Any

from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.paired.comparison import Comparison
from solver.study.paired.summary import describe_difference, describe_side, outcomes
from solver.study.plot import COLOURS, draw_narrowing, two_panels

BAR_COLOURS = "#bbbbbb", COLOURS[LOST], COLOURS[WON], "#bbbbbb", COLOURS[UNKNOWN]


def draw_comparison(figure: Any, found: Comparison) -> None:
    title = f"First: {describe_side(found.first)}\nSecond: {describe_side(found.second)}\n{describe_difference(found)}"
    left, right = two_panels(figure, title)
    _draw_difference(left, found)
    _draw_outcomes(right, found)


def _draw_difference(axes: Any, found: Comparison) -> None:
    draw_narrowing(axes, found.history, found.confidence, lambda pairs: pairs.difference, "difference")
    axes.axhline(0, color="black", linewidth=0.8)
    axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 12):+.10g}" if abs(share) > 1e-14 else "0")
    axes.set(xlabel="deals paired", ylabel="second less first, in percentage points")
    axes.legend(frameon=False)


def _draw_outcomes(axes: Any, found: Comparison) -> None:
    counts = outcomes(found)
    bars = axes.barh(list(counts), list(counts.values()), color=BAR_COLOURS)
    axes.bar_label(bars, [f"{deals:,}" for deals in counts.values()], padding=4)
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)  # which has room for 0
    axes.set(xlabel="deals (log scale)", xlim=(0, 10 * found.deals))
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
