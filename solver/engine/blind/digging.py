"""Facts about how far each column could be dug out now, which the network cannot tell from one column at a time.

A pile counts as movable if its head's parent is within reach, and its other pieces have parents or spaces to wait on.
What it uncovers is then within reach too. That two piles may want the same parent is overlooked, so the order of the
columns does not matter.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.facts import COLUMN_DUG, DUG_LUCK, STAGE_DUG, Facts, add_fact, rows_left, twelfths_unseen
from solver.engine.blind.features import DUG_PILES, PILES, Piles
from solver.engine.blind.view import View
from solver.engine.core.intrinsics import count_bits, rank_set
from solver.engine.core.jit import Record, fields, kernel
from solver.engine.core.position import Game, Position, spaces
from solver.game.rules import MAX_COLUMNS

Digging: TypeAlias = Record
DIGGING = fields(
    piles=(PILES, MAX_COLUMNS),
    moved=(np.uint8, MAX_COLUMNS),  # piles, by column
    features=(np.uint16, MAX_COLUMNS),  # one for each column
)
_FITS, _TURNS_CARD, _MAKES_SPACE = range(3)  # what a new card may do


@kernel
def describe_digging(game: Game, view: View, position: Position, digging: Digging, facts: Facts) -> None:
    """Add the table's facts, and note each column's."""
    empty = count_bits(spaces(position))
    reach, room = _dig(game, view, digging, rank_set(position.top), empty)
    turns = turning = emptying = 0
    for column in range(game.columns):
        piles, moved, hidden = digging.piles[column], digging.moved[column], int(view.hidden[column] > 0)
        left, pile = np.int64(piles.count) - moved, piles.tops[min(moved, DUG_PILES - 1)]
        lacking = min(count_bits(pile.inner_parents & ~reach), 2) * (left > 0)
        has_parent = int(left > 0 and (pile.parent & reach) != 0)
        digging.features[column] = COLUMN_DUG[hidden, min(left, 3), min(moved, 2), lacking, has_parent, min(room, 2)]
        turns += hidden * (left == 0 and moved > 0)
        wanted = pile.parent * (left == 1 and lacking <= room)
        turning, emptying = turning | (wanted * hidden), emptying | (wanted * (1 - hidden))
    add_fact(facts, STAGE_DUG[rows_left(game, position), min(empty, 2), min(room, 3), min(turns, 3)])
    add_fact(facts, DUG_LUCK[_FITS, min(room, 2), twelfths_unseen(game, view, reach >> 1)])
    add_fact(facts, DUG_LUCK[_TURNS_CARD, min(room, 2), twelfths_unseen(game, view, turning)])
    add_fact(facts, DUG_LUCK[_MAKES_SPACE, min(room, 2), twelfths_unseen(game, view, emptying)])


@kernel
def _dig(game: Game, view: View, digging: Digging, reach: int, room: int) -> tuple[int, int]:
    """Move piles until no more can go. Return the ranks that are then within reach, and the number of spaces."""
    for column in range(game.columns):
        digging.moved[column] = 0
    is_stuck = False
    while not is_stuck:
        is_stuck = True
        for column in range(game.columns):
            piles = digging.piles[column]
            while _can_move(piles, digging.moved[column], reach, room):
                reach |= piles.tops[digging.moved[column]].uncovers
                digging.moved[column] += 1
                room += digging.moved[column] == piles.count and view.hidden[column] == 0
                is_stuck = False
    return reach, room


@kernel
def _can_move(piles: Piles, index: int, reach: int, room: int) -> bool:
    if index == DUG_PILES:
        return False
    pile = piles.tops[index]
    return bool(pile.parent & reach) and count_bits(pile.inner_parents & ~reach) < (1 << room)
