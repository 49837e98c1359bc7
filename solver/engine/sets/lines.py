"""A line from the root to a position that the search has reached.

Going back, face by face: shifts within a face can be taken back, so closing one position gives all from which it can
be reached. Some earlier face has an exit into those, and its set is narrowed to one member that has. Going forward
again, each of those members is routed to in turn, and the real moves are played.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.core.position import Game, Position
from solver.engine.sets.diagrams import END, TOO_WIDE, Set, edge_of, meets, node_of, size_of, topped
from solver.engine.sets.exits import Table, context_of, list_arrivals
from solver.engine.sets.faces import Face, describe
from solver.engine.sets.routes import Walker, route, step_into
from solver.engine.sets.samples import label_cost, least_cost
from solver.engine.sets.search import NO_ARC, Graph, Search, index_slot
from solver.engine.sets.shifts import close

MAX_STOPS = 128  # Each exit deals a row, lifts an anchor or removes a run.
Stop: TypeAlias = Record
STOP = fields(face=np.int64, member=np.int64, closed=np.int64)


@entry
def walk_to(
    game: Game,
    search: Search,
    target: Position,
    walker: Walker,
    stops: Array,
    entries: Array,
    index: Array,
    arcs: Array,
) -> None:
    """Take the walker to the target, but for the order of the columns that no row will reach, unless diagrams stop."""
    graph, table, diagrams = Graph(entries, index, arcs), search.table, search.table.diagrams
    last, stops[0].face = 0, describe(game, table.layout, target, search.labels)
    stops[0].member = topped(diagrams, END, search.labels)
    while not diagrams.stop and stops[last].face != entries[0].face:
        stop = stops[last]
        stop.closed = close(diagrams, stop.member, context_of(game, table, stop.face))
        last += 1
        _step_back(game, search, graph, stop, stops[last])
    copy(walker.position, table.layout.root)
    walker.face, walker.length = describe(game, table.layout, walker.position, walker.labels), 0
    for place in range(-1 if diagrams.stop else last, -1, -1):
        stop = stops[place]
        if place < last:
            step_into(game, table, walker, stop.face, stop.closed, 0)
        route(game, table, walker, stop.member, context_of(game, table, stop.face))


@kernel
def _step_back(game: Game, search: Search, graph: Graph, stop: Stop, earlier: Stop) -> None:
    arc = graph.entries[graph.index[index_slot(graph, stop.face)] - 1].last_arc
    while arc != NO_ARC:
        source = graph.entries[graph.arcs[arc].source]
        if _leads_to(game, search.table, source.face, source.members, stop):
            earlier.face, earlier.member = source.face, _narrow(game, search, source.face, source.members, stop)
            return
        arc = graph.arcs[arc].previous
    search.table.diagrams.stop = search.table.diagrams.stop or TOO_WIDE


@kernel
def _narrow(game: Game, search: Search, face: Face, members: Set, stop: Stop) -> Set:
    """One member that has an exit into the stop's set. Tidy ones come first, since they are quick to route to."""
    diagrams, labels = search.table.diagrams, search.labels
    while members != END and not diagrams.stop:
        rank, size, tried = node_of(diagrams, members).rank, size_of(diagrams, members), -1
        for left in range(size - 1, -1, -1):
            tried = _next_tidiest(search.table, members, tried)
            labels[rank], rest = edge_of(diagrams, members, tried % size)
            if not left or _leads_to(game, search.table, face, topped(diagrams, rest, labels), stop):
                members = rest
                break
    return topped(diagrams, END, labels)


@kernel
def _next_tidiest(table: Table, members: Set, after: int) -> int:
    """Edges are ordered by cost * size + place."""
    diagrams, best = table.diagrams, np.iinfo(np.int64).max
    rank, size = node_of(diagrams, members).rank, size_of(diagrams, members)
    for place in range(size):
        label, rest = edge_of(diagrams, members, place)
        order = (label_cost(diagrams, rank, label) + least_cost(diagrams, rest)) * size + place
        best = min(best, order) if order > after else best
    return best


@routine
def _leads_to(game: Game, table: Table, face: Face, members: Set, stop: Stop) -> bool:
    list_arrivals(game, table, face, members)
    found = False
    for place in range(table.arrival_count):
        arrival = table.arrivals[place]
        found = found or (arrival.face == stop.face and meets(table.diagrams, arrival.members, stop.closed))
    return found
