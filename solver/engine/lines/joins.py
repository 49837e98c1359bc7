"""*Joins*: shifts that put a card on the next card of its run.

Every card but the Kings must end so, and a move makes one join at most. A short line is one with few other moves, and
with many joins that the rows make for it.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Record, fields, kernel
from solver.engine.core.movegen import shift_of
from solver.engine.core.position import (
    FLOOR,
    POSITION,
    Game,
    Position,
    card_of,
    continues,
    face_up,
    joined,
    play_shift,
    rank,
    target_of,
)

Openings: TypeAlias = Record
OPENINGS = fields(  # Sets have a bit for each run value.
    offered=np.int64,  # the top cards
    wanted=np.int64,  # the cards that the top groups could join
    trial=POSITION,
)


@kernel
def count_missing(game: Game, position: Position) -> int:
    """The joins that the cards on the table still lack. No win takes fewer shifts."""
    missing = 0
    for column in range(game.columns):
        card = face_up(position.top[column])
        while card != FLOOR:
            missing += (rank(card) != game.king) & (not continues(game.run_value, card, position.below[card]))
            card = face_up(position.below[card])
    return missing


@kernel
def joins_made(game: Game, position: Position, shift: int) -> int:
    """1 for a join, and -1 for a shift that undoes one."""
    card, values = card_of(shift), game.run_value
    made = continues(values, card, position.top[target_of(shift)])
    return int(np.int64(made) - np.int64(continues(values, card, position.below[card])))


@kernel
def count_ready(game: Game, position: Position, openings: Openings) -> int:
    """How many joins can be made in a row, taking them as they come. This leaves the position's own `openings`."""
    offered, wanted = openings.offered, openings.wanted = _survey(game, position)
    if not offered & wanted:
        return 0
    trial, count = openings.trial, 0
    copy(trial, position)
    while offered & wanted:
        source = target = 0
        while not offered & _wanted_by(game, trial, trial.head[source]):
            source += 1
        while not continues(game.run_value, trial.head[source], trial.top[target]):
            target += 1
        play_shift(game, trial, shift_of(trial, trial.head[source], source, target))
        offered, wanted = _survey(game, trial)
        count += 1
    return count


@kernel
def joins_opened(game: Game, position: Position, openings: Openings, shift: int) -> int:
    """The joins that a shift of a whole group makes ready with what it uncovers, less any that it covers."""
    uncovered = head = face_up(position.below[card_of(shift)])
    while joined(game, head, position.below[head]):
        head = position.below[head]
    values = game.run_value
    opened = _has(openings.wanted, values[uncovered]) + ((openings.offered & _wanted_by(game, position, head)) != 0)
    return int(opened - _has(openings.wanted, values[position.top[target_of(shift)]]))


@kernel
def _survey(game: Game, position: Position) -> tuple[int, int]:
    offered = wanted = 0
    for column in range(game.columns):
        offered |= 1 << game.run_value[position.top[column]]
        wanted |= _wanted_by(game, position, position.head[column])
    return offered, wanted


@kernel
def _wanted_by(game: Game, position: Position, head: int) -> int:
    """Where a run asks less than a group does, a group may lie on the card that it needs already."""
    lacks_join = (head != FLOOR) & (not continues(game.run_value, head, position.below[head]))
    return int(np.int64(lacks_join) << (game.run_value[head] + 1))


@kernel
def _has(cards: int, value: int) -> int:
    return (cards >> value) & 1
