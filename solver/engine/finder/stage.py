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
from solver.engine.core.position import (
    DEAL,
    POSITION,
    REMOVE,
    Game,
    Position,
    card_of,
    is_shift,
    is_won,
    lacks_cards,
    play,
    rank,
)
from solver.engine.core.queue import Queue
from solver.engine.finder.boredom import boredom, count_visit, forget_visits
from solver.engine.finder.evaluation import (
    SCORE,
    Style,
    assess,
    count_move,
    deal_changes,
    face_term,
    fits_after,
    fitting_columns,
    shift_cost,
)
from solver.engine.finder.piles import add_pile_moves, is_pile_move, play_pile
from solver.engine.finder.seen import forget_positions, is_new
from solver.engine.prover.deadend import DIGS, DIGS_PER_POSITION, is_dead_end

ITEMS_PER_NODE = 4  # room for queued moves; any beyond are dropped
GO_ON, FOUND, HALTED = range(3)
_ROOMY = 2  # With this many spare floors, searching is quicker than counting on.
_REMOVAL_GAIN = 100

Node: TypeAlias = Record
NODE = fields(position=POSITION, score=SCORE, parent=np.int32, move=np.int32, length=np.int32, fits=np.int32)
Item: TypeAlias = Record
ITEM = fields(  # a move that waits, with the face and origin that it leads to, and the boredom in its priority
    parent=np.int32, move=np.int32, next=np.int32, face=np.uint16, origin=np.uint16, boredom=np.int32
)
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
    moves=(np.int32, 2 * MAX_MOVES),  # shifts, and piles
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
    parent = tree.nodes[np.uint32(item.parent)]
    copy(node.score, parent.score)
    if is_pile_move(move):
        is_fresh, removed = _try_pile(game, style, finder, tree, parent, move, node)
    else:
        is_fresh, removed = _try_move(game, style, finder, tree, parent, move, node)
    if not is_fresh:
        return GO_ON
    node.parent, node.move = item.parent, move
    finder.left -= 1
    if removed:
        if is_won(game, node.position):
            return FOUND
        if lacks_cards(game, node.position):
            return GO_ON
        assess(game, style, node.position, node.score)
    if move == DEAL and is_hopeless(game, style, finder, node.position):
        return GO_ON
    if finder.positions >= finder.budget or halt[0]:
        return HALTED
    expand(game, style, finder, item.face, item.origin, node, tree.items, tree.visits, now, later)
    return GO_ON


@routine
def is_hopeless(game: Game, style: Style, finder: Finder, position: Position) -> bool:
    finder.digs.examined = 0
    lost = is_dead_end(game, position, finder.digs, style.bound_effort, _ROOMY)
    finder.positions += (finder.digs.examined + DIGS_PER_POSITION - 1) // DIGS_PER_POSITION
    return lost


@kernel
def _try_move(
    game: Game, style: Style, finder: Finder, tree: Tree, parent: Node, move: int, node: Node
) -> tuple[bool, bool]:
    """Play a move into a node, unless this stage has been there. Say whether it has not, and whether a run left."""
    count_move(game, style, parent.position, node.score, move)
    fits = fits_after(game, parent.position, finder.row, parent.fits, move) if style.foresight else 0
    if rank(move) != REMOVE and not is_new(tree.seen, finder.quota, node.score.key + scramble(fits)):
        return False, False
    copy(node.position, parent.position)
    node.length = parent.length + (rank(move) != REMOVE)
    return True, play(game, node.position, move)


@kernel
def _try_pile(
    game: Game, style: Style, finder: Finder, tree: Tree, parent: Node, move: int, node: Node
) -> tuple[bool, bool]:
    copy(node.position, parent.position)
    count, removed = play_pile(game, style, node.position, node.score, move, finder.moves)
    node.length = parent.length + count
    fits = fitting_columns(game, node.position, finder.row) if style.foresight else 0
    return removed or is_new(tree.seen, finder.quota, node.score.key + scramble(fits)), removed


@routine
def expand(
    game: Game,
    style: Style,
    finder: Finder,
    face: int,
    origin: int,
    node: Node,
    items: Array,
    visits: Array,
    now: Queue,
    later: Queue,
) -> None:
    """Keep the newest node, and queue its moves."""
    position, number, moves, priority = node.position, finder.nodes, finder.moves, _priority(style, node)
    finder.nodes += 1
    finder.positions += 1
    count_visit(visits, finder.quota, face, origin)
    node.fits = fitting_columns(game, position, finder.row) if style.foresight else 0
    count = legal_moves(game, position, moves) if style.every_move else promising_moves(game, position, moves)
    if not style.width and node.length < style.size:  # A beam counts single shifts, and a line has only so much room.
        count = add_pile_moves(game, position, moves, count)
    for index in range(count):
        move = moves[index]
        if move == DEAL:
            cost, covers = deal_changes(game, style, position, node.score)
            _fill(items[number], number, move, face ^ covers, face, 0)
            queue.push(later, items, number, priority + cost)
        elif finder.items < ITEMS_PER_NODE * style.size:
            card, change, next_face = card_of(move), -_REMOVAL_GAIN, face
            if is_shift(move):
                if card == card_of(node.move):  # The parent has already offered this group's moves.
                    continue
                change = shift_cost(game, style, position, node.score, move)
                if style.foresight:
                    change -= style.foresight * count_bits(fits_after(game, position, finder.row, node.fits, move))
                next_face ^= face_term(game, card, position.below[card])
            bored = boredom(style, visits, finder.quota, next_face, origin)
            _fill(items[finder.items], number, move, next_face, origin, bored)
            queue.push(now, items, finder.items, priority + change + bored)
            finder.items += 1


@kernel
def _fill(item: Item, parent: int, move: int, face: int, origin: int, bored: int) -> None:
    item.parent, item.move, item.face, item.origin, item.boredom = parent, move, face, origin, bored


@kernel
def latest_priority(style: Style, finder: Finder, tree: Tree) -> int:
    return _priority(style, tree.nodes[max(finder.nodes - 1, 0)])


@kernel
def _priority(style: Style, node: Node) -> int:
    return int(node.score.cost + ((node.length * style.step) >> 4))
