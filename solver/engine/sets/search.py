"""The search over faces: close the set that has come to a face, and pass on all that its exits lead to.

Exits cannot be taken back, so faces are taken in an order that meets each just once. When none is left, every position
that play can reach is in some face's set, unless `pruning` lets hopeless.py drop it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import scale, scramble
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.core.position import Game
from solver.engine.core.status import FULL, LOST, PAUSED, WON
from solver.engine.sets.diagrams import EMPTY, END, RUNNING, Set, topped, unite
from solver.engine.sets.exits import MAX_ARRIVALS, TABLE, context_of, list_arrivals
from solver.engine.sets.faces import RANKS, Face, anchor_of, build_position, describe, rows_of, runs_of
from solver.engine.sets.hopeless import SIEVE, close_hopeful
from solver.engine.sets.labels import SLOTS
from solver.engine.sets.samples import write_tidiest
from solver.engine.sets.shifts import close

NO_ARC = 0
_ROW_ORDER = 64  # more than there are cards to dig off and runs to remove

FaceEntry: TypeAlias = Record
FACE_ENTRY = fields(face=np.int64, members=np.int32, last_arc=np.int32, next=np.int32)
ARC = fields(source=np.int32, previous=np.int32)  # a face that passed something new to this one

Search: TypeAlias = Record
SEARCH = fields(
    pruning=np.bool_,
    face_count=np.int64,
    arc_count=np.int64,
    expanded=np.int64,
    sample_count=np.int64,
    queue=queue.QUEUE,
    labels=(np.int64, RANKS),
    table=TABLE,
    sieve=SIEVE,
)


class Graph(NamedTuple):
    """The faces that have been reached. The first is the root's."""

    entries: Array
    index: Array  # of the entries by face, counting from 1
    arcs: Array


@entry
def advance(game: Game, search: Search, samples: Array, entries: Array, index: Array, arcs: Array) -> int:
    """Search on until the diagrams stop or the samples are full. After a win, the last sample is the won position."""
    graph, diagrams = Graph(entries, index, arcs), search.table.diagrams
    if not search.face_count:
        _plant_root(game, search, graph)
    while diagrams.stop == RUNNING and search.sample_count < len(samples):
        if queue.is_empty(search.queue):
            return LOST
        if search.face_count + MAX_ARRIVALS > len(entries) or search.arc_count + MAX_ARRIVALS >= len(arcs):
            return FULL
        entry = queue.first(search.queue, entries)
        _expand(game, search, graph, entry)
        if diagrams.stop == RUNNING:
            queue.pop(search.queue, entries)
            search.expanded += 1
        # A face that takes long is worth a look meanwhile.
        if entry.members != EMPTY and (diagrams.stop == RUNNING or not search.sample_count):
            write_tidiest(diagrams, entry.members, search.labels)
            build_position(game, search.table.layout, entry.face, search.labels, samples[search.sample_count])
            search.sample_count += 1
            if runs_of(entry.face) == SLOTS:
                return WON
    return PAUSED


@kernel
def _plant_root(game: Game, search: Search, graph: Graph) -> None:
    table = search.table
    queue.clear(search.queue, 0)
    face = describe(game, table.layout, table.layout.root, search.labels)
    _offer(game, search, graph, face, topped(table.diagrams, END, search.labels), 0)


@kernel
def _expand(game: Game, search: Search, graph: Graph, entry: FaceEntry) -> None:
    """If the diagrams stop half way, this does no harm when it is done again."""
    table, number = search.table, graph.index[index_slot(graph, entry.face)] - 1
    if search.pruning:
        closed = close_hopeful(game, table, search.sieve, entry.face, entry.members)
    else:
        closed = close(table.diagrams, entry.members, context_of(game, table, entry.face))
    if table.diagrams.stop == RUNNING:
        entry.members = closed
        list_arrivals(game, table, entry.face, closed)
        for place in range(table.arrival_count):
            if table.arrivals[place].face != entry.face:
                _offer(game, search, graph, table.arrivals[place].face, table.arrivals[place].members, number)


@routine
def _offer(game: Game, search: Search, graph: Graph, face: Face, members: Set, source: int) -> None:
    diagrams, slot = search.table.diagrams, index_slot(graph, face)
    if members == EMPTY or diagrams.stop != RUNNING:
        return
    if not graph.index[slot]:
        entry = graph.entries[search.face_count]
        entry.face, entry.members, entry.last_arc = face, EMPTY, NO_ARC
        queue.push(search.queue, graph.entries, search.face_count, _order_of(game, search, face))
        search.face_count += 1
        graph.index[slot] = search.face_count
    entry = graph.entries[graph.index[slot] - 1]
    members = unite(diagrams, entry.members, members)
    if diagrams.stop == RUNNING and members != entry.members:
        search.arc_count += 1
        arc = graph.arcs[search.arc_count]
        arc.source, arc.previous = source, entry.last_arc
        entry.members, entry.last_arc = members, search.arc_count


@kernel
def _order_of(game: Game, search: Search, face: Face) -> int:
    """Every exit raises this."""
    layout, depth = search.table.layout, 0
    for column in range(game.columns):
        depth += layout.height[anchor_of(layout, face, column)]
    return _ROW_ORDER * rows_of(face) + runs_of(face) - depth


@kernel
def index_slot(graph: Graph, face: Face) -> int:
    slot = scale(scramble(face), len(graph.index))
    while graph.index[slot] and graph.entries[graph.index[slot] - 1].face != face:
        slot = slot + 1 if slot + 1 < len(graph.index) else 0
    return int(slot)


@entry
def index_faces(count: int, entries: Array, index: Array, arcs: Array) -> None:
    for number in range(count):
        index[index_slot(Graph(entries, index, arcs), entries[number].face)] = number + 1
