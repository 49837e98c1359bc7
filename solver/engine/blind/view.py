"""What a player at the table can see. Decisions are made from a view alone, so they cannot depend on a hidden card.

In a view, the face-up cards of a column lie on a VEIL in place of the face-down ones. Uncovering it leaves the VEIL on
top, where nothing fits on it. The stock is only a number of cards.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import LANES, copy
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.position import (
    CARDS,
    FLOOR,
    HIDDEN,
    NO_COLUMN,
    POSITION,
    Game,
    Position,
    face_up,
    rank,
    row_length,
)
from solver.game.rules import MAX_CARDS, MAX_COLUMNS

VEIL = NO_COLUMN
KINDS = 64  # of card, by run value

View: TypeAlias = Record
VIEW = fields(
    position=POSITION,
    hidden=(np.uint8, LANES),  # by column: how many cards are face down
    table_cards=np.int64,
    # The face-down cards and the stock, together and in order of rank and suit. Anyone can count these.
    unseen=(np.uint8, MAX_CARDS),
    unseen_count=np.int64,
    is_unseen=(np.uint8, CARDS),
    unseen_of_rank=(np.uint8, 16),
    unseen_of_kind=(np.uint8, KINDS),
    # By column, for a player who has looked and undone: the next card to turn and to be dealt. FLOOR if not known.
    next_turned=(np.uint8, MAX_COLUMNS),
    next_dealt=(np.uint8, MAX_COLUMNS),
    remembers=np.bool_,  # any of those
)


@routine
def look(game: Game, world: Position, known: Array, view: View) -> None:
    """Fill in the view of a position. `known` marks the hidden cards that the player remembers."""
    copy(view.position, world)
    for card in range(CARDS):
        view.is_unseen[card] = False
    view.table_cards = 0
    for column in range(game.columns):
        _look_at_column(world, known, column, view)
    card = world.stock
    for place in range(world.undealt):
        if place < row_length(game, world):
            view.next_dealt[place] = card if known[card] else FLOOR
        _conceal(view, card)
        card = world.below[card]
    view.position.stock, view.remembers = FLOOR, False
    for column in range(game.columns):
        view.remembers |= is_remembered(view, column)
    list_unseen(game, view)


@kernel
def _look_at_column(world: Position, known: Array, column: int, view: View) -> None:
    view.hidden[column] = view.next_turned[column] = view.next_dealt[column] = 0
    link = world.top[column]
    while link != FLOOR:
        card = face_up(link)
        view.table_cards += 1
        if link & HIDDEN:
            if view.hidden[column] == 0 and known[card]:
                view.next_turned[column] = card
            view.hidden[column] += 1
            _conceal(view, card)
        elif world.below[card] & HIDDEN:
            view.position.below[card] = HIDDEN | VEIL
        link = world.below[card]


@kernel
def _conceal(view: View, card: int) -> None:
    view.position.below[card] = FLOOR
    view.is_unseen[card] = True


@kernel
def list_unseen(game: Game, view: View) -> None:
    count = 0
    for kind in range(KINDS):
        view.unseen_of_kind[kind] = 0
    for value in range(1, game.king + 1):
        before = count
        for card in range(value, CARDS, 16):
            if view.is_unseen[card]:
                place = count
                while place > before and kind_of_card(game, view.unseen[place - 1]) > kind_of_card(game, card):
                    view.unseen[place] = view.unseen[place - 1]
                    place -= 1
                view.unseen[place] = card
                view.unseen_of_kind[game.run_value[card]] += 1
                count += 1
        view.unseen_of_rank[value] = count - before
    view.unseen_count = count


@kernel
def kind_of_card(game: Game, card: int) -> int:
    """The same number for cards that play alike. Which of them is unseen must not matter."""
    return int(max(game.group_value[card], game.run_value[card]))


@kernel
def is_remembered(view: View, column: int) -> bool:
    return bool(view.next_turned[column] != FLOOR or view.next_dealt[column] != FLOOR)


@kernel
def is_card(link: int) -> bool:
    return FLOOR < rank(link) < VEIL


@kernel
def gets_short_row(game: Game, position: Position, column: int) -> bool:
    """Whether the stock ends in a short row that reaches this column."""
    return bool(column < position.undealt % game.columns)
