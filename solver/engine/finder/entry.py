"""The finder's door from Python: try the quick ways to win on one deal after another."""

import numpy as np

from solver.engine.core.jit import Array, Record, entry, record
from solver.engine.core.position import is_won
from solver.engine.core.queue import ITEM
from solver.engine.finder.playout import MAX_PLAYOUT, PLAYOUT, play_out
from solver.engine.finder.search import FINDER, ITEMS_PER_NODE, NODE, SLOTS_PER_NODE, find, trace

NO_LINE = -1


class Workspace:
    """The arrays for finding with at most `size` positions. Only the part that a search touches takes up memory."""

    def __init__(self, size: int) -> None:
        self.line, self.finder = np.empty(size + MAX_PLAYOUT, np.int32), record(FINDER)
        self.arrays = (
            record(PLAYOUT),
            self.finder,
            np.empty(size, NODE),
            np.empty(ITEMS_PER_NODE * size, ITEM),
            np.empty(SLOTS_PER_NODE * size, np.uint32),
            self.line,
        )

    @staticmethod
    def bytes_for(size: int) -> int:
        return size * (NODE.itemsize + ITEMS_PER_NODE * ITEM.itemsize + 4 * SLOTS_PER_NODE + 4)


@entry
def sweep(
    game: Record,
    whims: Array,
    styles: Array,
    budget: int,
    halt: Array,
    roots: Array,
    wanted: Array,
    positions: Array,
    playout: Record,
    finder: Record,
    nodes: Array,
    items: Array,
    slots: Array,
    line: Array,
) -> tuple[int, int]:
    """Give each deal a playout for each whim and then a search in each style, until it is won, and note its positions.

    Return at the first deal that is not won or whose line is `wanted`, with its index and its line's length.
    """
    for index in range(len(roots)):
        root, length = roots[index], 0 if is_won(game, roots[index]) else NO_LINE
        finder.positions = 0
        for go in range(len(whims)):
            if length == NO_LINE and finder.positions < budget:
                play_out(game, root, whims[go], playout, line)
                finder.positions += playout.length
                length = playout.length if is_won(game, playout.position) and finder.positions <= budget else NO_LINE
        for attempt in range(len(styles)):
            if length == NO_LINE and finder.positions < budget:
                winner = find(game, styles[attempt], root, budget, halt, finder, nodes, items, slots)
                length = trace(nodes, winner, line) if winner else NO_LINE
        positions[index] = min(finder.positions, budget)
        if length == NO_LINE or wanted[index]:
            return index, length
    return len(roots), NO_LINE
