"""One stage of the finder: a quota of positions between two rows.

Every position that can deal offers the result to the next stage. A move waits in a queue unplayed, so the many that
are never reached cost almost nothing.
"""

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import copy, count_bits, scramble
from solver.engine.core.jit import Array, kernel, routine
from solver.engine.core.movegen import legal_moves, promising_moves
from solver.engine.core.position import DEAL, REMOVE, Game, card_of, count_of, is_shift, is_won, lacks_cards, play, rank
from solver.engine.core.queue import Queue
from solver.engine.finder.boredom import boredom, count_visit, forget_visits
from solver.engine.finder.evaluation import (
    Style,
    assess,
    count_move,
    deal_changes,
    face_term,
    fits_after,
    fitting_columns,
    shift_cost,
)
from solver.engine.finder.foresee import HOPEFUL, UNKNOWN, is_doomed, is_hopeless, promise_of_deal, weighs_deals
from solver.engine.finder.piles import RUN_LEFT, STUCK, SWAP, add_pile_moves, is_pile_move, play_pile, swap_cost
from solver.engine.finder.purposes import EXIT, GAIN, delay, idle_after, purpose_of
from solver.engine.finder.seen import forget_positions, is_new
from solver.engine.finder.tree import ITEMS_PER_NODE, Finder, Item, Node, Tree

GO_ON, FOUND, HALTED = range(3)
_REMOVAL_GAIN = 100


@kernel
def begin_stage(style: Style, finder: Finder, tree: Tree, rows: int, later: Queue) -> None:
    """Forget the last stage, and set the quota of the one with that many rows to come."""
    # A board from a file may have more rows than the style has room for.
    quota = min(style.quota[min(rows, len(style.quota) - 1)], style.size - finder.nodes - 2)
    finder.quota = finder.left = max(quota, 0)
    finder.items = style.size
    finder.trust = style.trust if finder.nodes and weighs_deals(style, rows) else 0
    forget_positions(tree.seen, finder.quota)
    forget_visits(tree.visits, finder.quota)
    queue.clear(later, _priority(style, tree.nodes[max(finder.nodes - 1, 0)], 0))


@kernel
def weigh_deal(game: Game, style: Style, finder: Finder, tree: Tree, item: Item, now: Queue) -> None:
    """Queue a deal again, by its promise."""
    parent, dealt = tree.nodes[np.uint32(item.parent)], tree.nodes[finder.nodes]
    item.promise = promise_of_deal(game, style, finder, parent, dealt)
    dealt.goal, dealt.length = dealt.score.cost - item.promise, parent.length
    queue.push(now, tree.items, item.parent, _priority(style, dealt, finder.trust) + item.boredom)


@kernel
def visit(
    game: Game, style: Style, finder: Finder, tree: Tree, halt: Array, item: Item, now: Queue, later: Queue
) -> int:
    """Play a queued move, and queue the moves from there: a deal for `later`, and the others for `now`."""
    node, move = tree.nodes[finder.nodes], item.move
    parent = tree.nodes[np.uint32(item.parent)]
    if is_doomed(game, style, finder, tree.nodes, parent):
        return GO_ON
    copy(node.score, parent.score)
    if is_pile_move(move):
        is_fresh, removed = _try_pile(game, style, finder, tree, parent, move, node)
    else:
        is_fresh, removed = _try_move(game, style, finder, tree, parent, move, node)
    if not is_fresh:
        return GO_ON
    finder.left -= 1
    purpose = EXIT if removed else purpose_of(game, parent.position, move)
    node.parent, node.move, node.idle = item.parent, move, idle_after(parent.idle, purpose)
    node.exit, node.doubt = finder.nodes if purpose == EXIT else parent.exit, HOPEFUL if move == DEAL else 0
    node.goal = node.score.cost - item.promise if move == DEAL else parent.goal
    if removed:
        if is_won(game, node.position):
            return FOUND
        if lacks_cards(game, node.position):
            return GO_ON
        assess(game, style, node.position, node.score)
    if move == DEAL and is_hopeless(game, style, finder, node.position):
        return GO_ON
    if must_halt(finder, halt):
        return HALTED
    expand(game, style, finder, item.face, item.origin, node, tree.items, tree.visits, now, later)
    return GO_ON


@kernel
def must_halt(finder: Finder, halt: Array) -> bool:
    return bool(finder.positions >= finder.budget or halt[0])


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
    status = play_pile(game, style, node.position, node.score, move, finder.piles)
    node.length = parent.length + finder.piles.length
    if status in (STUCK, RUN_LEFT):
        return status == RUN_LEFT, status == RUN_LEFT
    fits = fitting_columns(game, node.position, finder.row) if style.foresight else 0
    return is_new(tree.seen, finder.quota, node.score.key + scramble(fits)), False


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
    position, number, priority = node.position, finder.nodes, _priority(style, node, finder.trust)
    finder.nodes += 1
    finder.positions += 1
    count_visit(visits, finder.quota, face, origin)
    node.fits = fitting_columns(game, position, finder.row) if style.foresight else 0
    count, can_gain = _list_moves(game, style, finder, node)
    for index in range(count):
        move = finder.moves[index]
        if move == DEAL:
            cost, covers = deal_changes(game, style, position, node.score)
            is_weighed = weighs_deals(style, (position.undealt - 1) // game.columns)
            _fill(items[number], number, move, face ^ covers, face, 0, UNKNOWN if is_weighed else 0)
            queue.push(later, items, number, _priority(style, node, 0) + cost - style.optimism * is_weighed)
        elif finder.items < ITEMS_PER_NODE * style.size:
            card, change, next_face = card_of(move), -_REMOVAL_GAIN, face
            if is_shift(move):
                change = _cost_of(game, style, finder, node, move)
                change += delay(style, node.idle, finder.purposes[index], can_gain)
                next_face ^= face_term(game, card, position.below[card])
            bored = boredom(style, visits, finder.quota, next_face, origin)
            _fill(items[finder.items], number, move, next_face, origin, bored, 0)
            queue.push(now, items, finder.items, priority + change + bored)
            finder.items += 1


@kernel
def _list_moves(game: Game, style: Style, finder: Finder, node: Node) -> tuple[int, bool]:
    """Write the moves and their purposes. Return how many, and whether one of them gains."""
    position, moves, kept, can_gain = node.position, finder.moves, 0, False
    count = legal_moves(game, position, moves) if style.every_move else promising_moves(game, position, moves)
    if style.moves_piles and node.length < style.size:  # A line has only so much room.
        count = add_pile_moves(game, position, finder.piles, moves, count)
    for index in range(count):
        move = moves[index]
        if not is_shift(move) or card_of(move) != card_of(node.move):  # The parent has offered that group's moves.
            moves[kept], finder.purposes[kept] = move, purpose_of(game, position, move)
            kept, can_gain = kept + 1, can_gain | (finder.purposes[kept] == GAIN)
    return kept, can_gain


@kernel
def _cost_of(game: Game, style: Style, finder: Finder, node: Node, move: int) -> int:
    if count_of(move) == SWAP:
        return int(swap_cost(game, style, node.position, move) - style.foresight * count_bits(node.fits))
    fits = fits_after(game, node.position, finder.row, node.fits, move) if style.foresight else 0
    return int(shift_cost(game, style, node.position, node.score, move) - style.foresight * count_bits(fits))


@kernel
def _fill(item: Item, parent: int, move: int, face: int, origin: int, bored: int, promise: int) -> None:
    item.parent, item.move, item.face, item.origin = parent, move, face, origin
    item.boredom, item.promise = bored, promise


@kernel
def _priority(style: Style, node: Node, trust: int) -> int:
    return int(node.score.cost + (((node.goal - node.score.cost) * trust + node.length * style.step) >> 4))
