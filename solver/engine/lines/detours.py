"""Straighten the long wanderings that a depth-first line makes between one row and the next."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import LANES, copy
from solver.engine.core.jit import Array, Record, entry, fields, kernel, record
from solver.engine.core.keys import KEY, SUMS, Terms, compute_key, random_terms
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.position import DEAL, EXACT, POSITION, Game, Position, play
from solver.engine.core.table import insert
from solver.engine.core.trace import trace

_LONG = 16  # moves in a stretch that is worth a search
_NODES, _NODES_PER_MOVE, _ALL_NODES = 30_000, 400, 2_500_000  # for one search, and for all on a line

_Node: TypeAlias = Record
_NODE = fields(position=POSITION, parent=np.int32, move=np.int32, length=np.int32)
_Work: TypeAlias = Record
_WORK = fields(goal=POSITION, sums=SUMS, goal_key=KEY, spent=np.int64, queue=queue.QUEUE, moves=(np.int32, MAX_MOVES))


def straighten(game: Game, root: Position, line: Array, in_time: Callable[[], bool]) -> Array:
    """A line that passes through the same position at each row, by shorter routes where a brief search finds them."""
    work, route = record(_WORK), np.empty(_NODES, np.int32)
    nodes, items, table = np.empty(_NODES, _NODE), np.empty(_NODES, queue.ITEM), np.empty(2 * _NODES, KEY)

    def shorter(stretch: Array) -> Array:
        """Walk `here` along a stretch, and return the best route for it. What cannot be bettered whole is halved."""
        search = len(stretch) > _LONG and work["spent"] < _ALL_NODES and in_time()
        size = min(MAX_MOVES + _NODES_PER_MOVE * len(stretch), _NODES)
        length = _walk(game, random_terms(), here, stretch, search, work, route, nodes[:size], items, table[: 2 * size])
        if length >= 0:
            return route[:length].copy() if length < len(stretch) else stretch
        return np.concatenate([shorter(half) for half in np.array_split(stretch, 2)])

    while True:
        here, rows, before = np.array([root], POSITION)[0], np.flatnonzero(line == DEAL), len(line)
        line = np.concatenate([shorter(stretch) for stretch in np.split(line, np.union1d(rows, rows + 1))])
        if len(line) == before:
            return line


@entry
def _walk(
    game: Game,
    terms: Terms,
    here: Position,
    stretch: Array,
    search: bool,
    work: _Work,
    route: Array,
    nodes: Array,
    items: Array,
    table: Array,
) -> int:
    """Move `here` to the end of a stretch and return the length of a route there, or stay and return -1."""
    copy(work.goal, here)
    for index in range(len(stretch)):
        play(game, work.goal, stretch[index])
    length = _route(game, terms, here, work, route, nodes, items, table) if search else len(stretch)
    if search and not 0 <= length < len(stretch):
        return -1
    copy(here, work.goal)
    return length


@kernel
def _route(
    game: Game, terms: Terms, start: Position, work: _Work, route: Array, nodes: Array, items: Array, table: Array
) -> int:
    """Search toward the goal, first where the fewest cards are out of place."""
    for slot in range(len(table)):
        table[slot].low = 0
    compute_key(game, terms, work.goal, EXACT, work.sums)
    copy(work.goal_key, work.sums.key)
    copy(nodes[0].position, start)
    nodes[0].length = items[0].parent = 0
    queue.clear(work.queue, 0)
    queue.push(work.queue, items, 0, 0)
    count = 1
    while not queue.is_empty(work.queue) and count + MAX_MOVES < len(nodes):
        number = queue.pop(work.queue, items).parent
        for index in range(legal_moves(game, nodes[number].position, work.moves)):
            node, move = nodes[count], work.moves[index]
            work.spent += 1
            copy(node.position, nodes[number].position)
            play(game, node.position, move)
            compute_key(game, terms, node.position, EXACT, work.sums)
            if move != DEAL and insert(table, work.sums.key):
                node.parent, node.move, node.length = number, move, nodes[number].length + 1
                if work.sums.key.low == work.goal_key.low and work.sums.key.high == work.goal_key.high:
                    return trace(nodes, count, route)
                items[count].parent = count
                queue.push(work.queue, items, count, node.length + 3 * _misplaced(node.position, work.goal))
                count += 1
    return -1


@kernel
def _misplaced(position: Position, goal: Position) -> int:
    count = 0
    for card in range(len(position.below)):
        count += position.below[card] != goal.below[card]
    for column in range(LANES):
        count += position.top[column] != goal.top[column]
    return count
