"""Look for a shorter win, with searches that pay for every move they make."""

from itertools import cycle

import numpy as np

from solver.engine.bench import Bench
from solver.engine.core.jit import Array, Record
from solver.engine.core.position import DEAL, REMOVE
from solver.engine.finder.styles import LARGEST_SIZE, sized_style, weights_for
from solver.engine.lines.tidy import position_after, tidy
from solver.engine.schedule import NO_WHIMS, Find
from solver.results.verdict import Verdict

_ATTEMPTS = 10  # of full size, that the positions are shared among
_ROWS_KEPT = (0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5)  # Each attempt starts after this many rows of the best line so far.


def shorten(bench: Bench, root: Record, line: Array, positions: int) -> Array:
    """The shortest line found within that many positions, which may be the one given."""
    weights, size = weights_for(bench.rules, "short"), min(positions // _ATTEMPTS + 100, LARGEST_SIZE)
    best = tidy(bench.game, root, line)
    with bench.ledger.account() as account, bench.workspace(LARGEST_SIZE, account) as workspace:
        for attempt, rows in enumerate(cycle(_ROWS_KEPT)):
            if positions <= 0:
                break
            starts = [0, *np.flatnonzero(best == DEAL) + 1]
            kept = best[: starts[min(rows, len(starts) - 1)]]
            step = Find(NO_WHIMS, sized_style(bench.rules, weights, attempt, size))
            finding = bench.find(step, position_after(bench.game, root, kept), positions, workspace)
            positions -= max(finding.positions, size // _ATTEMPTS)  # Small games run out of positions to search.
            if finding.verdict is Verdict.WINNABLE:
                best = min(best, tidy(bench.game, root, np.concatenate([kept, finding.line])), key=_length)
    return best


def _length(line: Array) -> int:
    return int(np.count_nonzero(line & 15 != REMOVE))
