"""The tidiest member of a set. Its cost is a sum over its links, so one pass finds it."""

from solver.engine.core.intrinsics import widen
from solver.engine.core.jit import Array, kernel, routine
from solver.engine.sets.diagrams import END, UNKNOWN, Diagrams, Set, edge_of, node_of, size_of
from solver.engine.sets.labels import GONE, ON_ANY_FLOOR, ON_CARD, SLOTS, UNMOVED, link_of

_IN_RUN, _ON_PARENT, _KING_ON_FLOOR, _ON_FLOOR, _UNMOVED = 2, 6, 7, 11, 12
_DEAREST = 2**15 - 1


@routine
def least_cost(diagrams: Diagrams, members: Set) -> int:
    node = node_of(diagrams, members)
    if node.cost != UNKNOWN:
        return int(widen(node.cost))
    least = widen(_DEAREST)
    diagrams.work += node.size
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        least = min(least, label_cost(diagrams, node.rank, label) + least_cost(diagrams, rest))
    node.cost = least
    return int(least)


@routine
def write_tidiest(diagrams: Diagrams, members: Set, labels: Array) -> None:
    while members != END:
        rank, least = node_of(diagrams, members).rank, least_cost(diagrams, members)
        for place in range(size_of(diagrams, members)):
            label, rest = edge_of(diagrams, members, place)
            if label_cost(diagrams, rank, label) + least_cost(diagrams, rest) == least:
                labels[rank], members = label, rest
                break


@kernel
def label_cost(diagrams: Diagrams, rank: int, label: int) -> int:
    cost = 0
    for slot in range(SLOTS):
        link = link_of(label, slot)
        if link >= ON_ANY_FLOOR:
            cost += _KING_ON_FLOOR if rank == diagrams.king else _ON_FLOOR
        elif link > GONE:
            cost += _IN_RUN if (diagrams.run_mates[1 << slot] >> (link - ON_CARD)) & 1 else _ON_PARENT
        elif link == UNMOVED:
            cost += _UNMOVED
    return cost
