"""The finder: a best-first search that takes one stock row at a time. It finds lines and proves nothing.

Each stage spends a quota of positions between two rows, cheapest first. Every position that can deal offers the result
to the next stage. A move waits in the queue unplayed, so the many that are never reached cost almost nothing.

A style with a `width` searches each stage as a beam instead: that many positions after one move, that many after two,
and so on. Lines then compete with others of their own length, which is the way to find short ones.
"""

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import LANES, copy, count_bits, scale, scramble
from solver.engine.core.jit import Array, Bits, Record, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, legal_moves, promising_moves
from solver.engine.core.position import DEAL, POSITION, REMOVE, card_of, is_shift, is_won, play, rank, too_few_cards
from solver.engine.finder.evaluation import (
    SCORE,
    assess,
    count_move,
    deal_cost,
    fits_after,
    fitting_columns,
    is_break,
    shift_cost,
)
from solver.engine.prover.deadend import DIGS, is_dead_end

ITEMS_PER_NODE = 4  # room for queued moves; any beyond are dropped
SLOTS_PER_NODE = 5  # for each position of a quota: four to remember keys, and one to count sets of breaks
_ROOMY = 2  # With this many spare floors, searching is quicker than counting on.
_REMOVAL_GAIN = 100

NODE = fields(position=POSITION, score=SCORE, parent=np.int32, move=np.int32, length=np.int32, fits=np.int32)
FINDER = fields(
    positions=np.int64,
    nodes=np.int64,  # in use
    items=np.int64,  # in use; a node's deal has the item of the node's own number
    quota=np.int64,
    rows=(queue.QUEUE, 2),  # for this stage and the next
    layers=(queue.QUEUE, 2),  # for this layer of a beam and the next
    moves=(np.int32, MAX_MOVES),
    row=(np.uint8, LANES),  # the next cards to be dealt
    digs=DIGS,
)


@routine
def find(
    game: Record,
    style: Record,
    root: Record,
    budget: int,
    halt: Array,
    work: Record,
    nodes: Array,
    items: Array,
    slots: Array,
) -> int:
    """Return the number of a node that is won, or 0."""
    copy(nodes[0].position, root)
    assess(game, style, root, nodes[0].score)
    nodes[0].move = nodes[0].length = work.nodes = 0
    first_rows = (root.undealt + game.columns - 1) // game.columns
    queue.clear(work.rows[first_rows & 1], nodes[0].score.cost)
    for rows in range(first_rows, -1, -1):
        now, later = work.rows[rows & 1], work.rows[~rows & 1]
        left = _begin_stage(style, work, rows, nodes[max(work.nodes - 1, 0)], slots, later)
        if not left:
            break
        if rows == first_rows:
            _is_new(work, slots, nodes[0].score.key)
            _expand(game, style, work, nodes[0], items, slots, now, later)
        layer, layer_end = 0, left - style.width
        following = work.layers[0] if style.width else now
        while left:
            if style.width and (left == layer_end or queue.is_empty(now)):
                layer, layer_end = layer + 1, left - style.width
                now, following = following, work.layers[layer & 1]
                queue.clear(following, _priority(style, nodes[work.nodes - 1]))
            if queue.is_empty(now):
                break
            item = queue.pop(now, items)
            node, move = nodes[work.nodes], item.move
            if not _branch(game, style, work, slots, item, nodes[np.uint32(item.parent)], node):
                continue
            left -= 1
            if play(game, node.position, move):
                if is_won(game, node.position):
                    return int(work.nodes)
                if too_few_cards(game, node.position, 0):
                    continue
                assess(game, style, node.position, node.score)
            if move == DEAL and is_dead_end(game, node.position, work.digs, style.bound_effort, _ROOMY):
                continue
            if work.positions >= budget or halt[0]:
                return 0
            _expand(game, style, work, node, items, slots, following, later)
    return 0


@kernel
def _begin_stage(style: Record, work: Record, rows: int, latest: Record, slots: Array, later: Record) -> int:
    """Forget the last stage, and return this one's quota."""
    # A board from a file may have more rows than the style has room for.
    work.quota = max(min(style.quota[min(rows, len(style.quota) - 1)], style.size - work.nodes - 2), 0)
    work.items = style.size
    for index in range(SLOTS_PER_NODE * work.quota):
        slots[index] = 0
    queue.clear(later, _priority(style, latest))
    queue.clear(work.layers[0], _priority(style, latest))
    return int(work.quota)


@kernel
def _branch(
    game: Record, style: Record, work: Record, slots: Array, item: Record, parent: Record, node: Record
) -> bool:
    """Set up a node for a queued move to be played on, unless this stage has been where the move leads."""
    move = item.move
    copy(node.score, parent.score)
    count_move(game, style, parent.position, node.score, move)
    fits = fits_after(game, parent.position, work.row, parent.fits, move) if style.foresight else 0
    if rank(move) != REMOVE and not _is_new(work, slots, node.score.key + scramble(fits)):
        return False
    copy(node.position, parent.position)
    node.parent, node.move, node.length = item.parent, move, parent.length + (rank(move) != REMOVE)
    return True


@kernel
def trace(nodes: Array, last: int, line: Array) -> int:
    """Write the moves that lead to a node, and return how many."""
    length, index = 0, last
    while index:
        length, index = length + 1, nodes[index].parent
    for place in range(length - 1, -1, -1):
        line[place], last = nodes[last].move, nodes[last].parent
    return length


@routine
def _expand(
    game: Record, style: Record, work: Record, node: Record, items: Array, slots: Array, now: Record, later: Record
) -> None:
    """Keep the newest node, and queue its moves."""
    position, number = node.position, work.nodes
    work.nodes += 1
    work.positions += 1
    count = legal_moves(game, position, work.moves) if style.every_move else promising_moves(game, position, work.moves)
    # Rearranging is endless, so it gets dearer the longer the search stays with the same breaks.
    counter = 4 * work.quota + scale(node.score.breaks, work.quota)
    slots[counter] += 1
    priority, bored = _priority(style, node), slots[counter] * style.boredom >> 4
    node.fits = fitting_columns(game, position, work.row) if style.foresight else 0
    for index in range(count):
        move = work.moves[index]
        if move == DEAL:
            items[number].parent, items[number].move = number, move
            queue.push(later, items, number, priority + deal_cost(game, style, position, node.score) + (bored >> 1))
        elif work.items < ITEMS_PER_NODE * style.size:
            card, change = card_of(move), -_REMOVAL_GAIN
            if is_shift(move):
                if card == card_of(node.move):  # The parent has already offered this group's moves.
                    continue
                change = shift_cost(game, style, position, node.score, move)
                if style.foresight:
                    change -= style.foresight * count_bits(fits_after(game, position, work.row, node.fits, move))
                change += 0 if is_break(game, card, position.below[card]) else bored
            items[work.items].parent, items[work.items].move = number, move
            queue.push(now, items, work.items, priority + change)
            work.items += 1


@kernel
def _priority(style: Record, node: Record) -> int:
    return int(node.score.cost + (node.length * style.step >> 4))


@kernel
def _is_new(work: Record, slots: Array, key: Bits) -> bool:
    """Note a key for this stage. A few bits of it are enough, since a false match only loses one position."""
    mark, size = np.uint32(key >> np.uint64(8)) | np.uint32(1), 4 * work.quota
    index = scale(key, size)
    while slots[index]:
        if slots[index] == mark:
            return False
        index = index + 1 if index + 1 < size else 0
    slots[index] = mark
    return True
