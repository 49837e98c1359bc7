"""Greedy play with no search at all. Where suits do not matter, one go wins most deals.

Between rows, each shift either makes one group of two or takes a group off a card that it does not continue. So no
position repeats, and no table is needed.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import (
    LANES,
    columns_of_rank,
    columns_spanning,
    copy,
    highest_bit,
    least_column,
    lowest_bit,
    rank_set,
)
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.movegen import occupied, shift_of, wanted_ranks
from solver.engine.core.position import (
    ACE,
    DEAL,
    FLOOR,
    POSITION,
    Game,
    Position,
    can_spare_run,
    count_cards,
    play,
    play_shift,
    rank,
    removal,
    spaces,
)
from solver.game.rules import MAX_CARDS

MAX_PLAYOUT = 5 * MAX_CARDS  # A card brings at most a deal, a split, two other shifts and a removal.
_GROUP = 4

Playout: TypeAlias = Record
PLAYOUT = fields(
    position=POSITION,
    length=np.int64,
    under=(np.uint8, LANES),  # by column: what the top group lies on
    depth=(np.uint8, LANES),  # by column: _GROUP for each group, and a whim
    shortfall=(np.uint8, LANES),  # by column: how far the top group's head is below a King
)


@routine
def play_out(game: Game, root: Position, whims: Array, state: Playout, line: Array) -> None:
    """Play until won or stuck. `whims` make each column seem deeper than it is, so that another go differs."""
    position = state.position
    copy(position, root)
    state.length = 0
    for column in range(game.columns):
        state.depth[column] = whims[column] + _GROUP * min(count_cards(position, column), 12)
        _note(state, column)
    while True:
        heads = rank_set(position.head)
        ready = heads & wanted_ranks(position)
        # Prefer to uncover a card that takes another group.
        useful = columns_spanning(state.under, state.under, (heads << 1) & ~2)
        if ready:
            high = highest_bit(ready)
            source = least_column(state.depth, _prefer(columns_of_rank(position.head, high), useful))
            target = least_column(state.shortfall, columns_of_rank(position.top, high + 1))
            _shift(game, state, position.head[source], source, target, line)
            continue
        finished = columns_of_rank(position.top, ACE) & columns_of_rank(position.head, game.king)
        if finished and can_spare_run(game, position):
            _play(game, state, removal(lowest_bit(finished)), line)
            state.depth[lowest_bit(finished)] -= _GROUP
            continue
        empty = spaces(position)
        buried = occupied(game, position) & ~columns_of_rank(state.under, FLOOR)
        if empty and buried:
            movable = columns_spanning(state.under, state.under, wanted_ranks(position))
            source = least_column(state.depth, _prefer(_prefer(buried, useful | movable), useful))
            state.depth[lowest_bit(empty)] += _GROUP
            _shift(game, state, position.head[source], source, lowest_bit(empty), line)
        elif position.undealt and _fill_spaces(game, state, line):
            _play(game, state, DEAL, line)
            for column in range(game.columns):
                state.depth[column] += _GROUP * (position.top[column] == position.head[column])
        else:
            return


@kernel
def _prefer(columns: int, better: int) -> int:
    return columns & better if columns & better else columns


@kernel
def _note(state: Playout, column: int) -> None:
    head = state.position.head[column]
    state.under[column], state.shortfall[column] = state.position.below[head], 15 - rank(head)


@kernel
def _shift(game: Game, state: Playout, card: int, source: int, target: int, line: Array) -> None:
    line[state.length] = move = shift_of(state.position, card, source, target)
    state.length += 1
    play_shift(game, state.position, move)
    state.depth[source] -= _GROUP
    _note(state, source)
    _note(state, target)


@kernel
def _play(game: Game, state: Playout, move: int, line: Array) -> None:
    line[state.length] = move
    state.length += 1
    play(game, state.position, move)
    for column in range(game.columns):
        _note(state, column)


@kernel
def _fill_spaces(game: Game, state: Playout, line: Array) -> bool:
    """Split groups until a row can be dealt, if that is possible."""
    position = state.position
    for source in range(game.columns):
        while spaces(position) and not game.deal_on_empty and position.top[source] != position.head[source]:
            state.depth[source] += _GROUP
            state.depth[lowest_bit(spaces(position))] += _GROUP
            _shift(game, state, position.top[source], source, lowest_bit(spaces(position)), line)
    return bool(game.deal_on_empty or not spaces(position))
