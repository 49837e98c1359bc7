"""Change what is known of a game: correct a card, wherever it has gone since, or name those still face down."""

from collections.abc import Sequence

from solver.game.cards import UNSEEN, Card
from solver.game.errors import BadInput, IllegalMove
from solver.game.history import History
from solver.game.moves import Deal, Remove, Shift
from solver.game.pack import Place, card_at, is_called, places, put, with_card
from solver.game.steps import Finished


def find_seen(history: History, name: Card, column: int | None = None) -> Place:
    """The one card of that name that the player has seen, or the topmost one in a column."""
    piles = _piles(history)
    found = {
        pile: place
        for pile, cards in enumerate(piles)
        for place in cards
        if history.has_seen(place) and is_called(card_at(history.start, place), name, history.start)
    }
    if column is not None and column not in found:
        raise BadInput(f"no such card has been seen in column {column + 1}")
    if not found:
        raise BadInput("no such card has been seen")
    if column is None and len(found) > 1:
        columns = [str(pile + 1) for pile in found if pile < len(history.start.columns)]
        raise BadInput(f"there are several; add 'in' and the column{'' if not columns else ': '}{' or '.join(columns)}")
    return found.popitem()[1] if column is None else found[column]


def corrected(history: History, place: Place, name: Card) -> History:
    """The game with another card in that place. If the pack has just one and it was seen, the two change places."""
    if history.start.seed:
        raise BadInput("these cards were dealt from a seed, so none was mistyped")
    start, old = put(history.start, place, UNSEEN), card_at(history.start, place)
    try:
        start = with_card(start, place, name)
    except BadInput:
        twins = [other for other in places(start) if is_called(card_at(start, other), name, start)]
        if len(twins) != 1 or not history.has_seen(twins[0]):
            raise
        start = put(put(start, place, card_at(start, twins[0])), twins[0], old)
    fixed = History(start, hidden=history.hidden)
    for played, move in enumerate(history.moves):
        try:
            fixed.play(move)
        except BadInput as error:
            undo = f"undo {len(history.steps) - played}"
            raise IllegalMove(f"{move} could then not have been played ({error}); first type '{undo}'") from None
    return fixed


def peeked(history: History, pile: int, names: Sequence[Card]) -> History:
    """The game with all the unseen cards of a column named, from the bottom up, or those of the stock."""
    start, hidden = history.start, history.hidden.copy()
    unseen = [place for place in places(start) if place.pile == pile and card_at(start, place) == UNSEEN]
    if not unseen or len(names) != len(unseen):
        raise BadInput(f"name all {len(unseen)} of its unseen cards" if unseen else "there is no card to name there")
    for place, name in zip(unseen, names, strict=True):
        start = with_card(start, place, name)
    hidden[pile] = 0
    return History(start, history.moves, hidden)


def _piles(history: History) -> list[list[Place]]:
    """Where the cards of each column first lay, and then those of the stock and of the finished runs."""
    start = history.start
    piles = [[place for place in places(start) if place.pile == pile] for pile in range(len(start.columns) + 2)]
    *columns, stock, finished = piles

    def shift(source: list[Place], target: list[Place], count: int) -> None:
        target += source[-count:]
        del source[-count:]

    for move, cards, effects in history.steps:
        match move:
            case Shift(source, target, count):
                shift(columns[source], columns[target], count)
            case Remove(source):
                shift(columns[source], finished, len(cards))
            case Deal():
                for column in columns[: len(cards)]:
                    column.append(stock.pop(0))
        for effect in effects:
            if isinstance(effect, Finished):
                shift(columns[effect.column], finished, len(effect.cards))
    return piles
