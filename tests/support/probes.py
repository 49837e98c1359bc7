"""Doors from Python into kernels that only other kernels call."""

import numpy as np

from solver.engine.core.jit import entry, record
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.packing import pack_board, pack_line, pack_rules, unpack_board, unpack_line
from solver.engine.core.position import POSITION, card_of, count_of, is_shift, play, source_of
from solver.engine.prover.last_row import CROSSING, is_lost

_DIGS = record(CROSSING)


@entry
def _children(game, position, moves, children):
    count = legal_moves(game, position, moves)
    for index in range(count):
        children[index] = position
        play(game, children[index], moves[index])
    return count


def children(board):
    """What each legal move leads to, by the kernels."""
    moves, positions = np.empty(MAX_MOVES, np.int32), np.empty(MAX_MOVES, POSITION)
    count = _children(pack_rules(board.rules), pack_board(board), moves, positions)
    found = dict(zip(unpack_line(moves[:count]), (unpack_board(board.rules, p) for p in positions), strict=False))
    assert len(found) == count
    return found


@entry
def _dead_ends(game, position, line, digs):
    found = int(is_lost(game, position, digs, 10**6))
    for move in line:
        if is_shift(move):
            card = position.top[source_of(move)]
            for _ in range(count_of(move) - 1):
                card = position.below[card]
            move += card - card_of(move)
        play(game, position, move)
        found += is_lost(game, position, digs, 10**6)
    return found


def dead_ends(board, moves=()):
    """How many positions along a line, the first included, the bound calls lost."""
    return _dead_ends(pack_rules(board.rules), pack_board(board), pack_line(moves), _DIGS)
