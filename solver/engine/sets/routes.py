"""The shifts that take a position into a set of its own face.

Only the highest rank's shifts are searched. The sets that are one, two and more of them from the goal are listed, each
closed below. Between two such shifts, the lower ranks are routed in the same way to where the next one can be made.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import copy, widen
from solver.engine.core.jit import Record, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, legal_moves
from solver.engine.core.position import POSITION, Game, card_of, is_reversible, play, rank
from solver.engine.sets.diagrams import (
    EMPTY,
    TOO_WIDE,
    Diagrams,
    Set,
    append,
    contains,
    edge_of,
    finish,
    node_of,
    rest_under,
    size_of,
    unite,
)
from solver.engine.sets.exits import Table
from solver.engine.sets.faces import RANKS, Face, describe
from solver.engine.sets.labels import loose_slots
from solver.engine.sets.shifts import close, context_below, draft_shifts

_MAX_LINE, _MAX_LAYERS = 100_000, 64

Walker: TypeAlias = Record
WALKER = fields(
    position=POSITION,
    face=np.int64,
    labels=(np.int64, RANKS),
    length=np.int64,
    trial=POSITION,
    trial_labels=(np.int64, RANKS),
    moves=(np.int32, MAX_MOVES),
    layers=(fields(entered=np.int64, closed=np.int64), (RANKS, _MAX_LAYERS)),
    line=(np.int32, _MAX_LINE),
)


@routine
def route(game: Game, table: Table, walker: Walker, goal: Set, context: int) -> None:
    """Shift cards of the goal's rank and below until they lie as in one of its members. They must be able to."""
    diagrams, labels = table.diagrams, walker.labels
    if diagrams.stop or contains(diagrams, goal, labels):
        return
    of_rank = widen(node_of(diagrams, goal).rank)
    layers, far = walker.layers[of_rank], 0
    layers[0].entered, layers[0].closed = goal, _closed_below(diagrams, goal, context)
    while not (diagrams.stop or contains(diagrams, layers[far].closed, labels)):
        entered = _shifted_on_top(diagrams, layers[far].closed, context)
        closed = unite(diagrams, layers[far].closed, _closed_below(diagrams, entered, context))
        far += 1
        layers[far].entered, layers[far].closed = entered, closed
        diagrams.stop = TOO_WIDE if far + 1 == _MAX_LAYERS else diagrams.stop
    while not diagrams.stop and far >= 0:
        rest = rest_under(diagrams, layers[far].entered, labels[of_rank])
        route(game, table, walker, rest, context_below(diagrams, context, of_rank, labels[of_rank], rest))
        far -= 1
        if far >= 0:
            step_into(game, table, walker, walker.face, layers[far].closed, of_rank)


@routine
def step_into(game: Game, table: Table, walker: Walker, face: Face, goal: Set, of_rank: int) -> None:
    """Play a move that leads into a face's set: a shift of a loose card of this rank, or for rank 0 an exit."""
    for place in range(legal_moves(game, walker.position, walker.moves) if walker.length < _MAX_LINE else 0):
        move = walker.moves[place]
        if of_rank and not (rank(card_of(move)) == of_rank and is_reversible(walker.position, move)):
            continue
        copy(walker.trial, walker.position)
        play(game, walker.trial, move)
        reached = describe(game, table.layout, walker.trial, walker.trial_labels)
        if reached == face and contains(table.diagrams, goal, walker.trial_labels):
            copy(walker.position, walker.trial)
            walker.face = describe(game, table.layout, walker.position, walker.labels)
            walker.line[walker.length] = move
            walker.length += 1
            return
    table.diagrams.stop = table.diagrams.stop or TOO_WIDE


@kernel
def _closed_below(diagrams: Diagrams, members: Set, context: int) -> Set:
    start, of_rank = diagrams.drafted, node_of(diagrams, members).rank
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        append(diagrams, label, close(diagrams, rest, context_below(diagrams, context, of_rank, label, rest)))
    return finish(diagrams, start, members)


@kernel
def _shifted_on_top(diagrams: Diagrams, members: Set, context: int) -> Set:
    start, of_rank = diagrams.drafted, node_of(diagrams, members).rank
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        draft_shifts(diagrams, start, context, of_rank, label, rest, loose_slots(label))
    return finish(diagrams, start, members) if members != EMPTY else EMPTY
