"""Playing cards."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

RANKS = "?A23456789TJQK"
SUITS = "CSHD"  # PySolFC's order, in which a suit's colour is suit // 2
SUIT_SIGNS = "♣♠♥♦"


class Card(NamedTuple):
    """A rank from 1 (Ace) to 13 (King), and a suit that indexes SUITS."""

    rank: int
    suit: int

    @cache  # noqa: B019 (there are 53 cards)
    def __str__(self) -> str:
        """The card as files hold it: TH."""
        return RANKS[self.rank] + SUITS[self.suit] if self.rank else "??"

    @property
    def face(self) -> str:
        """The card as people read it: 10♥."""
        return RANKS[self.rank].replace("T", "10") + SUIT_SIGNS[self.suit] if self.rank else "??"

    @property
    def is_red(self) -> bool:
        return self.suit >= 2


UNSEEN = Card(0, 0)


def faces(cards: Iterable[Card]) -> str:
    return " ".join(card.face for card in cards)
