"""A game in progress, whose cards may become known only as they are turned or dealt."""

from collections.abc import Iterable
from typing import NamedTuple

from solver.game.board import Board
from solver.game.cards import UNSEEN, Card
from solver.game.errors import BadInput, IllegalMove
from solver.game.moves import Deal, Move
from solver.game.pack import Place, card_at, with_card
from solver.game.referee import Step, Table, Turned


class Sighting(NamedTuple):
    """The card from this place of the first board came into sight on top of a column."""

    place: Place
    column: int


class History:
    """A first board and legal moves from it. A card that is named is written into `start`, and so stays known.

    `shown` has what the last move brought into sight: a row from the left, and then any cards turned. `hidden` counts
    the cards that were never in sight, in each column and then in the stock.
    """

    def __init__(self, start: Board, moves: Iterable[Move] = (), hidden: Iterable[int] | None = None) -> None:
        self.hidden = [*start.hidden, len(start.stock)] if hidden is None else list(hidden)
        self._replay(start, moves)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def position(self) -> Board:
        return self._table.board if self.steps else self.start

    @property
    def unnamed(self) -> list[Sighting]:
        """The face-up cards that must be named before play goes on."""
        return [sighting for sighting in self.shown if card_at(self.start, sighting.place) == UNSEEN]

    def play(self, move: Move) -> Step:
        self.require_named()
        step = self._table.play(move)
        self.steps.append(step)
        stock, dealt = len(self.start.columns), len(self.start.stock) - len(self._table.stock)
        row = range(dealt - len(step.cards), dealt) if isinstance(move, Deal) else ()
        self.shown = [Sighting(Place(stock, depth), column) for column, depth in enumerate(row)]
        self.hidden[stock] = min(self.hidden[stock], len(self._table.stock))
        for column in (effect.column for effect in step.effects if isinstance(effect, Turned)):
            depth = self._table.hidden[column]
            self.shown.append(Sighting(Place(column, depth), column))
            self.hidden[column] = min(self.hidden[column], depth)
        return step

    def name(self, place: Place, card: Card) -> None:
        """Say which card lay at a place. It may finish a run, and so show another."""
        self._replay(with_card(self.start, place, card), self.moves)

    def require_named(self) -> None:
        if unnamed := self.unnamed:
            move = self.steps[-1].move if self.steps else None
            example = "deal AS 7H ..." if isinstance(move, Deal) else f"{move or ''} AS".strip()
            raise BadInput(f"name the new card in column {unnamed[0].column + 1} first, as in '{example}'")

    def _replay(self, start: Board, moves: Iterable[Move]) -> None:
        self.start, self.steps, self._table = start, list[Step](), Table(start)
        tops = (Place(column, len(cards) - 1) for column, cards in enumerate(start.columns) if cards)
        self.shown = [Sighting(place, place.pile) for place in tops]
        for move in moves:
            try:
                self.play(move)
            except IllegalMove as error:
                raise IllegalMove(f"move {len(self.steps) + 1} ({move}): {error}") from None
