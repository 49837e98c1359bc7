"""How the finder scores a position: a cost for each link, and a cost for the load on each column.

The load's curve flattens as it rises, so one shallow column beside a deep one is better than two middling ones, and
the finder digs for spaces. A shift changes one link and two loads, so scores are updated and hardly ever recomputed.
"""

from typing import Any, TypeAlias

import numpy as np

from solver.engine.core.intrinsics import scramble
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.links import FIRST_BREAK, KINDS
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    Game,
    Position,
    card_of,
    face_up,
    is_shift,
    joined,
    row_length,
    source_of,
    target_of,
)
from solver.game.rules import MAX_COLUMNS

LOADS = 1024
FACE_BITS = 16

# The part of a style that the beam search for short lines has too.
EVALUATION: dict[str, Any] = {
    "cost": (np.int16, KINDS),
    "load": (np.int16, KINDS),
    "curve": (np.int16, LOADS),
    "detail": (np.int32, KINDS),  # a mask for the part of a link that tells positions apart
    "step": np.int64,  # the cost of each move made, in sixteenths
    "foresight": np.int64,  # the gain for each card of the next row that would join a group
    "face_boredom": np.int64,  # see boredom.py
    "origin_boredom": np.int64,
    "every_move": np.bool_,
    "bound_effort": np.int64,  # digs for an endgame, or 0
}
Style: TypeAlias = Record
STYLE = fields(
    **EVALUATION,
    hurry=np.int64,  # see purposes.py
    idleness=np.int64,
    moves_piles=np.bool_,
    # See foresee.py.
    lookahead=np.int64,  # digs for a deal's promise, or 0
    optimism=np.int64,  # the promise that a deal is taken to have until then
    trust=np.int64,  # in promises, in sixteenths
    lift_gain=np.int64,
    join_gain=np.int64,
    space_gain=np.int64,
    quota=(np.int64, 6),  # positions in a stage, by rows still to come; the last serves for any more
    size=np.int64,  # of all the stages together
)
Score: TypeAlias = Record
SCORE = fields(key=np.uint64, load=(np.int16, MAX_COLUMNS), cost=np.int64)


@kernel
def face_term(game: Game, card: int, link: int) -> int:
    """A face is known by the exclusive or of these, over the links that changed since the search began."""
    is_break = game.link_kind[card, link] >= FIRST_BREAK
    return int(np.int64(scramble(card) >> np.uint64(64 - FACE_BITS)) * is_break)


@routine
def assess(game: Game, style: Style, position: Position, score: Score) -> None:
    score.key = score.cost = 0
    for column in range(game.columns):
        score.load[column] = 0
        card = face_up(position.top[column])
        while card != FLOOR:
            _count_link(game, style, score, card, position.below[card], column, 1)
            card = face_up(position.below[card])


@kernel
def count_move(game: Game, style: Style, position: Position, score: Score, move: int) -> None:
    """Update a score for a move about to be played. If a run leaves, assess the position afresh."""
    if is_shift(move):
        card, target = card_of(move), target_of(move)
        _count_link(game, style, score, card, position.below[card], source_of(move), -1)
        _count_link(game, style, score, card, position.top[target], target, 1)
    elif move == DEAL:
        card = position.stock
        for column in range(row_length(game, position)):
            _count_link(game, style, score, card, position.top[column], column, 1)
            card = position.below[card]


@kernel
def shift_cost(game: Game, style: Style, position: Position, score: Score, move: int) -> int:
    """What a shift adds to the cost."""
    card, target = card_of(move), target_of(move)
    leaving = _link_cost(game, style, score, card, position.below[card], source_of(move), -1)
    return leaving + _link_cost(game, style, score, card, position.top[target], target, 1)


@kernel
def deal_changes(game: Game, style: Style, position: Position, score: Score) -> tuple[int, int]:
    """What a deal adds to the cost, and to the face."""
    cost, face, card = 0, 0, position.stock
    for column in range(row_length(game, position)):
        cost += _link_cost(game, style, score, card, position.top[column], column, 1)
        face ^= face_term(game, card, position.top[column])
        card = position.below[card]
    return cost, face


@kernel
def fitting_columns(game: Game, position: Position, row: Array) -> int:
    """Write the next row, and return a bit for each column where its card would join the group."""
    fits, card = 0, position.stock
    for column in range(game.columns):
        row[column] = card if column < position.undealt else FLOOR
        fits |= joined(game, row[column], position.top[column]) << column
        card = position.below[row[column]]
    return fits


@kernel
def fits_after(game: Game, position: Position, row: Array, fits: int, move: int) -> int:
    """The fitting columns after a shift, and none after any other move."""
    if not is_shift(move):
        return 0
    source, target = source_of(move), target_of(move)
    at_source = joined(game, row[source], face_up(position.below[card_of(move)]))
    at_target = joined(game, row[target], position.top[source])
    return (fits & ~((1 << source) | (1 << target))) | (at_source << source) | (at_target << target)


@kernel
def _link_cost(game: Game, style: Style, score: Score, card: int, link: int, column: int, sign: int) -> int:
    """What the cost gains when a link joins a column (sign 1) or leaves it (sign -1)."""
    kind, before = game.link_kind[card, link], score.load[column]
    after = before + sign * style.load[kind]
    return int(sign * style.cost[kind] + style.curve[after & (LOADS - 1)] - style.curve[before & (LOADS - 1)])


@kernel
def _count_link(game: Game, style: Style, score: Score, card: int, link: int, column: int, sign: int) -> None:
    kind = game.link_kind[card, link]
    term = np.uint64(sign) * scramble(((link << 16) | (card << 8) | kind) & style.detail[kind])
    score.cost += _link_cost(game, style, score, card, link, column, sign)
    score.load[column] += sign * style.load[kind]
    score.key += term
