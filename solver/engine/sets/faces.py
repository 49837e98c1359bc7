"""A position is its *face* and its labels.

The face is what shifts that can be taken back leave alone: the rows dealt, the Kings removed, and each column's
*anchor*, its highest card that has never moved. There is one set for each face. What is buried stays in the labels, so
the play after a row is searched once for all the histories before it.

    bit  63 ... 56   55 ... 4                     3 ... 0
         rows        anchors, by rank and slot    removed Kings, by slot
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import LANES, copy, count_bits, lowest_bit, widen
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.core.position import (
    FLOOR,
    HIDDEN,
    POSITION,
    Game,
    Position,
    face_up,
    is_parent,
    lay,
    rank,
    row_length,
)
from solver.engine.sets.labels import (
    ALL_SLOTS,
    ANY_FLOOR,
    EACH_SLOT,
    GONE,
    NO_SLOT,
    ON_ANY_FLOOR,
    ON_CARD,
    ON_FLOOR,
    SLOTS,
    UNMOVED,
    link_of,
    relinked,
    slot_with,
    slots_with,
    with_life,
)
from solver.engine.sets.piles import slot_of

Face: TypeAlias = int
ONE_ROW = 1 << 56
NO_CARD = 0
RANKS = 16
_CARDS = 16 * SLOTS

Layout: TypeAlias = Record
LAYOUT = fields(
    root=POSITION,
    stock=(np.uint8, _CARDS),
    rows=(np.int64, (_CARDS, RANKS)),  # the labels that make each row's cards live
    # For each card that can be an anchor: the root's unmoved cards, and the stock.
    earlier=(np.uint8, _CARDS),  # the one that came to its column before it
    height=(np.uint8, _CARDS),  # its place among those of its column, from 1
    is_dealt=(np.uint8, _CARDS),
    in_column=(np.int64, LANES),  # their bits in a face
)


@entry
def lay_out(game: Game, root: Position, layout: Layout) -> None:
    """Fill in a zeroed layout."""
    copy(layout.root, root)
    card = root.stock
    for place in range(root.undealt):
        layout.stock[place], layout.is_dealt[card] = card, True
        row = layout.rows[place // game.columns]
        row[rank(card)] = with_life(row[rank(card)], slot_of(card), 1)
        card = root.below[card]
    for column in range(game.columns):
        latest = NO_CARD
        for place in range(root.undealt - 1, -1, -1):
            if place % game.columns == column:
                latest = _list_under(layout, column, latest, layout.stock[place])
        link = root.top[column]
        while link != FLOOR:
            if _is_unmoved(root, link):
                latest = _list_under(layout, column, latest, face_up(link))
            link = root.below[face_up(link)]
    for card in range(_CARDS):
        earlier = card
        while earlier != NO_CARD:
            layout.height[card] += 1
            earlier = layout.earlier[earlier]


@kernel
def _list_under(layout: Layout, column: int, above: int, card: int) -> int:
    layout.earlier[above] = card if above != NO_CARD else NO_CARD
    layout.in_column[column] |= anchor_bit(card)
    return card


@kernel
def _is_unmoved(position: Position, link: int) -> bool:
    under = position.below[face_up(link)]
    return link >= HIDDEN or not (under == FLOOR or is_parent(link, under))


@kernel
def anchor_bit(card: int) -> int:
    return 1 << (SLOTS * rank(card) + slot_of(card))


@kernel
def anchor_of(layout: Layout, face: Face, column: int) -> int:
    bits = face & layout.in_column[column]
    return _card(lowest_bit(bits) // SLOTS, lowest_bit(bits) % SLOTS) if bits else NO_CARD


@kernel
def _card(of_rank: int, slot: int) -> int:
    return 16 * slot + of_rank


@kernel
def rows_of(face: Face) -> int:
    return face // ONE_ROW


@kernel
def runs_of(face: Face) -> int:
    """The Kings that are gone, counting those that the game lacks."""
    return int(count_bits(face & ALL_SLOTS))


@kernel
def undealt_at(game: Game, layout: Layout, face: Face) -> int:
    return int(max(layout.root.undealt - rows_of(face) * game.columns, 0))


@kernel
def reach_of(game: Game, layout: Layout, face: Face) -> int:
    """How many columns the next row reaches."""
    return int(min(undealt_at(game, layout, face), game.columns))


@kernel
def floor_link(game: Game, layout: Layout, face: Face, column: int) -> int:
    """The link of a live card on a column's floor."""
    return ON_FLOOR + column if column < reach_of(game, layout, face) else ON_ANY_FLOOR


@routine
def floors_of(game: Game, layout: Layout, face: Face) -> int:
    floors = 0
    for column in range(game.columns):
        if anchor_of(layout, face, column) == NO_CARD:
            floors += 1 << column if column < reach_of(game, layout, face) else ANY_FLOOR
    return floors


@routine
def describe(game: Game, layout: Layout, position: Position, labels: Array) -> Face:
    """Write the labels of a position that play has reached from the root, and return its face."""
    for of_rank in range(RANKS):
        labels[of_rank] = GONE * EACH_SLOT
    dealt = layout.root.undealt - widen(position.undealt)
    face = ONE_ROW * ((dealt + game.columns - 1) // game.columns)
    for place in range(dealt, layout.root.undealt):
        _label(labels, layout.stock[place], UNMOVED, False)
    for column in range(game.columns):
        link, live = position.top[column], True
        while link != FLOOR:
            card, under = face_up(link), position.below[face_up(link)]
            if _is_unmoved(position, link):
                _label(labels, card, UNMOVED, live)
                face, live = face | (anchor_bit(card) if live else 0), False
            elif under != FLOOR:
                _label(labels, card, ON_CARD + slot_of(under), live)
            else:
                is_named = not live or column < row_length(game, position)
                _label(labels, card, ON_FLOOR + column if is_named else ON_ANY_FLOOR, live)
            link = under
    return int(face | slots_with(labels[game.king], GONE))


@kernel
def _label(labels: Array, card: int, link: int, live: bool) -> None:
    labels[rank(card)] = with_life(relinked(labels[rank(card)], slot_of(card), link), slot_of(card), int(live))


@routine
def build_position(game: Game, layout: Layout, face: Face, labels: Array, position: Position) -> None:
    """The inverse of `describe`. Piles on floors that have no name take the leftmost of those."""
    copy(position, layout.root)
    position.undealt = undealt_at(game, layout, face)
    position.stock = layout.stock[layout.root.undealt - position.undealt]
    for column in range(game.columns):
        position.top[column] = position.head[column] = FLOOR
    column = reach_of(game, layout, face)
    for of_rank in range(game.king, 0, -1):
        for slot in range(SLOTS):
            link = link_of(labels[of_rank], slot)
            while link == ON_ANY_FLOOR and (position.top[column] != FLOOR or anchor_of(layout, face, column)):
                column += 1
            if link >= ON_ANY_FLOOR:
                _lay_pile(game, labels, position, _card(of_rank, slot), link - ON_FLOOR if link >= ON_FLOOR else column)
    for column in range(game.columns):
        anchor = anchor_of(layout, face, column)
        for height in range(1, layout.height[anchor] + 1):
            card = anchor
            while layout.height[card] > height:
                card = layout.earlier[card]
            if link_of(labels[rank(card)], slot_of(card)) == UNMOVED:
                position.top[column] |= 0 if layout.is_dealt[card] else layout.root.below[card] & HIDDEN
                _lay_pile(game, labels, position, card, column)


@kernel
def _lay_pile(game: Game, labels: Array, position: Position, card: int, column: int) -> None:
    while card != NO_CARD:
        lay(game, position, card, card, column)
        child = slot_with(labels[rank(card) - 1], ON_CARD + slot_of(card)) if rank(card) > 1 else NO_SLOT
        card = NO_CARD if child == NO_SLOT else _card(rank(card) - 1, child)
