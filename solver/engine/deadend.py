"""The dead-end bound: counting that shows an endgame is lost, without visiting its rearrangements.
"""

import numpy as np

from solver.engine.intrinsics import LANES, copy, lowest_bit
from solver.engine.jit import Record, fields, kernel, routine
from solver.engine.position import FLOOR, face_up, joined, rank

MAX_DIGS = 256
ROOMY = 3
_EVERY_SUIT = 0x0001000100010001

DIG = fields(
    anchor=(np.uint8, LANES),  # by column; FLOOR once dug out
    slack=(np.int8, LANES),  # by rank: parents, less loose cards
    dug=(np.int64, 2),  # a bit for each anchor that has left
    exposed=np.int64,
    bare=np.int64,
    linked=np.int64,
    kings=(np.int8, 4),  # loose Kings that need a floor, by kind of run
    spare=np.int16,  # floors, less loose cards that have no parent
    free=np.int16,  # a bit for each rank with slack
)
DIGS = fields(all=(DIG, MAX_DIGS), stack=(np.uint8, MAX_DIGS), stats=(np.int64,4))


@routine
def is_dead_end(game: Record, position: Record, digs: Record) -> bool:
    if position.undealt:
        return False
    _start(game, position, digs.all[0])
    digs.stack[0] = 0
    count = depth = 1
    while depth:
        depth -= 1
        dig = digs.all[digs.stack[depth]]
        digs.stats[0] += 1
        movable = _take_free_steps(game, position, dig)
        if dig.spare >= min(ROOMY, game.columns):
            digs.stats[1] += 1
            return False
        while movable:
            column = lowest_bit(movable)
            movable &= movable - 1
            deeper = digs.all[count]
            copy(deeper, dig)
            _lift(game, position, deeper, column)
            if _is_new(digs, count):
                digs.stack[depth] = count
                depth, count = depth + 1, count + 1
                if count == MAX_DIGS:
                    digs.stats[2] += 1
                    return False
    return True


@kernel
def _is_new(digs: Record, count: int) -> bool:
    new = digs.all[count]
    for index in range(count):
        old = digs.all[index]
        if (old.dug[0] ^ new.dug[0]) | (old.dug[1] ^ new.dug[1]) == 0 and new.linked & ~old.linked | new.bare & ~old.bare == 0:
            return False
    return True


@kernel
def _start(game: Record, position: Record, dig: Record) -> None:
    dig.dug[0] = dig.dug[1] = dig.exposed = dig.bare = dig.linked = dig.spare = dig.free = 0
    for index in range(LANES):
        dig.slack[index] = dig.kings[index & 3] = 0
    for column in range(game.columns):
        _uncover(game, position, dig, column, position.top[column])


@kernel
def _chains(cards, linked):
    """The cards, and each card that a chain of links leads up to from them."""
    return cards | (linked + (cards & linked) ^ linked)


@kernel
def _movable(dig):
    free = dig.free * _EVERY_SUIT
    while True:
        easy, hard = _chains(dig.bare, dig.linked), _chains(dig.bare & free << 1, dig.linked)
        movable = easy if dig.spare > 1 else (easy & free | hard) if dig.spare == 1 else hard & free
        linked = dig.linked | movable & dig.bare >> 1
        bare = dig.bare | (movable & dig.linked) << 1
        if linked == dig.linked and bare == dig.bare:
            return movable
        dig.linked, dig.bare = linked, bare


@kernel
def _take_free_steps(game: Record, position: Record, dig: Record) -> int:
    while True:
        cards = _movable(dig)
        finished = _chains(_EVERY_SUIT << 1, dig.linked) & _EVERY_SUIT << game.king
        if finished:
            for kind in range(4):
                if finished >> 16 * kind + game.king & 1:
                    dig.spare += dig.kings[kind]
                    dig.kings[kind] = 0
            cards = _movable(dig)
        movable, stepped = 0, False
        for column in range(game.columns):
            card = dig.anchor[column]
            if finished >> game.loose_value[card] & 1:
                dig.dug[card >> 6] |= 1 << (card & 63)
                _uncover(game, position, dig, column, face_up(position.below[card]))
                stepped = True
            elif cards >> game.loose_value[card] & 1:
                link = position.below[card]
                if link == FLOOR or rank(link) == rank(card) + 1:
                    _lift(game, position, dig, column)
                    stepped = True
                else:
                    movable |= 1 << column
        if not stepped:
            return movable


@kernel
def _lift(game: Record, position: Record, dig: Record, column: int) -> None:
    card = dig.anchor[column]
    dig.dug[card >> 6] |= 1 << (card & 63)
    dig.kings[game.loose_value[card] >> 4] += rank(card) == game.king
    dig.slack[rank(card)] -= 1
    dig.spare -= dig.slack[rank(card)] < 0
    dig.free &= ~((dig.slack[rank(card)] <= 0) << rank(card))
    _uncover(game, position, dig, column, face_up(position.below[card]))


@kernel
def _uncover(game: Record, position: Record, dig: Record, column: int, card: int) -> None:
    if card == FLOOR:
        dig.spare += 1
    else:
        child = rank(card) - 1
        dig.spare += dig.slack[child] < 0
        dig.slack[child] += 1
        dig.free |= (dig.slack[child] > 0) << child
        dig.bare |= 1 << game.loose_value[card]
        while game.loose_value[position.below[card]] == game.loose_value[card] + 1:
            dig.linked |= 1 << game.loose_value[card]
            card = position.below[card]
    dig.anchor[column] = card
