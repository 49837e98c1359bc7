"""Shifts, on whole sets.

A shift changes one label, at the rank of the card that moves. It needs a bare parent from the rank above, and only asks
of the ranks below that they let the card go. So a set is closed from the Aces up, the closed parts are shared, and
rearrangements that have nothing to do with each other add up instead of multiplying. This is *saturation* (Ciardo,
Lüttgen and Siminiceanu).

All that a level needs to know of the levels above is its *context*:

    bit  23 ... 20   19 ... 16   15 ... 0
         chains      parents     floors

`floors` are those that no higher card has taken, `parents` the live cards one rank up, and `chains` those of them
that end an unbroken run from a King. Where runs leave at once, a position with a finished run is no member of any set,
so a shift must not bring a chain down to the Ace. Chains start out full to ask for that, and are otherwise empty.
"""

import numpy as np

from solver.engine.core.intrinsics import count_bits, lowest_bit, widen
from solver.engine.core.jit import kernel, routine
from solver.engine.sets.diagrams import (
    CLOSE,
    EMPTY,
    END,
    FLOORS,
    LEAVING,
    LIFT,
    STEP,
    UNFINISHED,
    UNKNOWN,
    Diagrams,
    Set,
    append,
    charge,
    edge_of,
    finish,
    include,
    node_of,
    recall,
    remember,
    size_of,
)
from solver.engine.sets.labels import (
    ALL_SLOTS,
    ANY_FLOOR,
    NAMED_FLOORS,
    NO_SLOT,
    ON_ANY_FLOOR,
    ON_CARD,
    ON_FLOOR,
    SLOTS,
    count_on_any_floor,
    floors_taken,
    link_of,
    live_slots,
    loose_slots,
    parents_taken,
    relinked,
    slot_with,
)

_PARENTS, _CHAINS = 16, 20
_FLOORS = (1 << _PARENTS) - 1
NO_RUNS = ALL_SLOTS << _CHAINS


@kernel
def context_below(diagrams: Diagrams, context: int, rank: int, label: int, rest: Set) -> int:
    floors, live = (context & _FLOORS) - floors_taken(label), live_slots(label)
    chains = _chains_in(diagrams, context >> _CHAINS, rank, label) & node_of(diagrams, rest).whole
    return int(floors | (live << _PARENTS) | (chains << _CHAINS))


@kernel
def _chains_in(diagrams: Diagrams, above: int, rank: int, label: int) -> int:
    if not above or rank == diagrams.king:
        return above & live_slots(label)
    chains = 0
    for slot in range(SLOTS):
        parent = (1 << link_of(label, slot)) >> ON_CARD
        chains |= ((parent & above & diagrams.run_mates[1 << slot]) != 0) << slot
    return chains


@routine
def unfinished(diagrams: Diagrams, members: Set, chains: int) -> Set:
    """The members in which none of these chains reaches an Ace."""
    if not (chains & node_of(diagrams, members).whole):
        return members
    if members == END:
        return EMPTY
    known = recall(diagrams, UNFINISHED, members, chains)
    if known != UNKNOWN:
        return known
    start, rank = diagrams.drafted, node_of(diagrams, members).rank
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        append(diagrams, label, unfinished(diagrams, rest, _chains_in(diagrams, chains, rank, label)))
    return remember(diagrams, UNFINISHED, members, chains, finish(diagrams, start, members))


@routine
def _cleared(diagrams: Diagrams, members: Set, slot: int) -> Set:
    """The members in which a live card, one rank up, carries nothing but a group."""
    node = node_of(diagrams, members)
    if node.cleared[slot] != UNKNOWN:
        return int(widen(node.cleared[slot]))
    if not ((node.clearable >> slot) & 1) or not charge(diagrams, node.size):
        return EMPTY
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        child = slot_with(label, ON_CARD + slot)
        if child == NO_SLOT:
            append(diagrams, label, rest)
        elif (diagrams.group_mates[slot] >> child) & 1:
            append(diagrams, label, _cleared(diagrams, rest, child))
    result = finish(diagrams, start, members)
    node.cleared[slot] = UNKNOWN if diagrams.stop else result
    return result


@routine
def taking_floors(diagrams: Diagrams, members: Set, fewest: int, most: int) -> Set:
    """The members that take from `fewest` to `most` of the floors that have no name."""
    node = node_of(diagrams, members)
    if node.fewest_floors > most or node.most_floors < fewest:
        return EMPTY
    if node.fewest_floors >= fewest and node.most_floors <= most:
        return members
    argument = (max(fewest, 0) << 8) | most
    known = recall(diagrams, FLOORS, members, argument)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        taken = count_on_any_floor(label)
        append(diagrams, label, taking_floors(diagrams, rest, fewest - taken, most - taken))
    return remember(diagrams, FLOORS, members, argument, finish(diagrams, start, members))


@routine
def leaving_floor(diagrams: Diagrams, members: Set, link: int) -> Set:
    """The members that have no card on a named floor."""
    if members <= END:
        return members
    known = recall(diagrams, LEAVING, members, link)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        if slot_with(label, link) == NO_SLOT:
            append(diagrams, label, leaving_floor(diagrams, rest, link))
    return remember(diagrams, LEAVING, members, link, finish(diagrams, start, members))


@kernel
def _open_links(diagrams: Diagrams, context: int, label: int, rest: Set) -> int:
    """A bit for each place that a card of this label may be able to go to."""
    bare = (context >> _PARENTS) & ALL_SLOTS & ~parents_taken(label)
    floors = (context & _FLOORS) - floors_taken(label)
    has_space = node_of(diagrams, rest).fewest_floors < floors // ANY_FLOOR
    return int((bare << ON_CARD) | (has_space << ON_ANY_FLOOR) | ((floors & NAMED_FLOORS) << ON_FLOOR))


@kernel
def _shifted(diagrams: Diagrams, context: int, rank: int, label: int, rest: Set, slot: int, link: int) -> Set:
    """The part of `rest` that lets a card go to one of its open links."""
    known = widen(node_of(diagrams, rest).cleared[np.uint64(slot)])
    rest = _cleared(diagrams, rest, slot) if known == UNKNOWN else known
    if link == ON_ANY_FLOOR:
        floors = (context & _FLOORS) - floors_taken(label)
        rest = taking_floors(diagrams, rest, 0, floors // ANY_FLOOR - 1)
    elif link >= ON_FLOOR:
        rest = leaving_floor(diagrams, rest, link)
    chains = _chains_in(diagrams, context >> _CHAINS, rank, relinked(label, slot, link))
    return unfinished(diagrams, rest, chains) if chains else rest


@routine
def draft_shifts(diagrams: Diagrams, start: int, context: int, rank: int, label: int, rest: Set, slots: int) -> None:
    """Draft all that one shift of one of these cards makes of an edge."""
    slots &= node_of(diagrams, rest).clearable
    open_links = _open_links(diagrams, context, label, rest) if slots else 0
    while slots and open_links:
        slot, links = lowest_bit(slots), open_links
        slots &= slots - 1
        while links:
            link = lowest_bit(links)
            links &= links - 1
            shifted = _shifted(diagrams, context, rank, label, rest, slot, link)
            include(diagrams, start, relinked(label, slot, link), shifted)


@kernel
def _has_space(diagrams: Diagrams, members: Set, context: int) -> bool:
    floors = context & _FLOORS
    return bool(floors & NAMED_FLOORS or node_of(diagrams, members).fewest_floors < floors // ANY_FLOOR)


@kernel
def _may_stir(diagrams: Diagrams, members: Set, context: int) -> bool:
    """Whether some member may have a loose card that can move."""
    node, parents = node_of(diagrams, members), (context >> _PARENTS) & ALL_SLOTS
    has_bare = count_bits(parents) > node.fewest_parents
    return members > END and bool(node.stirs or (has_bare and node.has_mover) or _has_space(diagrams, members, context))


@routine
def close(diagrams: Diagrams, members: Set, context: int) -> Set:
    """A set, and all that shifts of loose cards lead to from it. Each of those can be taken back."""
    node = node_of(diagrams, members)
    if node.closed_under == context:
        return int(widen(node.closed))
    if not _may_stir(diagrams, members, context):
        return members
    closed = recall(diagrams, CLOSE, members, context)
    if closed == UNKNOWN:
        start, rank = diagrams.drafted, widen(node.rank)
        for place in range(size_of(diagrams, members)):
            label, rest = edge_of(diagrams, members, place)
            append(diagrams, label, close(diagrams, rest, context_below(diagrams, context, rank, label, rest)))
        place, after = _next_unsettled(diagrams, start, start), widen(EMPTY)
        while place >= 0:
            draft = diagrams.drafts[np.uint64(place)]
            label, rest, draft.settled = widen(draft.label), widen(draft.rest), True
            slots = loose_slots(label) & node_of(diagrams, rest).clearable
            open_links = _open_links(diagrams, context, label, rest) if slots else 0
            while slots and open_links:
                slot = lowest_bit(slots)
                slots &= slots - 1
                links, is_same = open_links & ~(1 << link_of(label, slot)), False
                while links:
                    link = lowest_bit(links)
                    links &= links - 1
                    diagrams.work += 2
                    moved = relinked(label, slot, link)
                    if not (is_same and link < ON_ANY_FLOOR):
                        shifted = _shifted(diagrams, context, rank, label, rest, slot, link)
                        below, child = (
                            context_below(diagrams, context, rank, moved, shifted),
                            node_of(diagrams, shifted),
                        )
                        after = widen(child.closed) if child.closed_under == below else close(diagrams, shifted, below)
                        is_same = (context >> _CHAINS) == 0  # The ranks below do not care which parent it is.
                    include(diagrams, start, moved, after)
            place = _next_unsettled(diagrams, start, place)
        closed = remember(diagrams, CLOSE, members, context, finish(diagrams, start, members))
    if not diagrams.stop:
        result = node_of(diagrams, closed)
        node.closed_under, node.closed = result.closed_under, result.closed = context, closed
    return closed


@kernel
def _next_unsettled(diagrams: Diagrams, start: int, place: int) -> int:
    """Going round a node's drafts from `place`, the next whose shifts have not been tried since it grew, or -1."""
    for _ in range(0 if diagrams.stop else diagrams.drafted - start):
        if not diagrams.drafts[np.uint64(place)].settled:
            return place
        place = place + 1 if place + 1 < diagrams.drafted else start
    return -1


@routine
def step(diagrams: Diagrams, members: Set, context: int) -> Set:
    """All that one shift of a loose card leads to."""
    if not _may_stir(diagrams, members, context):
        return EMPTY
    known = recall(diagrams, STEP, members, context)
    if known != UNKNOWN:
        return known
    start, rank = diagrams.drafted, node_of(diagrams, members).rank
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        include(diagrams, start, label, step(diagrams, rest, context_below(diagrams, context, rank, label, rest)))
        draft_shifts(diagrams, start, context, rank, label, rest, loose_slots(label))
    return remember(diagrams, STEP, members, context, finish(diagrams, start, members))


@routine
def lift(diagrams: Diagrams, members: Set, context: int, rank: int, slot: int) -> Set:
    """All that a shift of one live card leads to, which has never moved."""
    node = node_of(diagrams, members)
    if node.rank > rank:
        context &= _FLOORS
    has_place = node.rank == rank or (node.open_ranks >> rank) & 1 or _has_space(diagrams, members, context)
    if not (has_place and (node.anchor_ranks >> rank) & 1):
        return EMPTY
    argument = (context << 8) | (rank << 2) | slot
    known = recall(diagrams, LIFT, members, argument)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        if node.rank == rank:
            draft_shifts(diagrams, start, context, rank, label, rest, 1 << slot)
        else:
            below = context_below(diagrams, context, node.rank, label, rest)
            append(diagrams, label, lift(diagrams, rest, below, rank, slot))
    return remember(diagrams, LIFT, members, argument, finish(diagrams, start, members))
