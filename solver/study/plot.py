"""A picture of a study: its interval as it narrows, and the effort that its deals took."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from solver.extras import require
from solver.formats.output import open_output
from solver.game.errors import BadInput
from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.summary import describe_rate, describe_study
from solver.study.win_rate import Report

KINDS = ("png", "svg", "pdf")
COLOURS = {WON: "#0072b2", LOST: "#d55e00", UNKNOWN: "#555555"}  # told apart with any colour vision
BINS_A_DECADE = 5
MARGIN = 1.2


@contextmanager
def open_plot(path: str | Path | None) -> Iterator[Callable[[Report], None]]:
    """A function that draws a report into the file, if there is one. Whatever stands in its way is refused at once."""
    if path is None:
        yield lambda report: None
        return
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise BadInput(f"a plot's name must end in .png, .svg or .pdf, and {str(path)!r} does not")
    figure = require("matplotlib.figure", extra="plot", option="`plot`").Figure((11, 4.6), layout="constrained")

    def draw(report: Report) -> None:
        if not report.deals:
            raise BadInput("the store holds no deals yet, so there is nothing to plot")
        figure.suptitle(f"{describe_study(report)}\n{describe_rate(report)}", wrap=True)
        for axes, panel in zip(figure.subplots(1, 2), (_draw_interval, _draw_effort), strict=True):
            axes.set_xscale("log")
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(alpha=0.25)
            panel(axes, report)
            axes.legend(frameon=False)
        figure.savefig(stream.buffer, format=kind, dpi=130)

    with open_output(path) as stream:
        yield draw


def _draw_interval(axes: Any, report: Report) -> None:
    # Earlier intervals are so wide that they would flatten the rest.
    history = [tally for tally in report.history if 100 * tally.deals >= report.deals]
    deals = [tally.deals for tally in history]
    lows, highs = zip(*(tally.interval(report.confidence) for tally in history), strict=True)
    label = f"{100 * report.confidence:g}% interval"
    axes.set_xlim(deals[0] / MARGIN, deals[-1] * MARGIN)  # a short study has one point, and no range of its own
    axes.fill_between(deals, lows, highs, color=COLOURS[WON], alpha=0.2, linewidth=0, label=label)
    axes.vlines(report.deals, report.low, report.high, color=COLOURS[WON], linewidth=2)
    rates = [tally.won / tally.deals for tally in history]
    axes.plot(deals, rates, color=COLOURS[WON], marker="o", markevery=[-1], label=report.player.verdicts[WON])
    if report.unknown:
        hopes = [1 - tally.lost / tally.deals for tally in history]
        axes.plot(deals, hopes, color=COLOURS[UNKNOWN], linestyle="--", label="winnable or unknown")
    axes.yaxis.set_major_formatter(lambda rate, _: f"{100 * rate:.10g}%")
    axes.set(xlabel="deals played", ylabel="win rate")


def _draw_effort(axes: Any, report: Report) -> None:
    spreads = report.effort.values()
    least, most = max(1, min(map(min, spreads))), max(1, max(map(max, spreads)))
    first, last = (math.floor(BINS_A_DECADE * math.log10(positions)) for positions in (least, most))
    edges = [10 ** (step / BINS_A_DECADE) for step in range(first - 1, last + 3)]
    for end, colour in COLOURS.items():
        if effort := report.effort.get(verdict := report.player.verdicts[end]):
            positions, deals = [max(1, positions) for positions in effort], list(effort.values())
            style = {"facecolor": (colour, 0.3), "edgecolor": colour, "label": f"{verdict} ({effort.total():,})"}
            axes.hist(positions, edges, weights=deals, histtype="stepfilled", log=True, **style)
    axes.set(xlabel="positions searched for a deal", ylabel="deals", ylim=(0.5, None))
