"""Sets of positions as decision diagrams, with one level for each rank and the Kings on top.

A node's edges each have a label and the set of the ways in which the lower ranks can lie beside it. Every node exists
once, so equal sets have the same number. That number is the node's place in the *arena*, with its edges behind it.

An operation recurses, and so cannot pause. When work or room runs out it sets `stop`, and from then on every operation
returns an empty set and nothing is remembered. The caller starts again later, and finds most results in the memos.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import count_bits, indexer, prefetch, scale, scramble, widen
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.sets.labels import (
    ALL_SLOTS,
    ON_CARD,
    SLOTS,
    UNMOVED,
    count_on_any_floor,
    link_of,
    live_slots,
    loose_slots,
    parents_taken,
    slots_with,
)

Set: TypeAlias = int
Edge: TypeAlias = Record
EDGE = fields(label=np.int32, rest=np.int32)
ENTRY = fields(hash=np.int32, node=np.int32)
Node: TypeAlias = Record
NODE = fields(
    size=np.uint16,
    rank=np.uint8,
    # What some member has, so that operations can skip the sets where they would find nothing.
    fewest_floors=np.uint8,  # taken, of those that have no name
    most_floors=np.uint8,
    fewest_parents=np.uint8,  # taken by this rank's live cards
    clearable=np.uint8,  # the slots one rank up that carry nothing but a group
    whole=np.uint8,  # the slots whose run finds a live card in this rank and in each below
    open_ranks=np.int16,  # the lower ranks that have a bare parent
    anchor_ranks=np.int16,  # the ranks with an unmoved card that heads a group
    has_mover=np.bool_,  # whether a loose card of this rank heads a group
    stirs=np.bool_,  # whether a loose card of a lower rank can go to another parent
    # The results that are asked for most.
    cost=np.int16,
    cleared=(np.int32, SLOTS),
    closed_under=np.int32,
    closed=np.int32,
    first_parent=ENTRY,
)
WORD = EDGE.itemsize
HEADER = NODE.itemsize // WORD
EMPTY, END = 0, HEADER  # the set with no member, and the level below the Aces
UNKNOWN = -1

Memo: TypeAlias = Record
MEMO = fields(node=np.int32, operation=np.int32, argument=np.int32, result=np.int32)
UNITE, MEETS, FLOORS, LEAVING, UNFINISHED, CLOSE, STEP, LIFT, MOVED, PILE, LANDING, ROW, REMOVAL = range(1, 14)
BURIALS, COUNT, AMONG = range(14, 17)
RUNNING, OUT_OF_WORK, OUT_OF_ROOM, TOO_WIDE = range(4)
_MAX_DRAFTS = 2**16 - 1
_CALL_WORK = 6  # against 1 for each edge

Diagrams: TypeAlias = Record
DIAGRAMS = fields(
    king=np.int64,
    group_mates=(np.uint8, SLOTS),  # by slot: the slots that it makes a group with
    run_mates=(np.uint8, ALL_SLOTS + 1),  # by set of slots: those that one of them makes a run with
    stop=np.int64,
    work=np.int64,
    work_limit=np.int64,
    halt=np.int64,  # an address, as are the next three: passing arrays would take longer than most calls do
    arena=np.int64,
    index=np.int64,
    memos=np.int64,
    arena_size=np.int64,
    index_size=np.int64,
    memos_size=np.int64,
    words=np.int64,  # in use
    indexed=np.int64,
    drafted=np.int64,
    drafts=(fields(label=np.int32, rest=np.int32, settled=np.int32), _MAX_DRAFTS),  # of the nodes being made
)

_node_at, _edge_at, _entry_at, _memo_at = indexer(NODE, WORD), indexer(EDGE), indexer(ENTRY), indexer(MEMO)
_flag_at = indexer(fields(raised=np.bool_))


@kernel
def node_of(diagrams: Diagrams, members: Set) -> Node:
    return _node_at(diagrams.arena, members)


@kernel
def size_of(diagrams: Diagrams, members: Set) -> int:
    return int(widen(node_of(diagrams, members).size))


@kernel
def edge_at(diagrams: Diagrams, members: Set, place: int) -> Edge:
    return _edge_at(diagrams.arena, members + HEADER + place)


@kernel
def edge_of(diagrams: Diagrams, members: Set, place: int) -> tuple[int, Set]:
    edge = edge_at(diagrams, members, place)
    return int(widen(edge.label)), int(widen(edge.rest))


@kernel
def recall(diagrams: Diagrams, operation: int, members: Set, argument: int) -> Set:
    """A remembered result, or UNKNOWN if it is to be worked out."""
    memo = _memo_for(diagrams, operation, members, argument)
    if memo.node == members and memo.argument == argument and memo.operation == operation:
        diagrams.work += 1
        return int(widen(memo.result))
    for place in range(size_of(diagrams, members)):
        prefetch(node_of(diagrams, edge_of(diagrams, members, place)[1]))
    return UNKNOWN if charge(diagrams, _CALL_WORK + size_of(diagrams, members)) else EMPTY


@kernel
def charge(diagrams: Diagrams, work: int) -> bool:
    """Count work, and say whether to go on."""
    diagrams.work += work
    if diagrams.work > diagrams.work_limit or _flag_at(diagrams.halt, 0).raised:
        diagrams.stop = max(diagrams.stop, OUT_OF_WORK)
    return bool(diagrams.stop == RUNNING)


@kernel
def remember(diagrams: Diagrams, operation: int, members: Set, argument: int, result: Set) -> Set:
    if diagrams.stop:
        return EMPTY
    memo = _memo_for(diagrams, operation, members, argument)
    memo.node, memo.operation, memo.argument, memo.result = members, operation, argument, result
    return result


@kernel
def _memo_for(diagrams: Diagrams, operation: int, members: Set, argument: int) -> Memo:
    """The memos of nodes that were made together lie together."""
    start = scale(scramble((argument << 5) | operation), diagrams.memos_size)
    return _memo_at(diagrams.memos, (start + (members >> 3)) & (diagrams.memos_size - 1))


@kernel
def append(diagrams: Diagrams, label: int, rest: Set) -> None:
    """Draft an edge whose label is above all that its node has so far."""
    if diagrams.drafted == _MAX_DRAFTS:
        diagrams.stop = TOO_WIDE
    elif rest != EMPTY:
        draft = diagrams.drafts[np.uint64(diagrams.drafted)]
        draft.label, draft.rest, draft.settled = label, rest, False
        diagrams.drafted += 1


@kernel
def include(diagrams: Diagrams, start: int, label: int, rest: Set) -> None:
    """Draft any edge, for the node whose drafts begin at `start`."""
    if rest != EMPTY:
        if diagrams.drafted == start or diagrams.drafts[np.uint64(diagrams.drafted - 1)].label < label:
            append(diagrams, label, rest)
        else:
            _insert(diagrams, start, label, rest)


@routine
def _insert(diagrams: Diagrams, start: int, label: int, rest: Set) -> None:
    drafts, place, span = diagrams.drafts, start, diagrams.drafted - start
    while span > 1:
        half = span >> 1
        place += half * (drafts[np.uint64(place + half - 1)].label < label)
        span -= half
    draft = drafts[np.uint64(place)]
    if draft.label == label:
        both = rest if draft.rest == rest else unite(diagrams, draft.rest, rest)
        if both != draft.rest:
            draft.rest, draft.settled = both, False
        return
    append(diagrams, label, rest)
    for later in range(diagrams.drafted - 1, place, -1):
        after, before = drafts[np.uint64(later)], drafts[np.uint64(later - 1)]
        after.label, after.rest, after.settled = before.label, before.rest, before.settled
    draft.label, draft.rest, draft.settled = label, rest, False


@routine
def finish(diagrams: Diagrams, start: int, original: Set) -> Set:
    """The node of the edges drafted from `start` on, at the rank of an `original`, which it often is."""
    size, diagrams.drafted = diagrams.drafted - start, start
    if size == 0 or diagrams.stop:
        return EMPTY
    if _has_drafts(diagrams, original, start, size):
        return original
    return intern(diagrams, start, size, node_of(diagrams, original).rank)


@routine
def intern(diagrams: Diagrams, start: int, size: int, rank: int) -> Set:
    """Find the node that has these drafts for edges, or make it.

    Most nodes are made just after a child of theirs. So a node is noted in its newest child if it is the first to come
    there, and only the others pay for a look into the index.
    """
    mixed, newest = np.uint64(0), EMPTY
    for place in range(start, start + size):
        draft = diagrams.drafts[np.uint64(place)]
        mixed = scramble(mixed + np.uint64((widen(draft.label) << 32) | draft.rest))
        newest = max(newest, draft.rest)
    key, entry = widen(mixed >> np.uint64(33)), node_of(diagrams, newest).first_parent
    probes = 0
    while entry.node != EMPTY:
        if entry.hash == key and _has_drafts(diagrams, entry.node, start, size):
            return int(widen(entry.node))
        entry = _entry_at(diagrams.index, (key + probes) & (diagrams.index_size - 1))
        probes += 1
    if diagrams.words + HEADER + size > diagrams.arena_size or 2 * diagrams.indexed >= diagrams.index_size:
        diagrams.stop = OUT_OF_ROOM
        return EMPTY
    members = diagrams.words
    entry.hash, entry.node = key, members
    diagrams.words += HEADER + size
    diagrams.indexed += probes > 0
    diagrams.work += _CALL_WORK + size
    _build(diagrams, members, start, size, rank)
    return int(members)


@kernel
def _has_drafts(diagrams: Diagrams, members: Set, start: int, size: int) -> bool:
    same = size_of(diagrams, members) == size
    for place in range(size if same else 0):
        draft, (label, rest) = diagrams.drafts[np.uint64(start + place)], edge_of(diagrams, members, place)
        same &= (draft.label == label) & (draft.rest == rest)
    return same


@kernel
def _build(diagrams: Diagrams, members: Set, start: int, size: int, rank: int) -> None:
    fewest_floors, fewest_parents = 255, SLOTS
    most_floors = clearable = whole = open_ranks = anchor_ranks = 0
    has_mover = stirs = False
    for place in range(size):
        draft, edge = diagrams.drafts[np.uint64(start + place)], edge_at(diagrams, members, place)
        edge.label, edge.rest = draft.label, draft.rest
        label, below = widen(draft.label), node_of(diagrams, draft.rest)
        live, taken, floors = live_slots(label), parents_taken(label), count_on_any_floor(label)
        has_bare = count_bits(live) > below.fewest_parents
        fewest_floors = min(fewest_floors, floors + below.fewest_floors)
        most_floors = max(most_floors, floors + below.most_floors)
        fewest_parents = min(fewest_parents, count_bits(taken))
        clearable |= (ALL_SLOTS & ~taken) | _parents_in_group(diagrams, label, live & below.clearable)
        whole |= diagrams.run_mates[np.uint64(live)] & below.whole
        open_ranks |= below.open_ranks | (has_bare << (rank - 1))
        anchor_ranks |= below.anchor_ranks | (((live & slots_with(label, UNMOVED) & below.clearable) != 0) << rank)
        has_mover |= (loose_slots(label) & below.clearable) != 0
        stirs |= below.stirs | (has_bare & below.has_mover)
    node = node_of(diagrams, members)
    node.size, node.rank, node.fewest_floors, node.most_floors = size, rank, fewest_floors, most_floors
    node.fewest_parents, node.clearable, node.whole = fewest_parents, clearable, whole
    node.open_ranks, node.anchor_ranks, node.has_mover, node.stirs = open_ranks, anchor_ranks, has_mover, stirs
    node.cost = node.closed_under = UNKNOWN
    node.first_parent.node = EMPTY
    for slot in range(SLOTS):
        node.cleared[slot] = UNKNOWN


@kernel
def _parents_in_group(diagrams: Diagrams, label: int, slots: int) -> int:
    """The parents that one of these cards lies on and makes a group with."""
    parents = 0
    for slot in range(SLOTS):
        parents |= ((((slots >> slot) & 1) << link_of(label, slot)) >> ON_CARD) & diagrams.group_mates[slot]
    return parents


@routine
def unite(diagrams: Diagrams, one: Set, other: Set) -> Set:
    one, other = min(one, other), max(one, other)
    if one in (EMPTY, other):
        return other
    known = recall(diagrams, UNITE, other, one)
    if known != UNKNOWN:
        return known
    start, place, size = diagrams.drafted, 0, size_of(diagrams, one)
    for other_place in range(size_of(diagrams, other)):
        label, rest = edge_of(diagrams, other, other_place)
        while place < size:
            its_label, its_rest = edge_of(diagrams, one, place)
            if its_label > label:
                break
            place += 1
            if its_label < label:
                append(diagrams, its_label, its_rest)
            elif its_rest != rest:
                rest = unite(diagrams, its_rest, rest)
        append(diagrams, label, rest)
    for left in range(place, size):
        label, rest = edge_of(diagrams, one, left)
        append(diagrams, label, rest)
    likely = one if _has_drafts(diagrams, one, start, diagrams.drafted - start) else other
    return remember(diagrams, UNITE, other, one, finish(diagrams, start, likely))


@routine
def meets(diagrams: Diagrams, one: Set, other: Set) -> bool:
    """Whether two sets have a member in common."""
    if min(one, other) == EMPTY or one == other:
        return min(one, other) != EMPTY
    known = recall(diagrams, MEETS, one, other)
    if known != UNKNOWN:
        return known != EMPTY
    found = False
    for place in range(size_of(diagrams, one)):
        label, rest = edge_of(diagrams, one, place)
        found = found or meets(diagrams, rest, rest_under(diagrams, other, label))
    return remember(diagrams, MEETS, one, other, END if found else EMPTY) != EMPTY


@kernel
def rest_under(diagrams: Diagrams, members: Set, wanted: int) -> Set:
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        if label == wanted:
            return rest
    return EMPTY


@routine
def contains(diagrams: Diagrams, members: Set, labels: Array) -> bool:
    """Whether a set has the member with these labels, by rank."""
    while members > END:
        members = rest_under(diagrams, members, labels[node_of(diagrams, members).rank])
    return members == END


@routine
def topped(diagrams: Diagrams, rest: Set, labels: Array) -> Set:
    """A set of the lower ranks, under the one way of lying that the labels give the higher ones."""
    for rank in range(node_of(diagrams, rest).rank + 1, diagrams.king + 1):
        start = diagrams.drafted
        append(diagrams, labels[rank], rest)
        diagrams.drafted = start
        rest = EMPTY if diagrams.stop else intern(diagrams, start, 1, rank)
    return rest


@entry
def reindex(old: Array, new: Array) -> None:
    """Enter the nodes of an index in a larger one."""
    for place in range(len(old)):
        if old[place].node != EMPTY:
            slot = old[place].hash & (len(new) - 1)
            while new[slot].node != EMPTY:
                slot = (slot + 1) & (len(new) - 1)
            new[slot].hash, new[slot].node = old[place].hash, old[place].node
