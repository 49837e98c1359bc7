"""The finder's door from Python: make the same attempts on one deal after another."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from solver.engine.core.intrinsics import LANES
from solver.engine.core.jit import Array, entry, record
from solver.engine.core.position import POSITION, Game, Position, is_won
from solver.engine.finder.boredom import COUNTS_PER_NODE
from solver.engine.finder.playout import MAX_PLAYOUT, PLAYOUT, Playout, play_out
from solver.engine.finder.search import find, write_line
from solver.engine.finder.seen import SLOTS_PER_NODE
from solver.engine.finder.stage import FINDER, ITEM, ITEMS_PER_NODE, NODE, Finder, Tree

_NO_LINE = -1
_TREE = Tree(
    nodes=(NODE, 1), items=(ITEM, ITEMS_PER_NODE), seen=(np.uint32, SLOTS_PER_NODE), visits=(np.uint32, COUNTS_PER_NODE)
)


class Attempts(NamedTuple):
    """A playout for each row of whims, and then a search in each style."""

    styles: Array
    whims: Array = np.zeros((0, LANES), np.uint8)

    @property
    def size(self) -> int:
        return int(self.styles["size"].max(initial=0))


class Workspace:
    """The memory for attempts of at most `size` positions. Only the part that a search touches is taken up."""

    def __init__(self, game: Game, size: int, halt: Array, allocate: Callable[[int, Any], Array] = np.empty) -> None:
        self._game, self._halt = game, halt
        self._playout, self.finder = record(PLAYOUT), allocate(1, (np.record, FINDER))[0]
        self._tree = tuple(allocate(count * size, kind) for kind, count in _TREE)
        self._line = allocate(2 * size + MAX_PLAYOUT, np.int32)

    @staticmethod
    def bytes_for(size: int) -> int:
        return (
            FINDER.itemsize
            + MAX_PLAYOUT * np.int32().itemsize
            + size * (sum(np.dtype(kind).itemsize * count for kind, count in _TREE) + 2 * np.int32().itemsize)
        )

    def release(self) -> None:
        """Give the memory back, whoever still has a name for this workspace."""
        del self._tree, self._line

    def try_each(
        self, attempts: Attempts, budget: int, roots: Array, wanted: Array, positions: Array
    ) -> tuple[int, Array | None]:
        """Try deal after deal, noting the `positions` of each, up to the first that is not won or is `wanted`.

        Return that deal's index, and its line if it is won.
        """
        return self._run(attempts, budget, roots, wanted, positions, stops_at_failure=True)

    def win_any(self, attempts: Attempts, budget: int, roots: Array) -> tuple[int, int, Array | None]:
        """Try deal after deal until one is won. Return the positions spent on all, its index, and its line."""
        wanted, positions = np.ones(len(roots), np.bool_), np.zeros(len(roots), np.int64)
        index, line = self._run(
            attempts, budget, np.asarray(roots, POSITION), wanted, positions, stops_at_failure=False
        )
        return int(positions.sum()), index, line

    def try_one(self, attempts: Attempts, budget: int, root: Position) -> tuple[int, Array | None]:
        """The positions spent on one deal, and its line if it is won."""
        positions, _, line = self.win_any(attempts, budget, [root])
        return positions, line

    def _run(
        self, attempts: Attempts, budget: int, roots: Array, wanted: Array, positions: Array, stops_at_failure: bool
    ) -> tuple[int, Array | None]:
        self.finder.budget = budget
        deals, work = (roots, wanted, positions), (self._playout, self.finder, self._line, *self._tree)
        index, length = _try_each(self._game, *attempts, self._halt, stops_at_failure, *deals, *work)
        return index, None if length == _NO_LINE else self._line[:length].copy()


@entry
def _try_each(
    game: Game,
    styles: Array,
    whims: Array,
    halt: Array,
    stops_at_failure: bool,
    roots: Array,
    wanted: Array,
    positions: Array,
    playout: Playout,
    finder: Finder,
    line: Array,
    nodes: Array,
    items: Array,
    seen: Array,
    visits: Array,
) -> tuple[int, int]:
    tree, budget = Tree(nodes, items, seen, visits), finder.budget
    for index in range(len(roots)):
        root, length = roots[index], 0 if is_won(game, roots[index]) else _NO_LINE
        finder.positions = 0
        for go in range(len(whims)):
            if length == _NO_LINE and finder.positions < budget:
                play_out(game, root, whims[go], playout, line)
                finder.positions += playout.length
                length = playout.length if is_won(game, playout.position) and finder.positions <= budget else _NO_LINE
        for attempt in range(len(styles)):
            if length == _NO_LINE and finder.positions < budget:
                winner = find(game, styles[attempt], root, halt, finder, tree)
                length = write_line(game, styles[attempt], tree, winner, line) if winner else _NO_LINE
        positions[index] = min(finder.positions, budget)
        if stops_at_failure if length == _NO_LINE else wanted[index]:
            return index, length
    return len(roots), _NO_LINE
