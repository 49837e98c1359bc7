"""A quick guess at the moves in JSON that we wrote. Nothing relies on it: they must spell the same text again."""

from collections.abc import Sequence

import numpy as np

from solver.engine.core.jit import Array, entry, kernel
from solver.engine.core.rows import join_rows, row, split_rows
from solver.game.transcript import DEAL, HEAD, REMOVE, SHIFT

_TO_TYPE = len('{"type": "')
_TO_SOURCE, _TO_REMOVED = len('move", "from": '), len('remove", "from": ')
_TO_TARGET, _TO_CARDS, _CARD = len(', "to": '), len(', "cards": ["AS"'), len(', "AS"')
_OPEN, _COMMA, _ZERO, _NINE, _M, _R = b"{,09mr"


def guess_moves(texts: Sequence[bytes]) -> list[bytes]:
    text, text_ends = join_rows(texts)
    moves, ends = np.empty(HEAD * (len(text) // _TO_TYPE + len(texts)), np.uint8), np.empty_like(text_ends)
    _guess_each(text, text_ends, moves, ends)
    return split_rows(moves, ends)


@entry
def _guess_each(texts: Array, text_ends: Array, moves: Array, ends: Array) -> None:
    used = 0
    for index in range(len(ends)):
        text, at = row(texts, text_ends, index), 0
        while at < len(text):
            if text[at] != _OPEN:
                at += 1
                continue
            at += _TO_TYPE
            kind, source, target, count = DEAL, 0, 0, 0
            if _byte(text, at) == _R:
                kind = REMOVE
                source, at = _column(text, at + _TO_REMOVED)
            elif _byte(text, at) == _M:
                source, at = _column(text, at + _TO_SOURCE)
                target, at = _column(text, at + _TO_TARGET)
                kind, count, at = SHIFT, 1, at + _TO_CARDS
                while _byte(text, at) == _COMMA:
                    count, at = count + 1, at + _CARD
            moves[used], moves[used + 1], moves[used + 2], moves[used + 3] = kind, source, target, count
            used += HEAD
        ends[index] = used


@kernel
def _column(text: Array, at: int) -> tuple[int, int]:
    """A column of one digit or two, and where it ends."""
    first, second = _byte(text, at) - _ZERO, _byte(text, at + 1)
    return (10 * first + second - _ZERO - 1, at + 2) if _ZERO <= second <= _NINE else (first - 1, at + 1)


@kernel
def _byte(text: Array, at: int) -> int:
    return int(np.int64(text[at])) if at < len(text) else 0
