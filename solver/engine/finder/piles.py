"""Moving a *pile*, a stack of groups in descending order, as one move of the finder.

The groups on top are parked on parents or in spaces first. Those shifts only look worse, so a search of single shifts
comes to them last. A pile's move is written as a shift of its highest card with a count of 0.
"""

from solver.engine.core.intrinsics import count_bits, lowest_bit
from solver.engine.core.jit import Array, kernel, routine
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


@kernel
def is_pile_move(move: int) -> bool:
    return is_shift(move) and count_of(move) == 0


@kernel
def add_pile_moves(game: Game, position: Position, moves: Array, count: int) -> int:
    """List the piles that can move off a break or a floor, or join a group."""
    empty, wanted = spaces(position), wanted_ranks(position)
    sources, room = occupied(game, position), count_bits(empty)
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        card, parked = position.head[source], 0
        while is_parent(card, position.below[card]):
            parked = 0 if (wanted >> rank(card)) & 1 else parked + 1
            if parked > room:
                break
            card = position.below[card]
            while joined(game, card, position.below[card]):
                card = position.below[card]
            under, targets = position.below[card], parents(position, card)
            if not targets and parked < room and under != FLOOR and not is_parent(card, under):
                targets = empty & -empty
            while targets:
                target = lowest_bit(targets)
                targets &= targets - 1
                moves[count] = shift(card, source, target, 0)
                count += not is_parent(card, under) or joined(game, card, position.top[target])
    return count


@routine
def play_pile(game: Game, style: Style, position: Position, score: Score, move: int, line: Array) -> tuple[int, bool]:
    """Write and play a pile's shifts. Return how many, and whether a run left the table, which ends them."""
    card, source, target = card_of(move), source_of(move), target_of(move)
    count = parked = 0  # the latter has four bits for each column, and counts them from 1
    is_last, needs_space = False, position.top[target] == FLOOR
    while not is_last:
        head = position.head[source]
        is_last, places = head == card, parents(position, head)
        place = target if is_last and not needs_space else lowest_bit(places or spaces(position))
        line[count] = shift_of(position, head, source, place)
        count += 1
        if _play(game, style, position, score, line[count - 1]):
            return count, True
        if not (places or is_last):
            parked = (parked << 4) | (place + 1)
            continue
        while parked:
            column, parked = (parked & 15) - 1, parked >> 4
            line[count] = shift_of(position, position.head[column], column, place)
            count += 1
            if _play(game, style, position, score, line[count - 1]):
                return count, True
    return count, False


@kernel
def _play(game: Game, style: Style, position: Position, score: Score, move: int) -> bool:
    count_move(game, style, position, score, move)
    return play_shift(game, position, move)
