"""A game in progress, whose cards may become known only as they are turned or dealt."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from solver.game.board import Board
from solver.game.cards import UNSEEN, Card
from solver.game.errors import BadInput, IllegalMove
from solver.game.moves import Deal, Move
from solver.game.pack import Place, card_at, concealed, with_card
from solver.game.referee import Table
from solver.game.steps import Step, Turned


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
        self.hidden = _never_seen(start) if hidden is None else list(hidden)
        self.last_named: Place | None = None
        self._replay(start, moves)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def position(self) -> Board:
        return self._table.board if self.steps else self.start

    @property
    def view(self) -> Board:
        """The position without the cards that were never in sight."""
        board, (*hidden, in_stock) = self.position, self.hidden
        columns = tuple((UNSEEN,) * count + cards[count:] for count, cards in zip(hidden, board.columns, strict=True))
        stock = board.stock[: len(board.stock) - in_stock] + (UNSEEN,) * in_stock
        return replace(board, columns=columns, stock=stock, removed=concealed(board).removed, seed=None)

    @property
    def unnamed(self) -> list[Sighting]:
        """The face-up cards that must be named before play goes on."""
        return [sighting for sighting in self.shown if card_at(self.start, sighting.place) == UNSEEN]

    def has_seen(self, place: Place) -> bool:
        in_stock = place.pile == len(self.start.columns)
        return (len(self.start.stock) - 1 - place.depth if in_stock else place.depth) >= self.hidden[place.pile]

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
        self.last_named = place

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


def _never_seen(board: Board) -> list[int]:
    """All the hidden cards of a full board. Whoever left some unseen has seen those above them, and undone."""
    piles = [*(cards[:hidden] for cards, hidden in zip(board.columns, board.hidden, strict=True)), board.stock[::-1]]
    if not board.unseen:
        return list(map(len, piles))
    return [len(pile) - pile[::-1].index(UNSEEN) if UNSEEN in pile else 0 for pile in piles]
