"""A *label* says how the four cards of one rank lie. It has a byte for each, by the card's run, called its *slot*:

    bit  5      4 3 2 1 0
         live   link

A card is *live* in the descending pile on top of its column. A card that lies on neither a parent nor a floor, or is
face down, has never moved, so the deal tells where it is and its link says only that. Sets of slots have four bits.
"""

from solver.engine.core.intrinsics import count_bits, lowest_bit
from solver.engine.core.jit import kernel
from solver.game.rules import MAX_COLUMNS

SLOTS = 4
ALL_SLOTS = (1 << SLOTS) - 1
NO_SLOT = -1

UNMOVED = 0  # or still in the stock
GONE = 1
ON_CARD = 2  # plus the parent's slot
ON_ANY_FLOOR = 6  # of the columns that no row will reach: no rule tells those apart
ON_FLOOR = 7  # plus the column
LIVE = 32
_LINK = LIVE - 1
EACH_SLOT = 0x01010101

# A set of floors has a bit for each column that is named, and above those a count of the others.
ANY_FLOOR = 1 << MAX_COLUMNS
NAMED_FLOORS = ANY_FLOOR - 1


@kernel
def link_of(label: int, slot: int) -> int:
    return (label >> (8 * slot)) & _LINK


@kernel
def relinked(label: int, slot: int, link: int) -> int:
    return (label & ~(_LINK << (8 * slot))) | (link << (8 * slot))


@kernel
def with_life(label: int, slot: int, live: int) -> int:
    return (label & ~(LIVE << (8 * slot))) | ((live * LIVE) << (8 * slot))


@kernel
def live_slots(label: int) -> int:
    """The multiplication gathers one bit of each byte in the highest byte."""
    lowest_bits = (label >> 5) & EACH_SLOT
    return ((lowest_bits * 0x01020408) >> 24) & ALL_SLOTS


@kernel
def slots_with(label: int, link: int) -> int:
    """Adding to a byte that differs from the link carries into its live bit."""
    differences = (label & (_LINK * EACH_SLOT)) ^ (link * EACH_SLOT)
    return live_slots(~(differences + _LINK * EACH_SLOT))


@kernel
def slot_with(label: int, link: int) -> int:
    """The card on a parent or on a named floor, or NO_SLOT."""
    slots = slots_with(label, link)
    return int(lowest_bit(slots)) if slots else NO_SLOT


@kernel
def loose_slots(label: int) -> int:
    """The live cards that could come back to where they lie."""
    return live_slots(label) & ~slots_with(label, UNMOVED)


@kernel
def live_links(label: int) -> int:
    """A bit for each link that a live card has."""
    links = 0
    for slot in range(SLOTS):
        links |= ((label >> (8 * slot + 5)) & 1) << link_of(label, slot)
    return links


@kernel
def parents_taken(label: int) -> int:
    return (live_links(label) >> ON_CARD) & ALL_SLOTS


@kernel
def count_on_any_floor(label: int) -> int:
    return int(count_bits(slots_with(label, ON_ANY_FLOOR)))


@kernel
def floors_taken(label: int) -> int:
    return (live_links(label) >> ON_FLOOR) + ANY_FLOOR * count_on_any_floor(label)
