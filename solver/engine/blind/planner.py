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

from solver.engine.blind.network import DEAL_NOW, LOGIT, PLAY_ON, Judge, evaluate
from solver.engine.blind.view import VEIL, VIEW, View, gets_short_row, is_card, is_remembered
from solver.engine.core import heap
from solver.engine.core.intrinsics import copy, count_bits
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
MAX_PLAN = MAX_NODES + MAX_COLUMNS
WON, LOST = 2**31 - 1, -(2**31)  # beyond all that the network gives
ANY_MARGIN = WON - LOST + 1  # so wide that no deal is left out
_PERSISTENCE = 8  # budgets spent looking for any exit at all, before resigning
_SAFE = 9 * LOGIT  # an exit that is good enough: one loss in 8,000
_NUDGE = LOGIT // 4
_SLOTS = 2 * MAX_NODES
_ODD = uint64(0x9E3779B97F4A7C15)

Node: TypeAlias = Record
NODE = fields(
    position=POSITION,
    keys=(np.uint64, MAX_COLUMNS),  # by column
    key=np.uint64,  # the same for any order of columns that the stock treats alike
    values=(np.int32, 2),  # of playing on, and of dealing now
    cards=np.int32,  # on the table
    parent=np.int32,
    move=np.int32,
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
    stamp=np.uint64,  # counts the searches, so that `met` never needs clearing
    moves=(np.int32, MAX_MOVES),
    filled=NODE,
    trial=NODE,
    fillers=(np.int32, MAX_COLUMNS),
    filler_count=np.int64,
    nodes=(NODE, MAX_NODES),
    exits=(EXIT, MAX_NODES),
    frontier=(np.int64, MAX_NODES),
    met=(np.uint64, _SLOTS),
)


@routine
def explore(game: Game, search: Search, judge: Judge, budget: int, margin: int) -> None:
    """List exits from `search.seen`, until `budget` positions are met or an exit is safe.

    Deals are left out if they fall short of the best exit so far by `margin`.
    """
    _plant_root(game, search, judge)
    search.frontier[0], waiting = 0, 1
    last_resort = min(_PERSISTENCE * budget, MAX_NODES - MAX_MOVES)
    while waiting and search.node_count < (budget if search.exit_count else last_resort) and search.bar < _SAFE:
        parent = heap.pop(search.frontier, waiting) & (MAX_NODES - 1)
        waiting -= 1
        search.expanded += 1
        node = search.nodes[parent]
        if node.position.undealt:
            _note_exit(search, parent, True, _prepare_deal(game, search, judge, node, max(search.bar - margin, LOST)))
        for place in range(legal_moves(game, node.position, search.moves)):
            move, index = search.moves[place], search.node_count
            if not _is_worth_trying(game, node.position, move):
                continue
            child = search.nodes[index]
            leaves = _step(game, search.seen, node, move, child)
            if not _is_new(search, child.key):
                continue
            child.parent, child.move = parent, move
            search.node_count += 1
            _judge(game, search.seen, child, judge)
            if leaves:
                _note_exit(search, index, False, child.values[PLAY_ON])
            elif child.values[PLAY_ON] != LOST:
                heap.push(search.frontier, waiting, _precedence(_promise(game, child, judge), child) | index)
                waiting += 1


@routine
def _prepare_deal(game: Game, search: Search, judge: Judge, node: Node, bar: int) -> int:
    """Fill the spaces, each with the best move, into `search.filled`. Return the value of dealing, or LOST below `bar`.

    The search itself would rather try every way of keeping its spaces. The value is the least along the way, so it
    cannot fall while the fillers are played.
    """
    filled, trial = search.filled, search.trial
    copy(filled, node)
    search.filler_count = 0
    worth = np.int64(node.values[DEAL_NOW])
    while worth > bar:
        if can_deal(game, filled.position):
            return int(worth)
        best = filler = 0
        for place in range(legal_moves(game, filled.position, search.moves)):
            move = search.moves[place]
            if _is_filler(filled.position, move) and not _step(game, search.seen, filled, move, trial):
                _judge(game, search.seen, trial, judge)
                precedence = _precedence(trial.values[DEAL_NOW], trial)
                if not filler or precedence > best:
                    best, filler = precedence, move
        if not filler:
            break
        _step(game, search.seen, filled, filler, trial)
        _judge(game, search.seen, trial, judge)
        copy(filled, trial)
        search.fillers[search.filler_count] = filler
        search.filler_count += 1
        worth = min(worth, filled.values[DEAL_NOW])
    return LOST


@kernel
def position_before(game: Game, search: Search, judge: Judge, found: Exit) -> Node:
    """The node of an exit just before its new cards show."""
    if not found.deals:
        return search.nodes[found.node]
    _prepare_deal(game, search, judge, search.nodes[found.node], LOST)
    return search.filled


@kernel
def write_plan(game: Game, search: Search, judge: Judge, chosen: Exit, plan: Plan) -> None:
    """The moves that take an exit."""
    length = trace(search.nodes, chosen.node, plan.moves)
    if chosen.deals:
        position_before(game, search, judge, chosen)
        for place in range(search.filler_count):
            plan.moves[length + place] = search.fillers[place]
        length += search.filler_count + 1
        plan.moves[length - 1] = DEAL
    plan.length = length


@kernel
def _plant_root(game: Game, search: Search, judge: Judge) -> None:
    root = search.nodes[0]
    copy(root.position, search.seen.position)
    root.cards, root.key = search.seen.table_cards, 0
    for column in range(game.columns):
        root.keys[column] = 0
        _rekey(game, search.seen, root, column)
    search.stamp += uint64(1)
    search.node_count, search.exit_count, search.bar = 1, 0, LOST
    _is_new(search, root.key)
    _judge(game, search.seen, root, judge)


@kernel
def _is_worth_trying(game: Game, position: Position, move: int) -> bool:
    """Leave out all spaces but the first, and breaking up a run unless that may help to finish one."""
    if not is_shift(move):
        return move != DEAL
    card, target = card_of(move), position.top[target_of(move)]
    if target == FLOOR and not _fills_first_space(position, move):
        return False
    if card == position.head[source_of(move)] or not continues(game.run_value, card, position.below[card]):
        return True
    if game.mixed_groups or rank(position.head[target_of(move)]) == game.king:
        return continues(game.run_value, card, target)
    return lengthens(game, position, move)


@kernel
def _is_filler(position: Position, move: int) -> bool:
    """Before a deal, a space takes a whole group or a single card."""
    card, source = card_of(move), source_of(move)
    return _fills_first_space(position, move) and bool(card == position.head[source] or card == position.top[source])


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
        _ODD, (remembered << 16) | (gets_short_row(game, position, column) << 8) | np.int64(view.hidden[column])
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
    key = (key ^ uint64(term)) * _ODD
    key = (key ^ (key >> uint64(32))) * _ODD
    return key ^ (key >> uint64(32))


@kernel
def _is_new(search: Search, key: Bits) -> bool:
    """Enter a position among those that this search has met."""
    half = uint64(32)
    entry, slot = ((key >> half) << half) | search.stamp, np.int64(key % uint64(_SLOTS))
    while (search.met[slot] << half) == (search.stamp << half):
        if search.met[slot] == entry:
            return False
        slot = (slot + 1) % _SLOTS
    search.met[slot] = entry
    return True


@routine
def _judge(game: Game, view: View, node: Node, judge: Judge) -> None:
    if is_won(game, node.position):
        node.values[PLAY_ON] = WON
    elif node.cards < cards_to_deal(game, node.position):
        node.values[PLAY_ON] = node.values[DEAL_NOW] = LOST
    else:
        evaluate(game, view, node.position, node.keys, node.cards, judge, node.values)


@kernel
def _promise(game: Game, node: Node, judge: Judge) -> int:
    """How soon to expand the node just judged.

    The network counts a move that can be made almost as made, so it needs a nudge to join pieces and to use spaces.
    """
    loose_ends = count_bits(spaces(node.position))
    for column in range(game.columns):
        loose_ends += judge.outlines[column].pieces
    return int(node.values[PLAY_ON] - _NUDGE * loose_ends)


@kernel
def _precedence(worth: int, node: Node) -> int:
    """Order by a value's highest 23 bits and then by key, with room for a node's index in the lowest bits."""
    return int((((worth >> 9) << _TIE_BITS) | np.int64(node.key >> uint64(64 - _TIE_BITS))) << _INDEX_BITS)


@kernel
def _note_exit(search: Search, node: int, deals: bool, worth: int) -> None:
    if worth == LOST:
        return
    found = search.exits[search.exit_count]
    found.node, found.deals, found.value = node, deals, worth
    if worth > search.bar:
        search.best, search.bar = search.exit_count, worth
    search.exit_count += 1
