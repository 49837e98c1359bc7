import numpy as np
from numpy import uint64

from solver.engine import queue
from solver.engine.intrinsics import *
from solver.engine.jit import *
from solver.engine.position import *
from solver.engine.movegen import *
from solver.engine.evaluation import *
from solver.engine.deadend import *

ITEMS_PER_NODE, SLOTS_PER_NODE = 4, 4
NODE = fields(position=POSITION, score=SCORE, parent=np.int32, move=np.int32, depth=np.int32, idle=np.int32)
FINDER = fields(positions=np.int64, used=np.int64, items=np.int64, queues=(queue.QUEUE, 2), moves=(np.int32, MAX_MOVES), digs=DIGS, visits=(np.int32, 1024))


@routine
def find(game, style, root, budget, halt, work, nodes, items, seen):
    """Return the winning node, or -1."""
    copy(nodes[0].position, root)
    assess(game, style, root, nodes[0].score)
    nodes[0].move = nodes[0].depth = nodes[0].idle = 0
    work.used = 1
    rows = (root.undealt + game.columns - 1) // game.columns
    queue.clear(work.queues[rows & 1], nodes[0].score.cost)
    first = True
    while rows >= 0:
        now, later = work.queues[rows & 1], work.queues[~rows & 1]
        quota = style.quota[min(rows, 7)]
        slots = 4 * quota
        for index in range(slots):
            seen[index] = 0
        if style.repeat:
            for index in range(1024):
                work.visits[index] = 0
        work.items = style.size
        queue.clear(later, nodes[work.used - 1].score.cost)
        if first:
            first = False
            _is_new(seen, slots, nodes[0].score.key)
            _expand(game, style, work, nodes, 0, items, now, later)
        tries = 4 * quota
        while quota and not queue.is_empty(now):
            item = queue.pop(now, items)
            parent, node, move = nodes[item.parent], nodes[work.used], item.move
            copy(node.score, parent.score)
            count_move(game, style, parent.position, node.score, move)
            if rank(move) != REMOVE and not _is_new(seen, slots, node.score.key):
                continue
            copy(node.position, parent.position)
            node.parent, node.move = item.parent, move
            node.depth = 0 if move == DEAL else parent.depth + 1
            progress = move == DEAL or kind_of(game, card_of(move), parent.position.below[card_of(move)]) >= 64
            node.idle = 0 if progress else parent.idle + 1
            quota -= 1
            if play(game, node.position, move):
                if is_won(game, node.position):
                    return work.used
                assess(game, style, node.position, node.score)
            if rows == 0 and style.bound and (move == DEAL or (progress and style.bound > 1)):
                if is_dead_end(game, node.position, work.digs, 100):
                    continue
            if work.positions >= budget or halt[0]:
                return 0
            work.used += 1
            _expand(game, style, work, nodes, work.used - 1, items, now, later)
        rows -= 1
    return 0


@kernel
def _is_new(seen, slots, key):
    mark = np.uint32(key >> uint64(8)) | np.uint32(1)
    index = scale(key, slots)
    while seen[index]:
        if seen[index] == mark:
            return False
        index = index + 1 if index + 1 < slots else 0
    seen[index] = mark
    return True


@routine
def _expand(game, style, work, nodes, index, items, now, later):
    node = nodes[index]
    position = node.position
    work.positions += 1
    if style.every_move:
        count = legal_moves(game, position, work.moves)
    else:
        count = promising_moves(game, position, work.moves)
    work.visits[node.score.dig & 1023] += 1
    delay = node.depth * style.step >> 2
    stale = node.idle * style.idle + work.visits[node.score.dig & 1023] * style.repeat >> 4
    for choice in range(count):
        move = work.moves[choice]
        if move == DEAL:
            items[index].parent, items[index].move = index, move
            queue.push(later, items, index, deal_cost(game, style, position, node.score) + (stale >> 1))
        elif work.items < ITEMS_PER_NODE * style.size and (card_of(move) != card_of(node.move) or not is_shift(move)):
            cost = shift_cost(game, style, position, node.score, move) if is_shift(move) else node.score.cost - 100
            progress = kind_of(game, card_of(move), position.below[card_of(move)]) >= 64
            items[work.items].parent, items[work.items].move = index, move
            queue.push(now, items, work.items, cost + delay + (0 if progress else stale))
            work.items += 1


@kernel
def trace(nodes, last, line):
    length, index = 0, last
    while index:
        length, index = length + 1, nodes[index].parent
    for place in range(length - 1, -1, -1):
        line[place], last = nodes[last].move, nodes[last].parent
    return length
