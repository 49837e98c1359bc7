"""Look for a shorter win, with searches that pay for every move they make."""

from collections.abc import Callable
from itertools import cycle

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.packing import pack_rules
from solver.engine.core.position import DEAL, REMOVE, Position
from solver.engine.finder.attempts import Attempts, Workspace
from solver.engine.finder.styles import LARGEST_SIZE, sized_style, weights_for
from solver.engine.lines.tidy import position_after, tidy
from solver.game.rules import Rules

_ATTEMPTS = 10  # of full size, that the positions are shared among
_ROWS_KEPT = (0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5)  # Each attempt starts after this many rows of the best line so far.


def shorten(
    rules: Rules, root: Position, line: Array, positions: int, workspace: Workspace, in_time: Callable[[], bool]
) -> Array:
    """The shortest line found within that many positions, which may be the one given."""
    game, weights = pack_rules(rules), weights_for(rules, "short")
    size, best = _quota(positions), tidy(game, root, line, in_time)
    for attempt, rows in enumerate(cycle(_ROWS_KEPT)):
        if not in_time() or positions <= 0:
            break
        starts = [0, *np.flatnonzero(best == DEAL) + 1]
        kept = best[: starts[min(rows, len(starts) - 1)]]
        attempts = Attempts(sized_style(rules, weights, attempt, size))
        spent, rest = workspace.try_one(attempts, positions, position_after(game, root, kept))
        positions -= max(spent, size // _ATTEMPTS)  # Small games run out of positions to search.
        if rest is not None:
            best = min(best, tidy(game, root, np.concatenate([kept, rest]), in_time), key=_length)
    return best


def shortening_size(positions: int) -> int:
    """The size of the workspace that `shorten` needs. Each stage's quota is rounded up a little."""
    return min(2 * _quota(positions) + 1000, LARGEST_SIZE)


def _quota(positions: int) -> int:
    return min(positions // _ATTEMPTS + 100, LARGEST_SIZE)


def _length(line: Array) -> int:
    return int(np.count_nonzero((line & 15) != REMOVE))
