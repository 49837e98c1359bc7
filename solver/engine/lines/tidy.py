"""Take the loops, the pointless moves and the detours out of a line."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import columns_spanning, copy, lowest_bit, scale
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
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
    finished_run,
    is_parent,
    is_shift,
    play,
    rank,
    source_of,
    target_of,
)
from solver.engine.lines.detours import ROUTER, straighten
from solver.engine.lines.marks import mark_of, play_marked

_REACH = 200  # moves that are replayed to see whether a line does without one
_MISSES = 2  # of those, that may have become illegal
_NEVER = -_REACH
_SLOTS = 4  # for each position of a line, in the table that finds its loops
_LONG, _WANDERING = 1.4, 3  # moves for each card. A line that wanders is worth more than one round.
_STRETCHES = ((64, 64), (24, 12), (10, 5))  # the span and the stride of each straightening in a round
# Positions for each move that a stretch might save. They are kept to a part of what winning such a deal takes.
_NO_SUITS, _TWO_SUITS, _TWO_DECKS, _ONE_DECK, _UNTANGLING = 0, 4, 6, 50, 60

_Visit: TypeAlias = Record
_VISIT = fields(  # the position before a move of the line
    mark=np.uint64,
    last=np.int32,  # the last time that the line is there
    onto=np.uint8,  # the card that a shift goes on
    avoidable=np.bool_,  # whether the line might do without the move
)
_Work: TypeAlias = Record
_WORK = fields(here=POSITION, trial=POSITION, moved_at=(np.int64, CARDS), replayed=(np.int32, _REACH), router=ROUTER)


def tidy(game: Game, root: Position, line: Array, in_time: Callable[[], bool]) -> Array:
    """The same win, shorter where that is easy. The moves need not name their cards."""
    return untangle(game, root, _round(game, root, line, _effort(game)), in_time)


def tidy_each(game: Game, roots: Array, moves: Array, starts: Array, lengths: Array) -> None:
    """The first round of `tidy` on many lines, in place. Those that still wander need `untangle`."""
    _tidy_each(game, roots, moves, starts, lengths, _effort(game), *_scratch(lengths.max()))


def wanders(game: Game, length: Array) -> Array:
    return length > _WANDERING * game.cards


def untangle(game: Game, root: Position, line: Array, in_time: Callable[[], bool]) -> Array:
    """Go on with a line that wanders, as those of a depth-first search do, while that gains much."""
    before = 2 * len(line) if wanders(game, len(line)) else 0
    while len(line) < 0.98 * before and in_time():
        before, line = len(line), _round(game, root, line, _UNTANGLING)
    return line


def position_after(game: Game, root: Position, line: Array) -> Position:
    position = np.array([root], POSITION)[0]
    _play_line(game, position, line)
    return position


def _effort(game: Game) -> int:
    suits = len(set(game.group_value[game.pack[: game.cards]] >> 4))
    if suits <= 2:
        return _TWO_SUITS if suits == 2 else _NO_SUITS
    return _ONE_DECK if game.cards <= 52 else _TWO_DECKS


def _round(game: Game, root: Position, line: Array, effort: int) -> Array:
    starts, lengths = np.zeros(1, np.int64), np.full(1, len(line), np.int64)
    _tidy_each(game, np.array([root], POSITION), line, starts, lengths, effort, *_scratch(len(line)))
    return line[: lengths[0]]


def _scratch(length: int) -> tuple[_Work, Array, Array]:
    return np.empty(1, _WORK)[0], np.empty(length + 1, _VISIT), np.empty(_SLOTS * (length + 1), np.int32)


@entry
def _play_line(game: Game, position: Position, line: Array) -> None:
    for index in range(len(line)):
        play(game, position, _with_card(position, line[index]))


@entry
def _tidy_each(
    game: Game,
    roots: Array,
    moves: Array,
    starts: Array,
    lengths: Array,
    effort: int,
    work: _Work,
    visits: Array,
    table: Array,
) -> None:
    for index in range(len(roots)):
        root, line = roots[index], moves[starts[index] :]
        length = _drop_moves(game, root, line[: lengths[index]], work, visits, table)
        own_effort = effort or _effort_by_length(game, lengths[index])
        if own_effort:
            for span, stride in _STRETCHES:
                length = straighten(game, root, line[:length], span, stride, own_effort, work.router)
        if length < lengths[index]:
            length = _drop_moves(game, root, line[:length], work, visits, table)
        lengths[index] = length


@kernel
def _effort_by_length(game: Game, length: int) -> int:
    """Without suits, only the longest few lines in a hundred repay a search."""
    return _UNTANGLING if length > _WANDERING * game.cards else _TWO_SUITS * (length > _LONG * game.cards)


@routine
def _drop_moves(game: Game, root: Position, line: Array, work: _Work, visits: Array, table: Array) -> int:
    """Take out the loops and the moves that the line can do without, and return its new length."""
    _survey(game, root, line, visits, work)
    _find_loops(visits[: len(line) + 1], table[: _SLOTS * (len(line) + 1)])
    return _skip_moves(game, root, line, visits, work)


@kernel
def _with_card(position: Position, move: int) -> int:
    if not is_shift(move):
        return move
    card = position.top[source_of(move)]
    for _ in range(count_of(move) - 1):
        card = position.below[card]
    return int((move & ~255) | card)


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
    visits[0].mark = mark = mark_of(game, here)
    for index in range(len(line)):
        line[index] = move = _with_card(here, line[index])
        visit, card = visits[index], card_of(move)
        visit.onto, visit.avoidable = here.top[target_of(move)], False
        if is_shift(move):
            visit.avoidable = (rank(card) == game.king) | is_parent(card, here.below[card])
            if index - work.moved_at[card] < _REACH:
                visits[work.moved_at[card]].avoidable = True
            work.moved_at[card] = index
        visits[index + 1].mark = mark = play_marked(game, here, move, mark)


@kernel
def _find_loops(visits: Array, table: Array) -> None:
    for slot in range(len(table)):
        table[slot] = 0
    for index in range(len(visits) - 1, -1, -1):
        slot = scale(visits[index].mark, len(table))
        while table[slot] and visits[table[slot]].mark != visits[index].mark:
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
    mark, count, misses = visits[skipped].mark, 0, 0
    index = visits[skipped + 1].last
    while index < len(line) and count < _REACH and misses <= _MISSES:
        move = _same_move(game, work.trial, line[index], visits[index].onto)
        if move:
            mark = play_marked(game, work.trial, move, mark)
            work.replayed[count] = move
            count += 1
        else:
            misses += 1
        index = visits[index + 1].last
        if mark == visits[index].mark:
            return index, count
    return 0, 0


@kernel
def _same_move(game: Game, position: Position, wanted: int, onto: int) -> int:
    """The legal move that takes the same card onto the same card, or else to the same column; or 0."""
    if wanted == DEAL:
        return wanted if can_deal(game, position) else 0
    if not is_shift(wanted):
        return wanted if finished_run(game, position, source_of(wanted)) != FLOOR else 0
    card, target = card_of(wanted), target_of(wanted)
    if onto != FLOOR and position.top[target] != onto:
        for column in range(game.columns):
            target = column if position.top[column] == onto else target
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
