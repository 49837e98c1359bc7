"""The kinds of link: how a card can lie on another."""

from enum import IntEnum


class Lies(IntEnum):
    """How a card lies. A link's kind is 16 times this, plus the card's rank."""

    IN_RUN = 0
    IN_GROUP = 1  # but not in a run
    ON_FLOOR = 2
    ON_PARENT = 3  # of another suit
    # The rest are breaks: once the card leaves, it cannot go back.
    ON_HIGHER = 4
    ON_EQUAL = 5
    ON_CHILD = 6
    ON_LOWER = 7


ON_HIDDEN = 4  # added to a break when the card under it is face down
KINDS = 16 * 12
FIRST_BREAK = 16 * Lies.ON_HIGHER.value
