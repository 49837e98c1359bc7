"""Two studies, deal by deal."""

from pathlib import Path

from solver.study.paired.comparison import Comparison
from solver.study.paired.plot import draw_comparison
from solver.study.plot import open_plot
from solver.study.statistics import CONFIDENCE, check_confidence


def compare(
    first: str | Path, second: str | Path, *, confidence: float = CONFIDENCE, plot: str | Path | None = None
) -> Comparison:
    """How much more often the study in the `second` store wins than that in the `first`, on the seeds that both hold.

    Either may still be running. `plot` names a PNG, SVG or PDF file for a picture of the difference.
    """
    from solver.study.paired.pairing import pair

    check_confidence(confidence)
    with open_plot(plot, draw_comparison) as draw:
        found = pair(Path(first), Path(second), confidence)
        draw(found)
    return found
