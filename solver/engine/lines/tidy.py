"""Take the loops and the pointless moves out of a line."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import columns_spanning, copy, lowest_bit, scale, scramble
from solver.engine.core.jit import Array, Bits, Record, entry, fields, kernel, record, routine
from solver.engine.core.movegen import shift_of
from solver.engine.core.position import (
    CARDS,
    DEAL,
    FLOOR,
    POSITION,
    Game,
    Position,
    can_deal,
    card_of,
    count_of,
    face_up,
    finished_run,
    is_parent,
    is_shift,
    play,
    rank,
    source_of,
    target_of,
)
from solver.engine.lines.detours import straighten

_REACH = 200  # moves that are replayed to see whether a line does without one
_MISSES = 2  # of those, that may have become illegal
_WANDERING = 3  # moves for each card, in a line that only the depth-first search would make
_STRAIGHTENINGS = 2
_SLOTS = 4  # for each position of a line, in the table that finds its loops
_NEVER = -_REACH

_Visit: TypeAlias = Record
_VISIT = fields(  # the position before a move of the line
    key=np.uint64,
    last=np.int32,  # the last time that the line is there
    avoidable=np.bool_,  # whether the line might do without the move
)
_Work: TypeAlias = Record
_WORK = fields(here=POSITION, trial=POSITION, moved_at=(np.int64, CARDS), replayed=(np.int32, _REACH))


def tidy(game: Game, root: Position, line: Array, in_time: Callable[[], bool]) -> Array:
    """The same win, shorter where that is easy. The moves need not name their cards."""
    roots, scratch, passes = np.array([root], POSITION), _scratch(len(line)), 0
    while True:
        before, passes = len(line), passes + 1
        if before > longest_direct(game) and passes <= _STRAIGHTENINGS:
            _tidy_each(game, roots, line, *_whole(line), 0, *scratch)
            line = straighten(game, root, line, in_time)
        starts, lengths = _whole(line)
        _tidy_each(game, roots, line, starts, lengths, 1, *scratch)
        line = line[: lengths[0]]
        if len(line) == before or not in_time():
            return line


def longest_direct(game: Game) -> int:
    """A longer line wanders, and needs searches to straighten it."""
    return int(_WANDERING * game.cards)


def tidy_each(game: Game, roots: Array, moves: Array, starts: Array, lengths: Array) -> None:
    """`tidy` in place, for lines that do not wander."""
    longest = longest_direct(game)
    _tidy_each(game, roots, moves, starts, lengths, longest, *_scratch(longest))


def position_after(game: Game, root: Position, line: Array) -> Position:
    work, *tables = _scratch(len(line))
    _tidy_each(game, np.array([root], POSITION), line, *_whole(line), 0, work, *tables)
    return work["here"]


def _scratch(length: int) -> tuple[_Work, Array, Array]:
    return record(_WORK), np.empty(length + 1, _VISIT), np.empty(_SLOTS * (length + 1), np.int32)


def _whole(line: Array) -> tuple[Array, Array]:
    return np.zeros(1, np.int64), np.full(1, len(line), np.int64)


@entry
def _tidy_each(
    game: Game,
    roots: Array,
    moves: Array,
    starts: Array,
    lengths: Array,
    passes: int,
    work: _Work,
    visits: Array,
    table: Array,
) -> None:
    """Make so many passes over each line, or fewer if one gains nothing. With none, its moves only get their cards."""
    for index in range(len(roots)):
        for done in range(max(passes, 1)):
            line = moves[starts[index] : starts[index] + lengths[index]]
            _survey(game, roots[index], line, visits, work)
            if done < passes:
                _find_loops(visits[: len(line) + 1], table[: _SLOTS * (len(line) + 1)])
                lengths[index] = _skip_moves(game, roots[index], line, visits, work)
            if lengths[index] == len(line):
                break


@kernel
def _survey(game: Game, root: Position, line: Array, visits: Array, work: _Work) -> None:
    """Play a line, filling in each move's card and each visit.

    Without a shift, its card stays where it lay. So the line can be met again only if that card moves later, or can
    leave from there in a finished run. Nothing makes up for a row or a removal.
    """
    here = work.here
    copy(here, root)
    for card in range(CARDS):
        work.moved_at[card] = _NEVER
    visits[0].key = key = _key(game, here)
    for index in range(len(line)):
        move = line[index]
        visits[index].avoidable = False
        if is_shift(move):
            card = here.top[source_of(move)]
            for _ in range(count_of(move) - 1):
                card = here.below[card]
            line[index] = move = (move & ~255) | card
            visits[index].avoidable = rank(card) == game.king or is_parent(card, here.below[card])
            if index - work.moved_at[card] < _REACH:
                visits[work.moved_at[card]].avoidable = True
            work.moved_at[card] = index
        visits[index + 1].key = key = _play(game, here, move, key)


@kernel
def _find_loops(visits: Array, table: Array) -> None:
    for slot in range(len(table)):
        table[slot] = 0
    for index in range(len(visits) - 1, -1, -1):
        slot = scale(visits[index].key, len(table))
        while table[slot] and visits[table[slot]].key != visits[index].key:
            slot = slot + 1 if slot + 1 < len(table) else 0
        visits[index].last = table[slot] = table[slot] or index


@kernel
def _skip_moves(game: Game, root: Position, line: Array, visits: Array, work: _Work) -> int:
    """Drop moves from a line in one pass, and return its new length."""
    copy(work.here, root)
    index, length = visits[0].last, 0
    while index < len(line):
        rejoined, count = _do_without(game, line, visits, index, work) if visits[index].avoidable else (0, 0)
        if not rejoined:
            work.replayed[0], rejoined, count = line[index], index + 1, 1
        for place in range(count):
            line[length] = work.replayed[place]
            play(game, work.here, line[length])
            length += 1
        index = visits[rejoined].last
    return length


@routine
def _do_without(game: Game, line: Array, visits: Array, skipped: int, work: _Work) -> tuple[int, int]:
    """Play on without one move. Return where that meets the line again, or 0, and the number of moves it took."""
    copy(work.trial, work.here)
    key, count, misses = visits[skipped].key, 0, 0
    for index in range(skipped + 1, min(len(line), skipped + _REACH)):
        move = _same_move(game, work.trial, line[index])
        if move:
            key = _play(game, work.trial, move, key)
            work.replayed[count] = move
            count += 1
        else:
            misses += 1
        if key == visits[index + 1].key:
            return index + 1, count
        if misses > _MISSES:
            break
    return 0, 0


@kernel
def _same_move(game: Game, position: Position, wanted: int) -> int:
    """The legal move that takes the same card to the same column, or 0."""
    if wanted == DEAL:
        return wanted if can_deal(game, position) else 0
    if not is_shift(wanted):
        return wanted if finished_run(game, position, source_of(wanted)) != FLOOR else 0
    card, target = card_of(wanted), target_of(wanted)
    if position.top[target] != FLOOR and not is_parent(card, position.top[target]):
        return 0
    sources = columns_spanning(position.top, position.head, 1 << rank(card))
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        found = position.top[source]
        while rank(found) < rank(card):
            found = position.below[found]
        if found == card:
            return shift_of(position, card, source, target)
    return 0


@kernel
def _play(game: Game, position: Position, move: int, key: Bits) -> Bits:
    """Play a move, and return the new key."""
    card, under = card_of(move), position.below[card_of(move)]
    if play(game, position, move) or move == DEAL:
        return _key(game, position)
    return key - _term(card, under, source_of(move)) + _term(card, position.below[card], target_of(move))


@routine
def _key(game: Game, position: Position) -> Bits:
    """A sum over the links, since a shift changes only one."""
    key = _term(FLOOR, position.undealt, 0)
    for column in range(game.columns):
        card = position.top[column]
        while card != FLOOR:
            key += _term(card, position.below[card], column)
            card = face_up(position.below[card])
    return key


@kernel
def _term(card: int, link: int, column: int) -> Bits:
    return scramble(scramble((card << 16) | (link << 8) | (column if link == FLOOR else 0)))
