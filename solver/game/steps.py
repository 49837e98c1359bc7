"""Moves as they were played, with what followed from them."""

from typing import NamedTuple

from solver.game.cards import Card
from solver.game.moves import Move


class Turned(NamedTuple):
    """A face-down card was uncovered."""

    column: int
    card: Card


class Finished(NamedTuple):
    """A run left the table by itself."""

    column: int
    cards: tuple[Card, ...]


class Step(NamedTuple):
    """A move, the cards that it shifted, dealt or removed, and what followed from it, in order."""

    move: Move
    cards: tuple[Card, ...]
    effects: tuple[Turned | Finished, ...]
