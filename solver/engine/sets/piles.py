"""Covering and uncovering piles, dealing onto them and removing runs, on whole sets.

A pile's cards differ from member to member, so an operation follows it down the levels with a *cursor*. That is the
slot of the pile's card one rank up or, until the pile has begun, its head: an unmoved card, or a named floor.
"""

from solver.engine.core.intrinsics import widen
from solver.engine.core.jit import Array, kernel, routine
from solver.engine.core.position import rank
from solver.engine.sets.diagrams import (
    EMPTY,
    END,
    LANDING,
    MOVED,
    PILE,
    REMOVAL,
    ROW,
    UNKNOWN,
    Diagrams,
    Set,
    append,
    edge_of,
    finish,
    include,
    node_of,
    recall,
    remember,
    size_of,
)
from solver.engine.sets.labels import (
    EACH_SLOT,
    GONE,
    LIVE,
    NO_SLOT,
    ON_CARD,
    ON_FLOOR,
    UNMOVED,
    link_of,
    live_slots,
    relinked,
    slot_with,
    with_life,
)

_CARD_HEAD, _FLOOR_HEAD = 64, 128


@kernel
def slot_of(card: int) -> int:
    return card >> 4


@kernel
def pile_of(card: int) -> int:
    return _CARD_HEAD + card


@kernel
def pile_on_floor(column: int) -> int:
    return _FLOOR_HEAD + column


@kernel
def _has_begun(cursor: int) -> bool:
    return cursor < _CARD_HEAD


@kernel
def _next_slot(cursor: int, of_rank: int, label: int) -> int:
    """The pile's card in a label, or NO_SLOT."""
    if _has_begun(cursor):
        return slot_with(label, ON_CARD + cursor)
    if cursor >= _FLOOR_HEAD:
        return slot_with(label, ON_FLOOR + cursor - _FLOOR_HEAD)
    card = cursor - _CARD_HEAD
    return slot_of(card) if of_rank == rank(card) and link_of(label, slot_of(card)) == UNMOVED else NO_SLOT


@kernel
def _is_missed(cursor: int, of_rank: int) -> bool:
    """Whether a pile that has not begun cannot begin at this rank or below."""
    lowest = rank(cursor - _CARD_HEAD) if cursor < _FLOOR_HEAD else 1
    return not _has_begun(cursor) and of_rank < lowest


@routine
def with_pile(diagrams: Diagrams, members: Set, cursor: int, live: int, head_link: int) -> Set:
    """The members that have a pile, with its cards made live or not, and with this link for its head."""
    of_rank = node_of(diagrams, members).rank
    if members <= END or _is_missed(cursor, of_rank):
        return members if _has_begun(cursor) else EMPTY
    argument = (cursor << 8) | (head_link << 1) | live
    known = recall(diagrams, PILE, members, argument)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        slot = _next_slot(cursor, of_rank, label)
        if slot != NO_SLOT:
            label = with_life(label if _has_begun(cursor) else relinked(label, slot, head_link), slot, live)
            rest = with_pile(diagrams, rest, slot, live, widen(UNMOVED))
        elif not _has_begun(cursor):
            rest = with_pile(diagrams, rest, cursor, live, head_link)
        include(diagrams, start, label, rest)
    return remember(diagrams, PILE, members, argument, finish(diagrams, start, members))


@routine
def landing(diagrams: Diagrams, members: Set, cursor: int, card: int, fits: int) -> Set:
    """The members that have a pile on which a dealt card `fits`, with the card linked to it; or those where not."""
    of_rank = node_of(diagrams, members).rank
    if members == EMPTY or _is_missed(cursor, of_rank) or (fits and of_rank < rank(card) + (not _has_begun(cursor))):
        return EMPTY
    if _has_begun(cursor) and of_rank < rank(card):
        return members
    argument = (cursor << 8) | (card << 1) | fits
    known = recall(diagrams, LANDING, members, argument)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        slot = _next_slot(cursor, of_rank, label)
        if slot != NO_SLOT or not _has_begun(cursor):
            include(diagrams, start, label, landing(diagrams, rest, cursor if slot == NO_SLOT else slot, card, fits))
        elif fits and of_rank == rank(card):
            include(diagrams, start, relinked(label, slot_of(card), ON_CARD + cursor), rest)
        elif not fits and of_rank != rank(card):
            include(diagrams, start, label, rest)
    return remember(diagrams, LANDING, members, argument, finish(diagrams, start, members))


@routine
def having_moved(diagrams: Diagrams, members: Set, card: int) -> Set:
    if members == EMPTY:
        return EMPTY
    known = recall(diagrams, MOVED, members, card)
    if known != UNKNOWN:
        return known
    start, is_above = diagrams.drafted, node_of(diagrams, members).rank > rank(card)
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        if is_above:
            append(diagrams, label, having_moved(diagrams, rest, card))
        elif link_of(label, slot_of(card)) != UNMOVED:
            append(diagrams, label, rest)
    return remember(diagrams, MOVED, members, card, finish(diagrams, start, members))


@routine
def with_row(diagrams: Diagrams, members: Set, row: int, cards: Array, covers_all: int) -> Set:
    """Make a row's `cards` live, given as a label for each rank, and if it `covers_all`, no others."""
    if members <= END:
        return members
    known = recall(diagrams, ROW, members, row)
    if known != UNKNOWN:
        return known
    start, kept, dealt = diagrams.drafted, ~(covers_all * LIVE * EACH_SLOT), cards[node_of(diagrams, members).rank]
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        include(diagrams, start, (label & kept) | dealt, with_row(diagrams, rest, row, cards, covers_all))
    return remember(diagrams, ROW, members, row, finish(diagrams, start, members))


@routine
def without_run(diagrams: Diagrams, members: Set, cursor: int) -> Set:
    """The members in which the King of this slot heads a finished run, with the run gone."""
    node = node_of(diagrams, members)
    if members == END or not ((node.whole >> cursor) & 1):
        return members if members == END else EMPTY
    known = recall(diagrams, REMOVAL, members, cursor)
    if known != UNKNOWN:
        return known
    start = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        slot = cursor if node.rank == diagrams.king else slot_with(label, ON_CARD + cursor)
        if slot != NO_SLOT and ((live_slots(label) & diagrams.run_mates[1 << cursor]) >> slot) & 1:
            label = relinked(with_life(label, slot, 0), slot, GONE)
            include(diagrams, start, label, without_run(diagrams, rest, slot))
    return remember(diagrams, REMOVAL, members, cursor, finish(diagrams, start, members))
