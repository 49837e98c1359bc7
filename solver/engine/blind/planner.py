"""A best-first search over the visible cards for the best *exit*: turning a card, dealing a row or removing a run.

Exits cannot be undone and a game has only so many, so a player who goes from exit to exit always finishes.

Planning afresh after every single move never goes in circles either. The order of search depends on positions alone,
not on how they were reached. So a search from the plan's second position, before it gets to any later position of the
plan, expands only positions that the first search had expanded by then. It therefore finds the same exit within its
budget, and changes the plan only for a better exit, or for a way that it finds sooner. Neither can go on for ever.
Anything that makes the order depend on the path, such as a cost for each move, would break this.
"""

from typing import TypeAlias

import numpy as np
from numpy import uint64

from solver.engine.blind.network import DEAL_NOW, LOGIT, OUTPUTS, PLAY_ON, PROMISE, Judge, evaluate
from solver.engine.blind.view import VEIL, VIEW, View, gets_short_row, is_card, is_remembered
from solver.engine.core import heap
from solver.engine.core.intrinsics import copy, scale
from solver.engine.core.jit import Bits, Record, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    POSITION,
    Game,
    Position,
    can_deal,
    card_of,
    cards_to_deal,
    continues,
    is_shift,
    is_won,
    joined,
    play,
    rank,
    source_of,
    spaces,
    target_of,
)
from solver.engine.core.trace import trace
from solver.game.rules import MAX_COLUMNS

_TIE_BITS, _INDEX_BITS = 26, 15
MAX_NODES = 1 << _INDEX_BITS
MAX_PLAN = MAX_NODES + 1
WON, LOST = 2**31 - 1, -(2**31)  # beyond all that the network gives
_PERSISTENCE = 8  # budgets spent looking for any exit at all, before resigning
_SAFE = 9 * LOGIT  # an exit that is good enough: one loss in 8,000
_EASY = 2 * LOGIT  # each unit of log-odds above this halves the budget
_NUDGE = LOGIT // 2  # Joins can come in any order, so lessons that show one order undervalue them.
_MIXER = uint64(0x9E3779B97F4A7C15)  # odd, and with no pattern in its bits

Node: TypeAlias = Record
NODE = fields(
    position=POSITION,
    keys=(np.uint64, MAX_COLUMNS),  # by column
    key=np.uint64,  # the same for any order of columns that the stock treats alike
    values=(np.int32, OUTPUTS),
    cards=np.int32,  # on the table
    parent=np.int32,
    move=np.int32,
    leaves=np.bool_,  # whether that move is an exit
)
Exit: TypeAlias = Record
EXIT = fields(node=np.int32, deals=np.bool_, value=np.int64)  # the node is the last before the deal, if there is one
Plan: TypeAlias = Record
PLAN = fields(length=np.int64, moves=(np.int32, MAX_PLAN))
Search: TypeAlias = Record
SEARCH = fields(
    seen=VIEW,
    node_count=np.int64,
    exit_count=np.int64,
    best=np.int64,  # the first exit of the greatest value
    bar=np.int64,  # that value
    expanded=np.int64,  # in all searches so far
    slots=np.int64,  # in use in `met`
    stamp=np.uint64,  # counts the searches, so that `met` never needs clearing
    moves=(np.int32, MAX_MOVES),
    trial=POSITION,  # for the greedy player
    nodes=(NODE, MAX_NODES),
    exits=(EXIT, MAX_NODES),
    frontier=(np.int64, MAX_NODES),
    met=(np.uint64, 2 * MAX_NODES),
)


@routine
def explore(game: Game, search: Search, judge: Judge, budget: int) -> None:
    """List exits from `search.seen`, until `budget` positions are met or fewer once an exit is good."""
    last_resort = min(_PERSISTENCE * budget, MAX_NODES - MAX_MOVES - MAX_COLUMNS)
    search.slots = 2 * last_resort + MAX_MOVES  # A small search stays in the processor's cache.
    _plant_root(game, search, judge)
    search.frontier[0], waiting = 0, 1
    while waiting and search.node_count < (_allowance(search.bar, budget) if search.exit_count else last_resort):
        parent = heap.pop(search.frontier, waiting) & (MAX_NODES - 1)
        waiting -= 1
        search.expanded += 1
        node = search.nodes[parent]
        for place in range(legal_moves(game, node.position, search.moves)):
            move, index = search.moves[place], search.node_count
            if not _is_worth_trying(game, node.position, move):
                continue
            child = search.nodes[index]
            leaves = _step(game, search.seen, node, move, child)
            if _is_new(search, child.key) and _adopt(game, search, judge, parent, move, leaves):
                heap.push(search.frontier, waiting, _precedence(child) | index)
                waiting += 1
    if not search.exit_count and search.seen.position.undealt:
        _fill_spaces(game, search, judge)


@kernel
def _allowance(bar: int, budget: int) -> int:
    """The surer the best exit, the less there is to gain. A rise with `bar` would let plans circle."""
    return 0 if bar >= _SAFE else budget >> (max(bar - _EASY, 0) // LOGIT)


@routine
def _adopt(game: Game, search: Search, judge: Judge, parent: int, move: int, leaves: bool) -> bool:
    """Judge the next node and note its exit, if it has one. Say whether the search may go on from it."""
    index = search.node_count
    node = search.nodes[index]
    node.parent, node.move, node.leaves = parent, move, leaves
    search.node_count += 1
    if is_won(game, node.position):
        node.values[PLAY_ON] = WON
    elif node.cards < cards_to_deal(game, node.position):
        return False
    else:
        evaluate(game, search.seen, node.position, node.keys, node.cards, judge, node.values)
        node.values[PROMISE] -= _NUDGE * judge.table.pieces
    if leaves or can_deal(game, node.position):
        _note_exit(search, index, not leaves, node.values[PLAY_ON if leaves else DEAL_NOW])
    return not leaves


@kernel
def _fill_spaces(game: Game, search: Search, judge: Judge) -> None:
    """With many spaces, a search can spend all on ways of keeping them. Any deal is better than resigning.

    Each of these moves leaves fewer spaces, so they cannot circle either.
    """
    parent = 0
    while not search.exit_count:
        node, filler = search.nodes[parent], 0
        for place in range(legal_moves(game, node.position, search.moves)):
            if _fills_first_space(node.position, search.moves[place]):
                filler = search.moves[place]
        if not filler:
            return
        leaves = _step(game, search.seen, node, filler, search.nodes[search.node_count])
        if not _adopt(game, search, judge, parent, filler, leaves):
            return
        parent = search.node_count - 1


@kernel
def write_plan(search: Search, chosen: Exit, plan: Plan) -> None:
    """The moves that take an exit."""
    length = trace(search.nodes, chosen.node, plan.moves)
    plan.moves[length], plan.length = DEAL, length + chosen.deals


@kernel
def _plant_root(game: Game, search: Search, judge: Judge) -> None:
    root = search.nodes[0]
    copy(root.position, search.seen.position)
    root.cards, root.key = search.seen.table_cards, 0
    for column in range(game.columns):
        root.keys[column] = 0
        _rekey(game, search.seen, root, column)
    search.stamp += uint64(1)
    search.node_count, search.exit_count, search.bar = 0, 0, LOST
    _is_new(search, root.key)
    _adopt(game, search, judge, 0, 0, False)


@kernel
def _is_worth_trying(game: Game, position: Position, move: int) -> bool:
    """Leave out all spaces but the first, and breaking up a run unless that may help to finish one or to deal."""
    if not is_shift(move):
        return move != DEAL
    card, target = card_of(move), position.top[target_of(move)]
    if target == FLOOR and not _fills_first_space(position, move):
        return False
    if card == position.head[source_of(move)] or not continues(game.run_value, card, position.below[card]):
        return True
    if target == FLOOR:
        is_alone = position.below[position.head[source_of(move)]] == FLOOR
        return bool(position.undealt and is_alone and card == position.top[source_of(move)])
    if game.mixed_groups or rank(position.head[target_of(move)]) == game.king:
        return continues(game.run_value, card, target)
    return lengthens(game, position, move)


@kernel
def _fills_first_space(position: Position, move: int) -> bool:
    """Whether a move goes to the leftmost space, and leaves no space behind."""
    empty = spaces(position)
    return (
        is_shift(move) and (empty & -empty) == (1 << target_of(move)) and bool(position.below[card_of(move)] != FLOOR)
    )


@kernel
def lengthens(game: Game, position: Position, move: int) -> bool:
    """Whether cards leave their group for one that reaches higher."""
    source, target = source_of(move), target_of(move)
    return joined(game, card_of(move), position.top[target]) and rank(position.head[target]) > rank(
        position.head[source]
    )


@routine
def _step(game: Game, view: View, node: Node, move: int, child: Node) -> bool:
    """Play a move into `child`, and say whether it is an exit."""
    copy(child, node)
    removed = play(game, child.position, move)
    _rekey(game, view, child, source_of(move))
    if is_shift(move):
        _rekey(game, view, child, target_of(move))
    child.cards -= removed * game.king
    return removed or bool(child.position.top[source_of(move)] == VEIL)


@kernel
def _rekey(game: Game, view: View, node: Node, column: int) -> None:
    """Hash all that tells a column from another. A collision would cost a choice, but never give an illegal move."""
    position = node.position
    remembered = is_remembered(view, column) * (column + 1)
    key = mix_in(
        _MIXER, (remembered << 16) | (gets_short_row(game, position, column) << 8) | np.int64(view.hidden[column])
    )
    card = position.top[column]
    while is_card(card):
        key = mix_in(key, (np.int64(game.group_value[card]) << 8) | np.int64(game.run_value[card]))
        card = position.below[card]
    node.key += key - node.keys[column]
    node.keys[column] = key


@kernel
def mix_in(key: Bits, term: Bits) -> Bits:
    """Mix a term into a key. After a single round, columns that swap cards would often keep their sum."""
    key = (key ^ uint64(term)) * _MIXER
    key = (key ^ (key >> uint64(32))) * _MIXER
    return key ^ (key >> uint64(32))


@kernel
def _is_new(search: Search, key: Bits) -> bool:
    """Enter a position among those that this search has met."""
    half = uint64(32)
    entry, slot = ((key >> half) << half) | search.stamp, scale(key << half, search.slots)
    while (search.met[slot] << half) == (search.stamp << half):
        if search.met[slot] == entry:
            return False
        slot = slot + 1 if slot + 1 < search.slots else 0
    search.met[slot] = entry
    return True


@kernel
def _precedence(node: Node) -> int:
    """Order by the promise's highest 23 bits and then by key, with room for a node's index in the lowest bits."""
    promise = np.int64(node.values[PROMISE]) >> 9
    return int(((promise << _TIE_BITS) | np.int64(node.key >> uint64(64 - _TIE_BITS))) << _INDEX_BITS)


@kernel
def _note_exit(search: Search, node: int, deals: bool, worth: int) -> None:
    found = search.exits[search.exit_count]
    found.node, found.deals, found.value = node, deals, worth
    if worth > search.bar:
        search.best, search.bar = search.exit_count, worth
    search.exit_count += 1
