"""Collecting the nodes that no face needs any more, by sliding the others down the arena."""

from solver.engine.core.jit import Array, entry, routine
from solver.engine.sets.diagrams import (
    EMPTY,
    END,
    HEADER,
    Diagrams,
    Set,
    append,
    edge_at,
    edge_of,
    intern,
    node_of,
    size_of,
)

_KEPT = -2  # in a node's `closed_under`, while its `closed` holds the number that it will get


@entry
def collect(diagrams: Diagrams, roots: Array) -> None:
    """Keep only the sets in `roots`, and renumber those. The index and the memos must have been cleared."""
    for place in range(len(roots)):
        _keep(diagrams, roots[place])
    end, members, number = diagrams.words, END + HEADER, END + HEADER
    node_of(diagrams, EMPTY).closed, node_of(diagrams, END).closed = EMPTY, END
    while members < end:  # A node comes after its children.
        node = node_of(diagrams, members)
        if node.closed_under == _KEPT:
            node.closed, number = number, number + HEADER + node.size
            for place in range(node.size):
                edge = edge_at(diagrams, members, place)
                edge.rest = node_of(diagrams, edge.rest).closed
        members += HEADER + node.size
    for place in range(len(roots)):
        roots[place] = node_of(diagrams, roots[place]).closed
    diagrams.words = members = END + HEADER
    diagrams.indexed, node_of(diagrams, END).first_parent.node = 0, EMPTY
    while members < end:
        node, size = node_of(diagrams, members), size_of(diagrams, members)
        if node.closed_under == _KEPT:
            for place in range(size):
                label, rest = edge_of(diagrams, members, place)
                append(diagrams, label, rest)
            diagrams.drafted = 0
            intern(diagrams, 0, size, node.rank)
        members += HEADER + size


@routine
def _keep(diagrams: Diagrams, members: Set) -> bool:
    node = node_of(diagrams, members)
    if members <= END or node.closed_under == _KEPT:
        return False
    node.closed_under = _KEPT
    for place in range(size_of(diagrams, members)):
        _keep(diagrams, edge_of(diagrams, members, place)[1])
    return True
