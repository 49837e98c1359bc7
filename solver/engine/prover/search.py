"""The complete search: depth first over every legal move, in any game.

A position is marked in the table when a move to it is first generated, and that move waits on a stack until it is
played. So when the stack is empty, every marked position has had all its moves generated or was cut, and none is won.
The cuts are all off without `pruning`: the symmetry in core/keys.py, and the bound in deadend.py and last_row.py.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import copy, prefetch
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.core.keys import KEY, SUMS, Terms, compute_key, key_after
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    IDENTICAL,
    POSITION,
    SYMMETRIC,
    Game,
    Position,
    card_of,
    is_parent,
    is_reversible,
    is_shift,
    is_won,
    joined,
    play,
    play_deal,
    target_of,
)
from solver.engine.core.status import FULL, LOST, PAUSED, WON
from solver.engine.core.table import has_room, home, insert
from solver.engine.prover.deadend import DIGS_PER_POSITION
from solver.engine.prover.last_row import CROSSING, can_cross, examined, is_lost

_FEWEST_DIGS, _MOST_DIGS = 2000, 500_000  # for one question to the bound

Frame: TypeAlias = Record
FRAME = fields(position=POSITION, move=np.int32, first_waiting=np.int32)
Prover: TypeAlias = Record
PROVER = fields(
    pruning=np.bool_,
    positions=np.int64,
    marked=np.int64,
    depth=np.int64,  # of the current frame
    waiting=np.int64,  # moves on the stack
    endgame_depth=np.int64,  # the frame that the last row led to
    endgame_start=np.int64,  # the count of positions then
    moves=(np.int32, MAX_MOVES),
    keys=(KEY, MAX_MOVES),
    sums=SUMS,  # of the position that is being expanded
    dealt=POSITION,
    digs=CROSSING,
)


@entry
def prove(game: Game, terms: Terms, prover: Prover, frames: Array, stack: Array, table: Array, until: int) -> int:
    """Search on from where the last call stopped. The first call finds the position in `frames[0]`."""
    if prover.positions == 0:
        if is_won(game, frames[0].position):
            return WON
        compute_key(game, terms, frames[0].position, _likeness(prover), prover.sums)
        prover.marked += insert(table, prover.sums.key)
        _expand(game, terms, prover, frames[0], stack, table)
    while prover.waiting:
        if prover.positions >= until:
            return PAUSED
        if not has_room(table, prover.marked + MAX_MOVES) or prover.waiting + MAX_MOVES > len(stack):
            return FULL
        while prover.waiting == frames[prover.depth].first_waiting:
            prover.depth -= 1
        if prover.depth + 1 == len(frames):
            return FULL
        parent, child = frames[prover.depth], frames[prover.depth + 1]
        prover.waiting -= 1
        move = child.move = stack[prover.waiting]
        copy(child.position, parent.position)
        unmarked = play(game, child.position, move) or move == DEAL
        if unmarked and is_won(game, child.position):
            prover.depth += 1
            return WON
        # A move that can be taken back cannot lose the game, so there is no use in asking the bound again.
        ask = prover.pruning and move != DEAL and (unmarked or not is_reversible(parent.position, move))
        if ask and _is_dead_end(game, prover, child.position):
            continue
        compute_key(game, terms, child.position, _likeness(prover), prover.sums)
        if unmarked:
            if not insert(table, prover.sums.key):
                continue
            prover.marked += 1
        prover.depth += 1
        if parent.position.undealt:
            prover.endgame_depth, prover.endgame_start = prover.depth, prover.positions
        _expand(game, terms, prover, child, stack, table)
    return LOST


@routine
def _expand(game: Game, terms: Terms, prover: Prover, frame: Frame, stack: Array, table: Array) -> None:
    """Stack the moves that lead to new positions, the most promising on top."""
    position, moves = frame.position, prover.moves
    count = legal_moves(game, position, moves)
    waiting = frame.first_waiting = prover.waiting
    shifts = count
    while shifts and not is_shift(moves[shifts - 1]):
        shifts -= 1
    for index in range(shifts):
        key_after(game, terms, position, _likeness(prover), prover.sums, moves[index], prover.keys[index])
        prefetch(table[home(table, prover.keys[index].high)])
    # Deals and removals change many links, so their positions are marked when they are played. Weighing the deal here
    # fills the wait for the table.
    for index in range(shifts, count):
        if moves[index] != DEAL or not (prover.pruning and _deal_is_cut(game, prover, position)):
            stack[waiting] = moves[index]
            waiting += 1
    for index in range(shifts):
        if insert(table, prover.keys[index]):
            place, promise = waiting, _promise(game, position, moves[index])
            while place > frame.first_waiting and _promise(game, position, stack[place - 1]) > promise:
                stack[place] = stack[place - 1]
                place -= 1
            stack[place] = moves[index]
            waiting += 1
            prover.marked += 1
    prover.positions += 1
    prover.waiting = waiting


@kernel
def _deal_is_cut(game: Game, prover: Prover, position: Position) -> bool:
    if position.undealt > game.columns and not can_cross(game, position.undealt - game.columns):
        return False
    copy(prover.dealt, position)
    play_deal(game, prover.dealt)
    return _is_dead_end(game, prover, prover.dealt)


@kernel
def _is_dead_end(game: Game, prover: Prover, position: Position) -> bool:
    """Ask the bound, for no more work than the search has done so far, and count its digs as positions."""
    digs, earlier = prover.digs, examined(prover.digs)
    effort = min(_FEWEST_DIGS + DIGS_PER_POSITION * prover.positions, _MOST_DIGS)
    lost = is_lost(game, position, digs, effort)
    prover.positions += examined(digs) // DIGS_PER_POSITION - earlier // DIGS_PER_POSITION
    return lost


@kernel
def _likeness(prover: Prover) -> int:
    return SYMMETRIC if prover.pruning else IDENTICAL


@kernel
def _promise(game: Game, position: Position, move: int) -> int:
    if not is_shift(move):
        return 1  # after the shifts that gain something, and before those that only rearrange
    card = card_of(move)
    return 2 * (_comfort(game, card, position.top[target_of(move)]) - _comfort(game, card, position.below[card]))


@kernel
def _comfort(game: Game, card: int, link: int) -> int:
    return 3 * (link == FLOOR) + 4 * is_parent(card, link) + joined(game, card, link)
