"""Take the loops and the pointless moves out of a line."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Array, Bits, Record, entry, fields, kernel, record, routine
from solver.engine.core.keys import SUMS, Terms, compute_key, random_terms
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.position import (
    EXACT,
    POSITION,
    Game,
    Position,
    card_of,
    count_of,
    is_shift,
    play,
    source_of,
    target_of,
)
from solver.engine.lines.detours import straighten

_REACH = 200  # moves that are replayed to see whether a line does without one
_WANDERING = 3  # moves for each card, in a line that only the depth-first search would make
_STRAIGHTENINGS = 2
_GLANCE = np.uint64(255)
_Work: TypeAlias = Record
_WORK = fields(here=POSITION, trial=POSITION, sums=SUMS, moves=(np.int32, MAX_MOVES), replayed=(np.int32, _REACH))


def tidy(game: Game, root: Position, line: Array, in_time: Callable[[], bool]) -> Array:
    """The same win, shorter where that is easy. The moves need not name their cards."""
    work, keys = record(_WORK), np.empty(len(line) + 1, np.uint64)
    passes = 0
    while True:
        before, passes = len(line), passes + 1
        if before > _WANDERING * game.cards and passes <= _STRAIGHTENINGS:
            _name_cards(game, random_terms(), root, line, keys, work)
            line = straighten(game, root, line, in_time)
        _name_cards(game, random_terms(), root, line, keys, work)
        # For each position, the last time that the line is there.
        _, from_end, which = np.unique(keys[len(line) :: -1], return_index=True, return_inverse=True)
        length = _skip_moves(game, random_terms(), root, line, keys, (len(line) - from_end[which])[::-1].copy(), work)
        line = line[:length]
        if length == before or not in_time():
            return line


def position_after(game: Game, root: Position, line: Array) -> Position:
    work = record(_WORK)
    _name_cards(game, random_terms(), root, line, np.empty(len(line) + 1, np.uint64), work)
    return work["here"]


@entry
def _name_cards(game: Game, terms: Terms, root: Position, line: Array, keys: Array, work: _Work) -> None:
    """Play a line, filling in each move's card and each position's key."""
    copy(work.here, root)
    keys[0] = _key(game, terms, work.here, work)
    for index in range(len(line)):
        move = line[index]
        if is_shift(move):
            card = work.here.top[source_of(move)]
            for _ in range(count_of(move) - 1):
                card = work.here.below[card]
            line[index] = (move & ~255) | card
        play(game, work.here, line[index])
        keys[index + 1] = _key(game, terms, work.here, work)


@entry
def _skip_moves(
    game: Game, terms: Terms, root: Position, line: Array, keys: Array, last_visit: Array, work: _Work
) -> int:
    """Drop moves from a line in one pass, and return its new length."""
    copy(work.here, root)
    index, length = last_visit[0], 0
    while index < len(line):
        rejoined, count = _do_without(game, terms, line, keys, index, work)
        if not rejoined:
            work.replayed[0], rejoined, count = line[index], index + 1, 1
        for place in range(count):
            line[length] = work.replayed[place]
            play(game, work.here, line[length])
            length += 1
        index = last_visit[rejoined]
    return length


@routine
def _do_without(game: Game, terms: Terms, line: Array, keys: Array, skipped: int, work: _Work) -> tuple[int, int]:
    """Play on without one move. Return where that meets the line again, or 0, and the number of moves it took."""
    copy(work.trial, work.here)
    count = misses = 0
    for index in range(skipped + 1, min(len(line), skipped + _REACH)):
        move = _same_move(game, work, line[index])
        if move:
            play(game, work.trial, move)
            work.replayed[count] = move
            count += 1
        else:
            misses += 1
        key = keys[index + 1]
        if _glance(game, work.trial) == (key & _GLANCE) and _key(game, terms, work.trial, work) == key:
            return index + 1, count
        if misses > 2:
            break
    return 0, 0


@kernel
def _same_move(game: Game, work: _Work, wanted: int) -> int:
    """The legal move that takes the same card to the same column, or 0."""
    for index in range(legal_moves(game, work.trial, work.moves)):
        move = work.moves[index]
        if move == wanted or (
            is_shift(move) and card_of(move) == card_of(wanted) and target_of(move) == target_of(wanted)
        ):
            return int(move)
    return 0


@routine
def _key(game: Game, terms: Terms, position: Position, work: _Work) -> Bits:
    compute_key(game, terms, position, EXACT, work.sums)
    return (work.sums.key.low & ~_GLANCE) | _glance(game, position)


@kernel
def _glance(game: Game, position: Position) -> Bits:
    """A key's lowest bits come from the top cards alone, so most positions are told apart without a walk."""
    total = 0
    for column in range(game.columns):
        total = 31 * total + position.top[column]
    return np.uint64(total) & _GLANCE
