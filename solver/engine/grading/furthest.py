"""How far play can get in a lost deal: the most runs finished, then the most cards turned, then the most dealt.

The prover cannot tell, because it cuts every line as soon as it is hopeless. This search cuts nothing, so its answer
is a proved maximum if it runs out of positions before it runs out of room. In case it does not, it looks at tidy
positions first, and takes turns between the stages of the stock.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Array, Record, entry, fields, record, routine
from solver.engine.core.keys import KEY, SUMS, Terms, compute_key, random_terms
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.packing import pack_board, pack_rules, unpack_line
from solver.engine.core.position import POSITION, SYMMETRIC, Game, Position, play
from solver.engine.core.table import insert
from solver.engine.core.trace import trace
from solver.engine.grading.simple_player import survey
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.rules import MAX_CARDS

_ROOT = 0
_STAGES = MAX_CARDS + 1  # by the number of cards in the stock
_MESS_WEIGHT = 4  # against the length of the line, which keeps lines from wandering

_Node: TypeAlias = Record
_NODE = fields(position=POSITION, index=np.int32, parent=np.int32, move=np.int32, depth=np.int32, next=np.int32)
_Search: TypeAlias = Record
_SEARCH = fields(
    moves=(np.int32, MAX_MOVES), sums=SUMS, stored=np.int64, best=np.int64, best_distance=np.int64, complete=np.bool_
)


def furthest_line(board: Board, room: int) -> tuple[tuple[Move, ...], bool]:
    """A line that gets as far as any among `room` positions, and whether those were all that play can reach."""
    nodes, table, search = np.zeros(room, _NODE), np.zeros(2 * room, KEY), record(_SEARCH)
    queues = np.zeros(len(board.stock) + 1, queue.QUEUE)
    line = np.empty(room, np.int32)
    length = _explore(pack_rules(board.rules), random_terms(), pack_board(board), search, queues, nodes, table, line)
    return unpack_line(line[:length]), bool(search.complete)


@entry
def _explore(
    game: Game, terms: Terms, start: Position, search: _Search, queues: Array, nodes: Array, table: Array, line: Array
) -> int:
    """Write the best line, and return its length."""
    for stage in range(len(queues)):
        queue.clear(queues[stage], _MESS_WEIGHT * survey(game, start)[2])
    copy(nodes[_ROOT].position, start)
    _keep_if_new(game, terms, search, queues, nodes, table)
    expanded = 0
    while expanded < search.stored:
        for stage in range(len(queues)):
            if queue.is_empty(queues[stage]):
                continue
            parent = queue.pop(queues[stage], nodes)
            expanded += 1
            for index in range(legal_moves(game, parent.position, search.moves)):
                if search.stored == len(nodes):
                    return trace(nodes, search.best, line)
                child = nodes[search.stored]
                child.parent, child.move, child.depth = parent.index, search.moves[index], parent.depth + 1
                copy(child.position, parent.position)
                play(game, child.position, child.move)
                _keep_if_new(game, terms, search, queues, nodes, table)
    search.complete = True
    return trace(nodes, search.best, line)


@routine
def _keep_if_new(game: Game, terms: Terms, search: _Search, queues: Array, nodes: Array, table: Array) -> None:
    """Queue the node after the last stored one, unless its position has been seen."""
    node = nodes[search.stored]
    compute_key(game, terms, node.position, SYMMETRIC, search.sums)
    if not insert(table, search.sums.key):
        return
    node.index = search.stored
    search.stored += 1
    stage = node.position.undealt
    cards, hidden, mess = survey(game, node.position)
    distance = ((cards + stage) * _STAGES + hidden) * _STAGES + stage
    if node.index == _ROOT or distance < search.best_distance:
        search.best, search.best_distance = node.index, distance
    queue.push(queues[stage], nodes, node.index, _MESS_WEIGHT * mess + node.depth)
