"""Straighten a line: for one stretch after another, search briefly for a shorter route to the same position.

A route moves only the cards that its stretch does. Each of those that is out of place needs a move, which both guides
the search and bounds it.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import columns_spanning, copy, lowest_bit, scale
from solver.engine.core.jit import Array, Bits, Record, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, add_removals_and_deal, add_shifts, occupied, parents, wanted_ranks
from solver.engine.core.position import (
    CARDS,
    DEAL,
    LINKS,
    POSITION,
    Game,
    Position,
    card_of,
    is_shift,
    rank,
    spaces,
)
from solver.engine.core.trace import trace
from solver.engine.lines.marks import mark_of, place_left, place_taken, play_marked

_NODES = 4096
_GREED = 4  # moves that a card out of place is reckoned to cost
_STILL = -1  # the goal of a card that the stretch does not move

_NODE = fields(position=POSITION, mark=np.uint64, parent=np.int32, move=np.int32, length=np.int32, misplaced=np.int32)
Router: TypeAlias = Record
ROUTER = fields(
    here=POSITION,
    end=POSITION,
    origins=(np.int16, CARDS),  # by card: its place at the start of the stretch
    goals=(np.int16, CARDS),  # and at the end
    ranks=np.int64,  # a bit for each rank that the stretch moves
    queue=queue.QUEUE,
    moves=(np.int32, MAX_MOVES),
    route=(np.int32, _NODES),
    seen=(np.uint64, 4 * _NODES),
    nodes=(_NODE, _NODES),
    items=(queue.ITEM, 16 * _NODES),
)


@routine
def straighten(game: Game, root: Position, line: Array, span: int, stride: int, effort: int, router: Router) -> int:
    """Try `span` moves every `stride`, with `effort` positions for each that might be saved. Return the new length."""
    copy(router.here, root)
    mark, index, length = mark_of(game, root), 0, 0
    while index < len(line):
        end = index
        while end < min(len(line), index + span) and line[end] != DEAL:
            end += 1
        shorter = _route(game, line[index:end], mark, effort, router)
        if shorter >= 0:
            index = end - shorter
            for place in range(shorter):
                line[index + place] = router.route[place]
            continue
        is_last = end == len(line) or line[end] == DEAL
        for _ in range(min(end + 1, len(line)) - index if is_last else stride):
            mark = play_marked(game, router.here, line[index], mark)
            line[length] = line[index]
            index, length = index + 1, length + 1
    return length


@kernel
def _route(game: Game, stretch: Array, mark: Bits, effort: int, router: Router) -> int:
    """The length of a shorter route than the stretch, or -1."""
    goal, misplaced = _set_goals(game, stretch, mark, router)
    if misplaced >= len(stretch):
        return -1
    budget = min(effort * (len(stretch) - misplaced), _NODES - 1)
    nodes, items, seen = router.nodes, router.items, router.seen[: 4 * budget]
    for slot in range(len(seen)):
        seen[slot] = 0
    copy(nodes[0].position, router.here)
    nodes[0].mark, nodes[0].length, nodes[0].misplaced = mark, 0, misplaced
    queue.clear(router.queue, 0)
    count = used = 0
    while nodes[count].mark != goal:
        node = nodes[count]
        if count == budget or used + MAX_MOVES > len(items):
            return -1
        if _is_new(seen, node.mark):
            for index in range(_list_moves(game, node.position, router)):
                move = router.moves[index]
                misplaced = node.misplaced + _misplaces(node.position, move, router)
                if move != DEAL and node.length + 1 + misplaced < len(stretch):
                    items[used].parent, items[used].move = count, move
                    queue.push(router.queue, items, used, node.length + _GREED * misplaced)
                    used += 1
            count += 1
        if queue.is_empty(router.queue):
            return -1
        item = queue.pop(router.queue, items)
        parent, node = nodes[item.parent], nodes[count]
        node.parent, node.move, node.length = item.parent, item.move, parent.length + 1
        node.misplaced = parent.misplaced + _misplaces(parent.position, item.move, router)
        copy(node.position, parent.position)
        node.mark = play_marked(game, node.position, item.move, parent.mark)
    return trace(nodes, count, router.route)


@kernel
def _set_goals(game: Game, stretch: Array, mark: Bits, router: Router) -> tuple[Bits, int]:
    """Return the mark at the end of a stretch, and how many cards it leaves in another place."""
    end, misplaced = router.end, 0
    copy(end, router.here)
    router.ranks = 0
    for card in range(CARDS):
        router.goals[card] = _STILL
    for index in range(len(stretch)):
        move = stretch[index]
        card = card_of(move)
        if is_shift(move):
            router.ranks |= 1 << rank(card)
            if router.goals[card] == _STILL:
                router.origins[card] = router.goals[card] = place_left(end, move)
            misplaced -= router.goals[card] != router.origins[card]
            router.goals[card] = place_taken(end, move)
            misplaced += router.goals[card] != router.origins[card]
        mark = play_marked(game, end, move, mark)
    return mark, misplaced


@kernel
def _list_moves(game: Game, position: Position, router: Router) -> int:
    """The legal moves of the stretch's cards. One that is only passing through a space needs no choice of spaces."""
    count, empty, sources = 0, spaces(position), occupied(game, position)
    sources &= columns_spanning(position.top, position.head, router.ranks & (-1 if empty else wanted_ranks(position)))
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        card = position.top[source]
        while True:
            if router.goals[card] != _STILL:
                own_space = (empty & (1 << (router.goals[card] - LINKS))) if router.goals[card] >= LINKS else 0
                targets = parents(position, card) | (empty & -empty) | own_space
                count = add_shifts(position, router.moves, count, card, source, targets)
            if card == position.head[source]:
                break
            card = position.below[card]
    return add_removals_and_deal(game, position, router.moves, count)


@kernel
def _misplaces(position: Position, move: int, router: Router) -> int:
    """How many more cards are out of place after a move."""
    goal = router.goals[card_of(move)]
    return int(place_left(position, move) == goal) - int(place_taken(position, move) == goal) if is_shift(move) else 0


@kernel
def _is_new(seen: Array, mark: Bits) -> bool:
    slot = scale(mark, len(seen))
    while seen[slot] and seen[slot] != mark:
        slot = slot + 1 if slot + 1 < len(seen) else 0
    is_new, seen[slot] = seen[slot] != mark, mark
    return bool(is_new)
