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
from solver.engine.finder.tree import FINDER, ITEM, ITEMS_PER_NODE, NODE, Finder, Tree

NO_LINE = -1
_USUAL_LINE = 200  # moves; longer ones only fill a block's room sooner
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

    def try_each(self, attempts: Attempts, budget: int, roots: Array) -> tuple[Array, Array, Array]:
        """Try every deal. Return the positions spent on each, each line's length or NO_LINE, and the lines in a row."""
        positions, lengths = np.zeros((2, len(roots)), np.int64)
        lines, done = [], 0
        while done < len(roots):
            room = np.empty(len(self._line) + _USUAL_LINE * (len(roots) - done), np.int32)
            tried, used = self._run(attempts, budget, roots[done:], positions[done:], lengths[done:], room, False)
            lines.append(room[:used])
            done += tried
        return positions, lengths, lines[0] if len(lines) == 1 else np.concatenate(lines)

    def win_any(self, attempts: Attempts, budget: int, roots: Array) -> tuple[int, int, Array | None]:
        """Try deal after deal until one is won. Return the positions spent on all, its index, and its line."""
        positions, lengths = np.zeros((2, len(roots)), np.int64)
        tried, used = self._run(attempts, budget, np.asarray(roots, POSITION), positions, lengths, self._line, True)
        if not tried or lengths[tried - 1] == NO_LINE:
            return int(positions.sum()), tried, None
        return int(positions.sum()), tried - 1, self._line[:used].copy()

    def try_one(self, attempts: Attempts, budget: int, root: Position) -> tuple[int, Array | None]:
        """The positions spent on one deal, and its line if it is won."""
        positions, _, line = self.win_any(attempts, budget, [root])
        return positions, line

    def _run(
        self, attempts: Attempts, budget: int, roots: Array, positions: Array, lengths: Array, lines: Array, one: bool
    ) -> tuple[int, int]:
        """Stop after `one` win, or when `lines` may lack room. Return how many deals were tried, and moves written."""
        self.finder.budget = budget
        deals, work = (roots, positions, lengths), (self._playout, self.finder, lines, *self._tree)
        return _try_each(self._game, *attempts, self._halt, one, len(lines) - len(self._line), *deals, *work)


@entry
def _try_each(
    game: Game,
    styles: Array,
    whims: Array,
    halt: Array,
    one: bool,
    spare: int,
    roots: Array,
    positions: Array,
    lengths: Array,
    playout: Playout,
    finder: Finder,
    lines: Array,
    nodes: Array,
    items: Array,
    seen: Array,
    visits: Array,
) -> tuple[int, int]:
    tree, budget, used = Tree(nodes, items, seen, visits), finder.budget, 0
    for index in range(len(roots)):
        line = lines[used:]
        root, length = roots[index], 0 if is_won(game, roots[index]) else NO_LINE
        finder.positions = 0
        for go in range(len(whims)):
            if length == NO_LINE and finder.positions < budget:
                play_out(game, root, whims[go], playout, line)
                finder.positions += playout.length
                length = playout.length if is_won(game, playout.position) and finder.positions <= budget else NO_LINE
        for attempt in range(len(styles)):
            if length == NO_LINE and finder.positions < budget:
                winner = find(game, styles[attempt], root, halt, finder, tree)
                length = write_line(game, styles[attempt], finder, tree, winner, line) if winner else NO_LINE
        positions[index], lengths[index] = min(finder.positions, budget), length
        used += max(length, 0)
        if used > spare or (one and length != NO_LINE):
            return index + 1, used
    return len(roots), used
