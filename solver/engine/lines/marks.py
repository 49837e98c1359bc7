"""Marks: 64 bits that tell apart the positions in and around one line.

A mark adds up a random number for each card and its place, so a shift changes one term. Unlike a key, it supports no
proof: the referee would catch a line that a clash had spoiled.
"""

from solver.engine.core.intrinsics import scramble
from solver.engine.core.jit import Bits, kernel, routine
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    LINKS,
    Game,
    Position,
    card_of,
    face_up,
    play,
    source_of,
    target_of,
)


@kernel
def place_left(position: Position, shift: int) -> int:
    return _place(position.below[card_of(shift)], source_of(shift))


@kernel
def place_taken(position: Position, shift: int) -> int:
    return _place(position.top[target_of(shift)], target_of(shift))


@routine
def mark_of(game: Game, position: Position) -> Bits:
    mark = _term(FLOOR, position.undealt)
    for column in range(game.columns):
        card = position.top[column]
        while card != FLOOR:
            mark += _term(card, _place(position.below[card], column))
            card = face_up(position.below[card])
    return mark


@routine
def play_marked(game: Game, position: Position, move: int, mark: Bits) -> Bits:
    """Play a move, and return the new mark."""
    mark += _term(card_of(move), place_taken(position, move)) - _term(card_of(move), place_left(position, move))
    return mark_of(game, position) if play(game, position, move) or move == DEAL else mark


@kernel
def _place(link: int, column: int) -> int:
    """What a card lies on: another card, or the floor of one column."""
    return LINKS + column if link == FLOOR else link


@kernel
def _term(card: int, place: int) -> Bits:
    return scramble(scramble((card << 16) | place))
