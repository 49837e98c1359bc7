"""How far play can get in a lost deal: the most runs finished, then the most cards turned, then the most dealt.

The prover cannot tell, because it cuts every line as soon as it is hopeless. This search cuts nothing, so its answer
is a proved maximum if it runs out of positions before it runs out of room. In case it does not, it looks at tidy
positions first, and takes turns between the stages of the stock.
"""

import numpy as np

from solver.engine.intrinsics import copy
from solver.engine.jit import Array, Record, entry, fields, kernel, record, routine
from solver.engine.movegen import MAX_MOVES, legal_moves
from solver.engine.packing import pack_board, pack_rules, unpack_line
from solver.engine.position import POSITION, play
from solver.engine.simple_player import ON_HIDDEN, survey
from solver.engine.table import KEY, compute_key, insert, random_terms
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.rules import MAX_CARDS

_NONE = 0  # in place of a node; the first is node 1
_STAGES = MAX_CARDS + 1  # by the number of cards in the stock
_MESSES = ON_HIDDEN * MAX_CARDS + 1

_NODE = fields(position=POSITION, parent=np.int32, move=np.int32, following=np.int32)
_SEARCH = fields(
    # A first-in, first-out queue for each stage and each amount of mess, linked through `following`.
    first=(np.int32, (_STAGES, _MESSES)),
    last=(np.int32, (_STAGES, _MESSES)),
    least_mess=(np.int32, _STAGES),
    moves=(np.int32, MAX_MOVES),
    key=KEY,
    stored=np.int64,
    best=np.int64,
    best_distance=np.int64,
)
BYTES_PER_POSITION = _NODE.itemsize + 2 * KEY.itemsize


def furthest_line(board: Board, room: int) -> tuple[tuple[Move, ...], bool]:
    """A line that gets as far as any among `room` positions, and whether those were all that play can reach."""
    nodes, table, search = np.zeros(room + 2, _NODE), np.zeros(2 * room + 2, KEY), record(_SEARCH)
    complete = _explore(pack_rules(board.rules), random_terms(), pack_board(board), search, nodes, table)
    line, node = [], nodes[search.best]
    while node["parent"] != _NONE:
        line.append(node["move"])
        node = nodes[node["parent"]]
    return unpack_line(np.array(line[::-1], np.int32)), complete


@entry
def _explore(game: Record, terms: Record, start: Record, search: Record, nodes: Array, table: Array) -> bool:
    copy(nodes[1].position, start)
    _keep_if_new(game, terms, search, nodes, table)
    expanded = 0
    while expanded < search.stored:
        for stage in range(start.undealt + 1):
            parent = _pop(search, nodes, stage)
            if parent == _NONE:
                continue
            expanded += 1
            for index in range(legal_moves(game, nodes[parent].position, search.moves)):
                if search.stored + 1 == len(nodes):
                    return False
                child = nodes[search.stored + 1]
                child.parent, child.move = parent, search.moves[index]
                copy(child.position, nodes[parent].position)
                play(game, child.position, child.move)
                _keep_if_new(game, terms, search, nodes, table)
    return True


@routine
def _keep_if_new(game: Record, terms: Record, search: Record, nodes: Array, table: Array) -> None:
    """Queue the node after the last stored one, unless its position has been seen."""
    node = search.stored + 1
    position = nodes[node].position
    compute_key(game, terms, position, True, search.key)
    if not insert(table, search.key):
        return
    search.stored = node
    stage = position.undealt
    cards, hidden, mess = survey(game, position)
    distance = ((cards + stage) * _STAGES + hidden) * _STAGES + stage
    if search.best == _NONE or distance < search.best_distance:
        search.best, search.best_distance = node, distance
    if search.first[stage, mess] == _NONE:
        search.first[stage, mess] = node
    else:
        nodes[search.last[stage, mess]].following = node
    search.last[stage, mess] = node
    search.least_mess[stage] = min(search.least_mess[stage], mess)


@kernel
def _pop(search: Record, nodes: Array, stage: int) -> int:
    while search.least_mess[stage] < _MESSES:
        mess = search.least_mess[stage]
        node = search.first[stage, mess]
        if node != _NONE:
            search.first[stage, mess] = nodes[node].following
            return int(node)
        search.least_mess[stage] += 1
    return _NONE
