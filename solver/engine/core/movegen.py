"""Move generation."""

from solver.engine.core.intrinsics import columns_of_rank, columns_spanning, lowest_bit, rank_set
from solver.engine.core.jit import Array, kernel
from solver.engine.core.position import (
    ACE,
    DEAL,
    FLOOR,
    Game,
    Position,
    can_deal,
    continues,
    finished_run,
    rank,
    removal,
    shift,
    spaces,
)
from solver.game.rules import MAX_CARDS, MAX_COLUMNS

MAX_MOVES = MAX_CARDS * MAX_COLUMNS  # Each card goes to fewer than all columns, which leaves room for the other moves.


@kernel
def legal_moves(game: Game, position: Position, moves: Array) -> int:
    """Write every legal move, and return how many there are."""
    count = 0
    empty = spaces(position)
    sources = occupied(game, position)
    if not empty:
        sources &= columns_spanning(position.top, position.head, wanted_ranks(position))
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        card = position.top[source]
        while True:
            count = add_shifts(position, moves, count, card, source, parents(position, card) | empty)
            if card == position.head[source]:
                break
            card = position.below[card]
    return add_removals_and_deal(game, position, moves, count)


@kernel
def occupied(game: Game, position: Position) -> int:
    """A bit for each column that has cards."""
    return int((1 << game.columns) - 1 - spaces(position))


@kernel
def wanted_ranks(position: Position) -> int:
    """A bit for each rank that fits on some top card."""
    return int((rank_set(position.top) >> 1) & ~1)


@kernel
def parents(position: Position, card: int) -> int:
    """A bit for each column whose top card takes this card."""
    return int(columns_of_rank(position.top, rank(card) + 1))


@kernel
def shift_of(position: Position, card: int, source: int, target: int) -> int:
    return shift(card, source, target, rank(card) - rank(position.top[source]) + 1)


@kernel
def add_shifts(position: Position, moves: Array, count: int, card: int, source: int, targets: int) -> int:
    while targets:
        moves[count] = shift_of(position, card, source, lowest_bit(targets))
        count += 1
        targets &= targets - 1
    return count


@kernel
def add_removals_and_deal(game: Game, position: Position, moves: Array, count: int) -> int:
    aces = 0 if game.automatic else columns_of_rank(position.top, ACE)
    while aces:
        source = lowest_bit(aces)
        aces &= aces - 1
        if finished_run(game, position, source) != FLOOR:
            moves[count] = removal(source)
            count += 1
    moves[count] = DEAL
    return count + can_deal(game, position)


@kernel
def promising_moves(game: Game, position: Position, moves: Array) -> int:
    """The finder's short list, which supports no proof: groups stay whole, and only one space is tried."""
    count = 0
    empty = spaces(position)
    space = empty & -empty
    sources = occupied(game, position)
    if not empty and not game.mixed_groups:
        sources &= columns_spanning(position.head, position.head, wanted_ranks(position))
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        head, top = position.head[source], position.top[source]
        targets = parents(position, head) | (0 if position.below[head] == FLOOR else space)
        count = add_shifts(position, moves, count, head, source, targets)
        if space and position.undealt and top != head:  # The space has to be filled before the next row.
            count = add_shifts(position, moves, count, top, source, space)
        while game.mixed_groups and top != head:  # A run can be finished only by parting the suits of a group.
            if not continues(game.run_value, top, position.below[top]):
                count = add_shifts(position, moves, count, top, source, parents(position, top) | space)
            top = position.below[top]
    return add_removals_and_deal(game, position, moves, count)
