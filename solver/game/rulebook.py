"""The referee's rules. The engine states them a second time and shares nothing with this, so each checks the other.

These functions run as they are for one game, and compiled for a batch, so they keep to numbers and bytes. What
happens is written to a `log` as a transcript's entries.
"""

from typing import Any, TypeAlias

from solver.game.rules import Match, Removal, Rules
from solver.game.transcript import DEAL, FINISHED, HEAD, RANK_BITS, REMOVE, SHIFT, TURNED, Bytes

# An object in Python and a record in compiled code. Its fields are those of `terms_of`, and:
#   cards, height, hidden   by column, with the bottom card first
#   stock, undealt          with the next card last
#   logged                  the bytes of the log that are used
State: TypeAlias = Any

LEGAL, NO_SOURCE, NO_TARGET, SAME_COLUMN, TOO_MANY, NO_GROUP, NO_FIT, NO_STOCK, SPACE, AUTOMATIC, NO_RUN = range(11)

_SHARED_BITS = {Match.NOTHING: 0, Match.COLOUR: 0b100000, Match.SUIT: 0b110000}  # of a card's byte


def terms_of(rules: Rules) -> dict[str, int]:
    return {
        "columns": rules.columns,
        "ranks": rules.ranks,
        "group_shares": _SHARED_BITS[rules.group],
        "run_shares": _SHARED_BITS[rules.run],
        "automatic": rules.removal is Removal.AUTOMATIC,
        "deal_on_empty": rules.deal_on_empty,
    }


def fault_of(state: State, kind: int, source: int, target: int, count: int) -> int:
    """Why a move is not LEGAL."""
    if kind == DEAL:
        return _deal_fault(state)
    if not 0 <= source < state.columns:
        return NO_SOURCE
    if kind == REMOVE:
        if state.automatic:
            return AUTOMATIC
        return LEGAL if _has_run(state, source) else NO_RUN
    if not 0 <= target < state.columns:
        return NO_TARGET
    if source == target:
        return SAME_COLUMN
    if not 1 <= count <= state.height[source] - state.hidden[source]:
        return TOO_MANY
    if sequence(state, source, state.group_shares, count) < count:
        return NO_GROUP
    return LEGAL if accepts(state, target, state.cards[source][state.height[source] - count]) else NO_FIT


def accepts(state: State, column: int, card: int) -> bool:
    height = state.height[column]
    return bool(height == 0 or (state.cards[column][height - 1] & RANK_BITS) == (card & RANK_BITS) + 1)


def sequence(state: State, column: int, shares: int, most: int) -> int:
    """How many face-up cards at the top of a column descend in rank and share these bits, up to `most`."""
    cards, top = state.cards[column], state.height[column] - 1
    face_up, compared = min(top + 1 - state.hidden[column], most), shares | RANK_BITS
    length = min(face_up, 1)
    while length < face_up and (cards[top - length] & compared) == (cards[top] & compared) + length:
        length += 1
    return int(length)


def perform(state: State, log: Bytes, kind: int, source: int, target: int, count: int) -> None:
    """Play a legal move."""
    if kind == DEAL:
        _deal(state, log)
        return
    if kind == SHIFT:
        _lift(state, log, SHIFT, source, target, count)
        for place in range(state.logged - count, state.logged):
            _lay(state, target, log[place])
    else:
        _lift(state, log, REMOVE, source, 0, state.ranks)
    settle(state, log, source)
    if kind == SHIFT:
        settle(state, log, target)


def settle(state: State, log: Bytes, column: int) -> None:
    """Do what happens by itself: runs leave where removal is automatic, and an uncovered card turns over."""
    while state.automatic and _has_run(state, column):
        _lift(state, log, FINISHED, column, 0, state.ranks)
    if 0 < state.height[column] == state.hidden[column]:
        state.hidden[column] -= 1
        place = _note(state, log, TURNED, column, 0, 1)
        log[place] = state.cards[column][state.hidden[column]]


def is_cleared(state: State) -> bool:
    left = state.undealt
    for column in range(state.columns):
        left += state.height[column]
    return bool(left == 0)


def _deal_fault(state: State) -> int:
    if not state.undealt:
        return NO_STOCK
    for column in range(state.columns):
        if not state.height[column] and not state.deal_on_empty:
            return SPACE
    return LEGAL


def _has_run(state: State, column: int) -> bool:
    height = state.height[column]
    if height < state.ranks or (state.cards[column][height - 1] & RANK_BITS) != 1:
        return False
    return bool(sequence(state, column, state.run_shares, height) == state.ranks)


def _deal(state: State, log: Bytes) -> None:
    count = min(state.undealt, state.columns)
    place = _note(state, log, DEAL, 0, 0, count)
    for column in range(count):
        state.undealt -= 1
        log[place + column] = state.stock[state.undealt]
        _lay(state, column, log[place + column])
    for column in range(count):
        settle(state, log, column)


def _lift(state: State, log: Bytes, kind: int, column: int, other: int, count: int) -> None:
    """Take cards off a column, into the log."""
    place = _note(state, log, kind, column, other, count)
    state.height[column] -= count
    cards, height = state.cards[column], state.height[column]
    for index in range(count):
        log[place + index] = cards[height + index]


def _lay(state: State, column: int, card: int) -> None:
    state.cards[column][state.height[column]] = card
    state.height[column] += 1


def _note(state: State, log: Bytes, kind: int, column: int, other: int, count: int) -> int:
    """Start an entry, and return where its cards go."""
    start = state.logged
    log[start], log[start + 1], log[start + 2], log[start + 3] = kind, column, other, count
    state.logged = start + HEAD + count
    return int(start + HEAD)
