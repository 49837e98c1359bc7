"""Cut: carry the dead-end bound across the last row, so that the rearrangements before it are not visited either.

Read deadend.py first. Until the row is dealt, play is that of an endgame, so the bound lists a dig for every position
from which it can be dealt. That dig may have made easy lifts that the position has not. Those anchors lie on a parent
or a floor, just as loose cards do, so the dig's counts and sets hold for the position all the same. If the row leaves
each listed dig stuck, the game is lost.

A dealt card is a *cover*: a bare anchor of its own, with the column's anchor out of play until it is lifted. Between
the two lie loose cards in descending order. Each is the parent of the next, so together they hold down just one parent,
the top one, and in a column without an anchor also the floor, with the head of the pile on it. A dig does not know
which cards those are, so every *hold* that its sets allow is tried:

- The top card is bare.
- A card of the pile is linked to the one beneath, or else it has moved and that one was bare. A loose card has moved
  only if it was an anchor, or left its own parent bare.
- The hold leaves no more loose cards than there are parents and floors for, as in point 1.

A cover that lands on a parent is loose at once. Cards that are held down stay in the sets, which allows more.

**A cover that holds nothing but the anchor allows all that any hold does.** It leaves one more parent, and a floor in
place of a head's parent, which is as good. Where the hold would have made the cover loose, the cover can now be lifted:
it is bare, and the parent that it would have landed on is free. So holding nothing is tried first, and nearly always
settles the dig. Holds are chosen one column at a time, and only while the dig is not stuck without them.

**A run that can leave before the row needs no care.** If it has left, its cards only add holds. If it has not, the dig
may have lifted a King that still lies on some card. Then the hold that ends in that card stands in for the real one:
it keeps what is under the King just as buried, and of the King's pile it holds nothing.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import LANES, copy, lowest_bit
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.position import FLOOR, Game, Position, rank
from solver.engine.prover.deadend import (
    DIGS,
    EVERY_SUIT,
    MAX_DIGS,
    Dig,
    Hold,
    add_slack,
    draft,
    gets_stuck,
    hold_down,
    is_dead_end,
    lift,
    set_anchor,
    start,
)

Crossing: TypeAlias = Record
CROSSING = fields(
    row=(np.uint8, LANES),
    tops=(np.int64, (LANES, 16)),  # by column and head: a bit for each rank that can be on top
    limit=np.int64,  # of digs examined
    before=DIGS,
    after=DIGS,
)


@kernel
def can_cross(game: Game, undealt: int) -> bool:
    """Whether that many cards make a last row, and a dig has room for them beside the columns."""
    return bool(0 < undealt <= min(game.columns, LANES - game.columns))


@kernel
def examined(work: Crossing) -> int:
    return int(work.before.examined + work.after.examined)


@kernel
def is_lost(game: Game, position: Position, work: Crossing, effort: int) -> bool:
    """Whether the bound shows a position to be lost, in an endgame or before the last row, within `effort` digs."""
    if can_cross(game, position.undealt):
        return _is_lost_at_last_row(game, position, work, effort)
    return is_dead_end(game, position, work.after, effort, game.columns)


@kernel
def _is_lost_at_last_row(game: Game, position: Position, work: Crossing, effort: int) -> bool:
    work.limit = examined(work) + effort
    start(game, position, work.before)
    return gets_stuck(game, work.before, effort, game.columns) and row_is_fatal(game, work)


@routine
def row_is_fatal(game: Game, work: Crossing) -> bool:
    """Whether the row leaves every dig stuck that is listed `before` it."""
    before, after, position = work.before, work.after, work.before.position
    copy(after.position, position)
    after.anchors, after.count = game.columns + position.undealt, 0
    card = position.stock
    for column in range(position.undealt):
        work.row[column], card = card, position.below[card]
        after.holds[column].head = after.holds[column].top = 0
    left = before.count
    while left and _is_fatal_to(game, work, before.all[left - 1]):
        left -= 1
    return bool(left == 0)


@kernel
def _is_fatal_to(game: Game, work: Crossing, dig: Dig) -> bool:
    """Try the holds depth first. Those of `column` and the columns before it are chosen, and the rest hold nothing."""
    after, column = work.after, -1
    if after.count > MAX_DIGS // 2:
        after.count = 0
    while True:
        if _deal(game, work, dig) and not gets_stuck(game, after, work.limit - examined(work), game.columns):
            column += 1
            if column == after.position.undealt or examined(work) >= work.limit:
                return False
            _list_tops(game, dig, column, work.row[column], work.tops[column])
        if column >= 0:
            after.count = 0  # Only stuck digs with the same holds may be met again.
        while column >= 0 and not _choose_next(after.holds[column], work.tops[column]):
            column -= 1
        if column < 0:
            return True


@kernel
def _deal(game: Game, work: Crossing, before: Dig) -> bool:
    """Draft the dig that the row makes of another, if the holds are possible."""
    after, dig = work.after, draft(work.after)
    copy(dig, before)
    for column in range(after.position.undealt):
        hold_down(dig, after.holds[column], 1)
    if dig.spare < 0:
        return False
    for column in range(after.position.undealt):
        card = work.row[column]
        set_anchor(game, dig, game.columns + column, card)
        dig.covered |= 1 << column
        dig.bare |= 1 << game.loose_value[card]
        add_slack(dig, rank(card) - 1, 1)
        if after.holds[column].top == rank(card) + 1:
            lift(game, after, dig, game.columns + column)
    return True


@kernel
def _choose_next(hold: Hold, tops: Array) -> bool:
    """Step to the next hold in a column's list, or back to holding nothing after the last."""
    head, higher_ranks = np.int64(hold.head), -2 << hold.top
    left = tops[head] & higher_ranks
    while not left and head + 1 < len(tops):
        head += 1
        left = tops[head]
    hold.head, hold.top = (head, lowest_bit(left)) if left else (0, 0)
    return bool(left)


@kernel
def _list_tops(game: Game, dig: Dig, column: int, cover: int, tops: Array) -> None:
    anchor, moved = dig.anchor[column], dig.loose & (dig.moved | (dig.bare >> 1))
    for head in range(len(tops)):
        fits_floor = anchor == FLOOR and (dig.spare > 0 or dig.slack[head] < 0)
        tops[head] = _tops_of_piles(dig, moved & (EVERY_SUIT << head), head, moved) if fits_floor else 0
    if anchor != FLOOR:
        tops[0] = _tops_of_piles(dig, 1 << game.loose_value[anchor], rank(anchor), moved)
    elif game.deal_on_empty:  # This hold takes a spare floor and no parent, and leaves the cover loose.
        tops[rank(cover)] |= 2 << rank(cover)


@kernel
def _tops_of_piles(dig: Dig, cards: int, of_rank: int, moved: int) -> int:
    """A bit for each rank that a pile can end in, if it starts with one of these cards."""
    tops = 0
    while cards:
        bare = (cards & dig.bare) != 0
        tops |= bare << of_rank
        of_rank -= 1
        own_children, any_children = (cards >> 1) & dig.linked, moved & (EVERY_SUIT << of_rank)
        cards = own_children | (any_children if bare else 0)
    return tops
