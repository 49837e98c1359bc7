"""A position."""

from dataclasses import dataclass, field

from solver.game.cards import UNSEEN, Card
from solver.game.rules import Rules


@dataclass(frozen=True, slots=True)
class Board:
    """The cards on the table and in the stock. Building one checks nothing: boards from users are checked when read.

    `columns` list their bottom card first, `hidden` counts each column's face-down cards, and `stock` lists its next
    card first. `removed` has a suit for each finished run, which matters once unseen cards hide what is missing.
    `seed` is set on a fresh deal only. A `suitless` board was typed as ranks alone, so its suits are placeholders.
    `id` is its maker's own name for it, and stays through play.
    """

    rules: Rules
    columns: tuple[tuple[Card, ...], ...]
    hidden: tuple[int, ...]
    stock: tuple[Card, ...]
    removed: tuple[int, ...] = field(default=(), compare=False)
    seed: int | None = field(default=None, compare=False)
    suitless: bool = field(default=False, compare=False)
    id: str | None = field(default=None, compare=False)

    @property
    def cards(self) -> list[Card]:
        """Every card still in play."""
        return [card for pile in (*self.columns, self.stock) for card in pile]

    @property
    def unseen(self) -> int:
        return self.cards.count(UNSEEN)
