"""The packed position, and playing a move on it.

A card is a byte: which of the pack's runs it belongs to, and its rank. Identical cards have different runs.

    bit  7       6 5 4   3 2 1 0
         hidden  run     rank

A position stores what each card lies on, its *link*: FLOOR, or a card with the hidden bit set if that card is face
down. Moving a group of any length then changes one link. In the stock, a card links to the one dealt after it.

A move is a word:  count << 16 | target << 12 | source << 8 | card,  where card is the highest of the group.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import LANES, columns_of_rank, count_bits
from solver.engine.core.jit import Array, Record, fields, kernel
from solver.game.rules import MAX_CARDS, MAX_RUNS

CARDS = 16 * MAX_RUNS
LINKS = 2 * CARDS
HIDDEN = 128
FLOOR = 0
NO_COLUMN = 15  # The top of a column that the game lacks. No card fits on this rank.
ACE = 1
EXACT, IDENTICAL, SYMMETRIC = range(3)  # see keys.py

DEAL = 14  # In place of a move's card. No card has these ranks.
REMOVE = 15

Position: TypeAlias = Record
POSITION = fields(
    below=(np.uint8, CARDS - 2),  # by card
    stock=np.uint8,  # the next card to deal
    undealt=np.uint8,
    top=(np.uint8, LANES),  # by column; FLOOR when empty
    head=(np.uint8, LANES),  # by column: the highest card of the group on top
)

Game: TypeAlias = Record
GAME = fields(
    columns=np.int64,
    cards=np.int64,
    king=np.int64,  # the highest rank
    automatic=np.bool_,  # removal
    deal_on_empty=np.bool_,
    # By link: 16 * (kind of suit) + rank, so a card continues the one whose value is one higher. 0 if face down.
    group_value=(np.uint8, LINKS),
    run_value=(np.uint8, LINKS),
    loose_value=(np.uint8, LINKS),  # whichever of the two asks less
    name_of=(np.uint8, (3, LINKS)),  # by likeness and link
    ranks_only=np.bool_,  # whether suits never matter
    mixed_groups=np.bool_,  # whether a group can hold cards that a finished run cannot
    link_kind=(np.uint8, (CARDS, LINKS)),  # see links.py
    # A fresh deal: the unshuffled pack, and where each card that is not stock goes.
    pack=(np.uint8, MAX_CARDS),  # with the first of identical cards in place of each
    next_twin=(np.uint8, CARDS),
    laid_out=np.int64,
    column_of=(np.uint8, MAX_CARDS),
)


@kernel
def rank(card: int) -> int:
    return card & 15


@kernel
def face_up(link: int) -> int:
    return link & (HIDDEN - 1)


@kernel
def shift(card: int, source: int, target: int, count: int) -> int:
    return (count << 16) | (target << 12) | (source << 8) | card


@kernel
def removal(source: int) -> int:
    return (source << 8) | REMOVE


@kernel
def card_of(move: int) -> int:
    return move & 255


@kernel
def source_of(move: int) -> int:
    return (move >> 8) & 15


@kernel
def target_of(move: int) -> int:
    return (move >> 12) & 15


@kernel
def count_of(move: int) -> int:
    return move >> 16


@kernel
def is_shift(move: int) -> bool:
    return rank(move) < DEAL


@kernel
def continues(values: Array, card: int, link: int) -> bool:
    return bool(values[link] == values[card] + 1)


@kernel
def joined(game: Game, card: int, link: int) -> bool:
    """Whether a card and what it lies on move as one group."""
    return continues(game.group_value, card, link)


@kernel
def is_parent(card: int, link: int) -> bool:
    """Whether a card could be put back on what it lies on: a face-up card one rank higher."""
    return (link & (HIDDEN | 15)) == rank(card) + 1


@kernel
def is_reversible(position: Position, move: int) -> bool:
    """Whether a shift that finishes no run can be taken back."""
    link = position.below[card_of(move)]
    return bool(link == FLOOR or is_parent(card_of(move), link))


@kernel
def spaces(position: Position) -> int:
    """A bit for each empty column."""
    return int(columns_of_rank(position.top, FLOOR))


@kernel
def is_won(game: Game, position: Position) -> bool:
    return bool(position.undealt == 0 and count_bits(spaces(position)) == game.columns)


@kernel
def can_deal(game: Game, position: Position) -> bool:
    return bool(position.undealt > 0 and (game.deal_on_empty or spaces(position) == 0))


@kernel
def row_length(game: Game, position: Position) -> int:
    """How many columns, from the left, the next row reaches. No later row reaches further."""
    return int(min(position.undealt, game.columns))


@kernel
def count_cards(position: Position, column: int) -> int:
    count, card = 0, face_up(position.top[column])
    while card != FLOOR:
        count, card = count + 1, face_up(position.below[card])
    return count


@kernel
def cards_to_deal(game: Game, position: Position) -> int:
    """How many cards must stay on the table, or the columns could never be filled for the next row."""
    return int(game.columns) if position.undealt and not game.deal_on_empty else 0


@kernel
def lacks_cards(game: Game, position: Position) -> bool:
    return not _has_cards(game, position, cards_to_deal(game, position))


@kernel
def can_spare_run(game: Game, position: Position) -> bool:
    """Whether the stock could still be dealt after a finished run has left."""
    needed = cards_to_deal(game, position)
    return needed == 0 or _has_cards(game, position, needed + game.king)


@kernel
def _has_cards(game: Game, position: Position, wanted: int) -> bool:
    for column in range(game.columns):
        if wanted > 0:
            wanted -= count_cards(position, column)
    return wanted <= 0


@kernel
def finished_run(game: Game, position: Position, column: int) -> int:
    """The King of the finished run on top of a column, or FLOOR."""
    card = position.top[column]
    if rank(card) != ACE:
        return FLOOR
    while rank(card) < game.king:
        link = position.below[card]
        if not continues(game.run_value, card, link):
            return FLOOR
        card = link
    return int(card)


@kernel
def lift(game: Game, position: Position, card: int, column: int) -> None:
    """Take a card, with all that lies on it, off a column, and turn over what it uncovers."""
    head = face_up(position.below[card])
    position.top[column] = head
    while joined(game, head, position.below[head]):
        head = position.below[head]
    position.head[column] = head


@kernel
def lay(game: Game, position: Position, card: int, tail: int, column: int) -> None:
    """Put the group from `card` down to `tail` on a column."""
    under, head = position.top[column], position.head[column]
    position.below[card] = under
    position.top[column] = tail
    position.head[column] = head if joined(game, card, under) else card


@kernel
def remove_runs(game: Game, position: Position, column: int) -> bool:
    """Apply automatic removal to a column, and say whether anything left."""
    removed = False
    while game.automatic:
        king = finished_run(game, position, column)
        if king == FLOOR:
            break
        lift(game, position, king, column)
        removed = True
    return removed


@kernel
def play_shift(game: Game, position: Position, move: int) -> bool:
    """Move a group, and say whether a run left the table."""
    card, source, target = card_of(move), source_of(move), target_of(move)
    tail = position.top[source]
    lift(game, position, card, source)
    lay(game, position, card, tail, target)
    # A board from a file may have a finished run buried in the source column.
    return remove_runs(game, position, target) | remove_runs(game, position, source)


@kernel
def play_deal(game: Game, position: Position) -> bool:
    """Deal a row, and say whether a run left the table."""
    removed = False
    length = row_length(game, position)
    card = position.stock
    for column in range(length):
        following = position.below[card]
        lay(game, position, card, card, column)
        removed |= remove_runs(game, position, column)
        card = following
    position.stock = card
    position.undealt -= length
    return removed


@kernel
def play(game: Game, position: Position, move: int) -> bool:
    """Play a legal move, and say whether a run left the table."""
    if is_shift(move):
        return play_shift(game, position, move)
    if move == DEAL:
        return play_deal(game, position)
    lift(game, position, finished_run(game, position, source_of(move)), source_of(move))
    return True
