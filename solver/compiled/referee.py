"""The referee on a batch."""

from collections.abc import Sequence

import numpy as np

from solver.engine.core.jit import Array, adopt, entry, fields, kernel, record
from solver.engine.core.rows import join_rows, row, split_rows
from solver.game import rulebook
from solver.game.rulebook import LEGAL, State, fault_of, is_cleared, perform, terms_of
from solver.game.rules import MAX_CARDS, MAX_COLUMNS, PRESETS, Rules
from solver.game.transcript import HEAD, STOCK

adopt(rulebook)

_STATE = fields(
    **dict.fromkeys([*terms_of(PRESETS["wisp"]), "undealt", "logged"], np.int64),
    height=(np.int64, MAX_COLUMNS),
    hidden=(np.int64, MAX_COLUMNS),
    cards=(np.uint8, (MAX_COLUMNS, MAX_CARDS)),
    stock=(np.uint8, MAX_CARDS),
)
_LONGEST_MOVE = HEAD + 13
_ALL_EFFECTS = 2 * MAX_CARDS * (HEAD + 1)  # a card is turned once, and leaves once


def winning_steps(rules: Rules, piles: Sequence[bytes], moves: Sequence[bytes]) -> list[bytes]:
    """The steps of each line, or none where it is illegal or does not win. The boards must be ones of that game."""
    state, lines = record(_STATE), join_rows(moves)
    for name, value in terms_of(rules).items():
        state[name] = value
    log = np.empty(len(lines[0]) // HEAD * _LONGEST_MOVE + len(piles) * _ALL_EFFECTS, np.uint8)
    ends = np.empty(len(piles), np.int64)
    _play_each(state, *join_rows(piles), *lines, log, ends)
    return split_rows(log, ends)


@entry
def _play_each(
    state: State, piles: Array, pile_ends: Array, moves: Array, move_ends: Array, log: Array, ends: Array
) -> None:
    for index in range(len(ends)):
        start = state.logged
        _lay_out(state, row(piles, pile_ends, index))
        if not _wins(state, row(moves, move_ends, index), log):
            state.logged = start
        ends[index] = state.logged


@kernel
def _lay_out(state: State, piles: Array) -> None:
    at = 0
    while at < len(piles):
        column, count = piles[at + 1], piles[at + 3]
        if piles[at] == STOCK:
            state.undealt = count
            for place in range(count):
                state.stock[count - 1 - place] = piles[at + HEAD + place]
        else:
            state.hidden[column], state.height[column] = piles[at + 2], count
            for place in range(count):
                state.cards[column][place] = piles[at + HEAD + place]
        at += HEAD + count


@kernel
def _wins(state: State, moves: Array, log: Array) -> bool:
    for at in range(0, len(moves), HEAD):
        kind, source, target, count = moves[at], moves[at + 1], moves[at + 2], moves[at + 3]
        if fault_of(state, kind, source, target, count) != LEGAL:
            return False
        perform(state, log, kind, source, target, count)
    return is_cleared(state)
