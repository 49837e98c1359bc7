"""What a store holds."""

from pathlib import Path
from typing import TextIO

from solver.study.exports import row_writer
from solver.study.plot import draw_report, open_plot
from solver.study.statistics import CONFIDENCE, check_confidence
from solver.study.win_rate import Report


def report(
    store: str | Path, *, confidence: float = CONFIDENCE, csv: TextIO | None = None, plot: str | Path | None = None
) -> Report:
    """The win rate in a store, the seeds that were not won, and the effort spent. The study may still be running.

    `csv` gets a row for each deal. `plot` names a PNG, SVG or PDF file for a picture of the interval and the effort.
    """
    from solver.study.store.files import open_store
    from solver.study.survey import survey

    check_confidence(confidence)
    with open_store(Path(store)) as stored, open_plot(plot, draw_report) as draw:
        found = survey(stored, confidence, row_writer(csv, stored.player, stored.fingerprint))
        draw(found)
    return found
