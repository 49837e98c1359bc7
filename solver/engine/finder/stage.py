"""One stage of the finder: a quota of positions between two rows.

Every position that can deal offers the result to the next stage. A move waits in a queue unplayed, so the many that
are never reached cost almost nothing.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import LANES, copy, count_bits, scramble
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, legal_moves, promising_moves
from solver.engine.core.position import DEAL, POSITION, REMOVE, Game, card_of, is_shift, is_won, lacks_cards, play, rank
from solver.engine.core.queue import Item, Queue
from solver.engine.finder.boredom import count_visit, forget_visits
from solver.engine.finder.evaluation import (
    SCORE,
    Style,
    assess,
    count_move,
    deal_cost,
    fits_after,
    fitting_columns,
    is_break,
    shift_cost,
)
from solver.engine.finder.seen import forget_positions, is_new
from solver.engine.prover.deadend import DIGS, is_dead_end

ITEMS_PER_NODE = 4  # room for queued moves; any beyond are dropped
GO_ON, FOUND, HALTED = range(3)
_ROOMY = 2  # With this many spare floors, searching is quicker than counting on.
_REMOVAL_GAIN = 100

Node: TypeAlias = Record
NODE = fields(position=POSITION, score=SCORE, parent=np.int32, move=np.int32, length=np.int32, fits=np.int32)
Finder: TypeAlias = Record
FINDER = fields(
    positions=np.int64,
    budget=np.int64,
    nodes=np.int64,  # in use
    items=np.int64,  # in use; a node's deal has the item of the node's own number
    quota=np.int64,
    left=np.int64,  # of the quota
    rows=(queue.QUEUE, 2),  # for this stage and the next
    layers=(queue.QUEUE, 2),  # for this layer of a beam and the next
    moves=(np.int32, MAX_MOVES),
    row=(np.uint8, LANES),  # the next cards to be dealt
    digs=DIGS,
)


class Tree(NamedTuple):
    """The arrays that grow with a search's size."""

    nodes: Array
    items: Array
    seen: Array
    visits: Array


@kernel
def begin_stage(style: Style, finder: Finder, tree: Tree, rows: int, later: Queue) -> None:
    """Forget the last stage, and set the quota of the one with that many rows to come."""
    # A board from a file may have more rows than the style has room for.
    quota = min(style.quota[min(rows, len(style.quota) - 1)], style.size - finder.nodes - 2)
    finder.quota = finder.left = max(quota, 0)
    finder.items = style.size
    forget_positions(tree.seen, finder.quota)
    forget_visits(tree.visits, finder.quota)
    queue.clear(later, latest_priority(style, finder, tree))


@kernel
def visit(
    game: Game, style: Style, finder: Finder, tree: Tree, halt: Array, item: Item, now: Queue, later: Queue
) -> int:
    """Play a queued move, and queue the moves from there: a deal for `later`, and the others for `now`."""
    node, move = tree.nodes[finder.nodes], item.move
    if not _branch(game, style, finder, tree, item, node):
        return GO_ON
    finder.left -= 1
    if play(game, node.position, move):
        if is_won(game, node.position):
            return FOUND
        if lacks_cards(game, node.position):
            return GO_ON
        assess(game, style, node.position, node.score)
    if move == DEAL and is_dead_end(game, node.position, finder.digs, style.bound_effort, _ROOMY):
        return GO_ON
    if finder.positions >= finder.budget or halt[0]:
        return HALTED
    expand(game, style, finder, node, tree.items, tree.visits, now, later)
    return GO_ON


@kernel
def _branch(game: Game, style: Style, finder: Finder, tree: Tree, item: Item, node: Node) -> bool:
    """Set up a node for a queued move to be played on, unless this stage has been where the move leads."""
    parent, move = tree.nodes[np.uint32(item.parent)], item.move
    copy(node.score, parent.score)
    count_move(game, style, parent.position, node.score, move)
    fits = fits_after(game, parent.position, finder.row, parent.fits, move) if style.foresight else 0
    if rank(move) != REMOVE and not is_new(tree.seen, finder.quota, node.score.key + scramble(fits)):
        return False
    copy(node.position, parent.position)
    node.parent, node.move, node.length = item.parent, move, parent.length + (rank(move) != REMOVE)
    return True


@routine
def expand(
    game: Game, style: Style, finder: Finder, node: Node, items: Array, visits: Array, now: Queue, later: Queue
) -> None:
    """Keep the newest node, and queue its moves."""
    position, number, moves = node.position, finder.nodes, finder.moves
    finder.nodes += 1
    finder.positions += 1
    count = legal_moves(game, position, moves) if style.every_move else promising_moves(game, position, moves)
    priority, bored = _priority(style, node), count_visit(style, visits, finder.quota, node.score)
    node.fits = fitting_columns(game, position, finder.row) if style.foresight else 0
    for index in range(count):
        move = moves[index]
        if move == DEAL:
            items[number].parent, items[number].move = number, move
            queue.push(later, items, number, priority + deal_cost(game, style, position, node.score) + (bored >> 1))
        elif finder.items < ITEMS_PER_NODE * style.size:
            card, change = card_of(move), -_REMOVAL_GAIN
            if is_shift(move):
                if card == card_of(node.move):  # The parent has already offered this group's moves.
                    continue
                change = shift_cost(game, style, position, node.score, move)
                if style.foresight:
                    change -= style.foresight * count_bits(fits_after(game, position, finder.row, node.fits, move))
                change += 0 if is_break(game, card, position.below[card]) else bored
            items[finder.items].parent, items[finder.items].move = number, move
            queue.push(now, items, finder.items, priority + change)
            finder.items += 1


@kernel
def latest_priority(style: Style, finder: Finder, tree: Tree) -> int:
    return _priority(style, tree.nodes[max(finder.nodes - 1, 0)])


@kernel
def _priority(style: Style, node: Node) -> int:
    return int(node.score.cost + ((node.length * style.step) >> 4))
