"""Moving a *pile*, a stack of groups in descending order, as one move of the finder.

The groups on top are parked on parents or in spaces first. Those shifts only look worse, so a search of single shifts
comes to them last. A pile's move is written as a shift of its highest card with a count of 0. With a count of SWAP, the
pile that is in its way on the target goes aside first, and then takes its place.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import count_bits, lowest_bit
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.movegen import occupied, parents, shift_of, wanted_ranks
from solver.engine.core.position import (
    FLOOR,
    Game,
    Position,
    card_of,
    count_of,
    is_parent,
    is_shift,
    joined,
    play_shift,
    rank,
    shift,
    source_of,
    spaces,
    target_of,
)
from solver.engine.finder.evaluation import Score, Style, count_move
from solver.game.rules import MAX_CARDS

SWAP = 15
DONE, RUN_LEFT, STUCK = range(3)
_ANYWHERE = -1  # as a set of columns
_MOST_SHIFTS = 3 * 2 * 13  # A swap moves three piles, and each card is parked at most once.

Piles: TypeAlias = Record
PILES = fields(
    loose=(np.int32, MAX_CARDS),  # the piles that can leave a parent or a floor, as swaps with no target yet
    column_of=(np.uint8, 64),  # by group value: where that card carries such a pile
    length=np.int64,
    line=(np.int32, _MOST_SHIFTS),  # of the last move played
)


@kernel
def is_pile_move(move: int) -> bool:
    return is_shift(move) and count_of(move) in (0, SWAP)


@kernel
def add_pile_moves(game: Game, position: Position, piles: Piles, moves: Array, count: int) -> int:
    """List the piles that can move off a break or a floor, or join a group."""
    wanted, room, sources = wanted_ranks(position), count_bits(spaces(position)), occupied(game, position)
    loose = carriers = 0
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        card, parked = position.head[source], 0
        while (wanted >> rank(card)) & 1 or parked < room:
            under = position.below[card]
            if card != position.head[source]:
                count = _add_targets(game, position, moves, count, card, source)
            if under == FLOOR or is_parent(card, under):
                piles.loose[loose], piles.column_of[game.group_value[under]] = shift(card, source, 0, SWAP), source
                loose, carriers = loose + 1, carriers | (1 << game.group_value[under])
            if not is_parent(card, under):
                break
            parked, card = 0 if (wanted >> rank(card)) & 1 else parked + 1, under
            while joined(game, card, position.below[card]):
                parked, card = 0 if (wanted >> rank(card)) & 1 else parked, position.below[card]
    for place in range(loose):
        own_parent = game.group_value[card_of(piles.loose[place])] + 1
        if (carriers >> own_parent) & 1:
            moves[count] = piles.loose[place] | shift(0, 0, piles.column_of[own_parent], 0)
            count += 1
    return count


@kernel
def _add_targets(game: Game, position: Position, moves: Array, count: int, card: int, source: int) -> int:
    under, targets, empty = position.below[card], parents(position, card), spaces(position)
    if not targets and under != FLOOR and not is_parent(card, under):
        targets = empty & -empty
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        moves[count] = shift(card, source, target, 0)
        count += not is_parent(card, under) or joined(game, card, position.top[target])
    return count


@kernel
def swap_cost(game: Game, style: Style, position: Position, move: int) -> int:
    """What the two links that a swap trades add to the cost."""
    card, other, kinds = card_of(move), _in_the_way(position, move), game.link_kind
    under, under_other = position.below[card], position.below[other]
    before = style.cost[kinds[card, under]] + style.cost[kinds[other, under_other]]
    return int(style.cost[kinds[card, under_other]] + style.cost[kinds[other, under]] - before)


@kernel
def _in_the_way(position: Position, swap: int) -> int:
    card = position.top[target_of(swap)]
    while rank(card) < rank(swap):
        card = position.below[card]
    return int(card)


@routine
def play_pile(game: Game, style: Style, position: Position, score: Score, move: int, piles: Piles) -> int:
    """Play the shifts of a pile's move, and leave them in `piles.line`. They end early if a run leaves the table."""
    card, source, target = card_of(move), source_of(move), target_of(move)
    piles.length = 0
    if count_of(move) != SWAP:
        return _carry(game, style, position, score, move, _ANYWHERE, piles)
    other, places = _in_the_way(position, move), parents(position, card)
    aside = _best_parent(game, position, other, places) if places else lowest_bit(spaces(position))
    status = _carry(game, style, position, score, shift(other, target, aside, 0), ~(1 << source), piles)
    if status == DONE:
        status = _carry(game, style, position, score, shift(card, source, target, 0), ~(1 << aside), piles)
    if status == DONE and not places and position.top[source] != FLOOR:
        status = _carry(game, style, position, score, shift(other, aside, source, 0), _ANYWHERE, piles)
    return status


@routine
def _carry(game: Game, style: Style, position: Position, score: Score, move: int, liked: int, piles: Piles) -> int:
    """Take a pile to its target. Parts that find a parent on the way stay there, in a `liked` column if they can."""
    last, source, target = card_of(move), source_of(move), target_of(move)
    parked = 0  # four bits for each column, counting from 1
    while True:
        card = position.head[source]
        if parked and not (_takes(position, target, card) if card == last else parents(position, card) != 0):
            card = _part_with_parent(position, source)  # It wins the spaces back.
        places, empty = parents(position, card), spaces(position)
        if not (_takes(position, target, card) if card == last else (places | empty) != 0):
            return STUCK
        if card == last:
            place = target
        elif places:
            place = _best_parent(game, position, card, places & liked or places)
        else:
            place = lowest_bit(empty & ~(1 << target) or empty)
        if _play(game, style, position, score, shift_of(position, card, source, place), piles):
            return RUN_LEFT
        if not (places or card == last):
            parked = (parked << 4) | (place + 1)
            continue
        while parked:
            column, parked = (parked & 15) - 1, parked >> 4
            if _play(game, style, position, score, shift_of(position, position.head[column], column, place), piles):
                return RUN_LEFT
        if card == last:
            return DONE


@kernel
def _takes(position: Position, column: int, card: int) -> bool:
    return bool(position.top[column] == FLOOR or is_parent(card, position.top[column]))


@kernel
def _part_with_parent(position: Position, column: int) -> int:
    """The highest card inside a column's top group that has a parent, or else the group's head."""
    card, best = position.top[column], position.head[column]
    while card != position.head[column]:
        best, card = card if parents(position, card) else best, position.below[card]
    return int(best)


@kernel
def _best_parent(game: Game, position: Position, card: int, columns: int) -> int:
    while columns & (columns - 1) and not joined(game, card, position.top[lowest_bit(columns)]):
        columns &= columns - 1
    return int(lowest_bit(columns))


@kernel
def _play(game: Game, style: Style, position: Position, score: Score, move: int, piles: Piles) -> bool:
    piles.line[piles.length] = move
    piles.length += 1
    count_move(game, style, position, score, move)
    return play_shift(game, position, move)
