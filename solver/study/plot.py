"""A picture of a study: its interval as it narrows, and the effort that its deals took."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, TypeVar

from solver.extras import require
from solver.formats.output import open_output
from solver.game.errors import BadInput
from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.statistics import Interval
from solver.study.summary import describe_rate, describe_study
from solver.study.win_rate import Report

KINDS = ("png", "svg", "pdf")
COLOURS = {WON: "#0072b2", LOST: "#d55e00", UNKNOWN: "#555555"}  # told apart with any colour vision
BINS_A_DECADE = 5
MARGIN = 1.2


class Sample(Protocol):
    @property
    def deals(self) -> int: ...

    def interval(self, confidence: float) -> Interval: ...


Found = TypeVar("Found")
Counts = TypeVar("Counts", bound=Sample)


@contextmanager
def open_plot(path: str | Path | None, picture: Callable[[Any, Found], None]) -> Iterator[Callable[[Found], None]]:
    """A function that draws a picture into the file, if there is one. Whatever stands in its way is refused at once."""
    if path is None:
        yield lambda found: None
        return
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in KINDS:
        raise BadInput(f"a plot's name must end in .png, .svg or .pdf, and {str(path)!r} does not")
    figure = require("matplotlib.figure", extra="plot", option="`plot`").Figure((11, 4.6), layout="constrained")

    def draw(found: Found) -> None:
        picture(figure, found)
        figure.savefig(stream.buffer, format=kind, dpi=130)

    with open_output(path) as stream:
        yield draw


def two_panels(figure: Any, title: str) -> Any:
    figure.suptitle(title, wrap=True)
    panels = figure.subplots(1, 2)
    for axes in panels:
        axes.set_xscale("log")
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
        axes.grid(alpha=0.25)
    return panels


def draw_narrowing(
    axes: Any, history: Sequence[Counts], confidence: float, value: Callable[[Counts], float], label: str
) -> list[Counts]:
    """Draw a figure and its interval as deals were added. Returns the part of the history that is shown."""
    # Earlier intervals are so wide that they would flatten the rest.
    shown = [counts for counts in history if 100 * counts.deals >= history[-1].deals]
    deals = [counts.deals for counts in shown]
    lows, highs = zip(*(counts.interval(confidence) for counts in shown), strict=True)
    colour = COLOURS[WON]
    axes.set_xlim(deals[0] / MARGIN, deals[-1] * MARGIN)  # a short study has one point, and no range of its own
    axes.fill_between(deals, lows, highs, color=colour, alpha=0.2, linewidth=0, label=f"{100 * confidence:g}% interval")
    axes.vlines(deals[-1], lows[-1], highs[-1], color=colour, linewidth=2)
    axes.plot(deals, list(map(value, shown)), color=colour, marker="o", markevery=[-1], label=label)
    return shown


def draw_report(figure: Any, report: Report) -> None:
    if not report.deals:
        raise BadInput("the store holds no deals yet, so there is nothing to plot")
    who = f", fingerprint {report.fingerprint}" if report.fingerprint else ""
    panels = two_panels(figure, f"{describe_study(report)}{who}\n{describe_rate(report)}")
    for axes, panel in zip(panels, (_draw_interval, _draw_effort), strict=True):
        panel(axes, report)
        axes.legend(frameon=False)


def _draw_interval(axes: Any, report: Report) -> None:
    won = report.player.verdicts[WON]
    history = draw_narrowing(axes, report.history, report.confidence, lambda tally: tally.won / tally.deals, won)
    if report.unknown:
        deals, hopes = [tally.deals for tally in history], [1 - tally.lost / tally.deals for tally in history]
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
