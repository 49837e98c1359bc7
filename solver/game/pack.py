"""Accounting for the pack: a board holds each card once per copy, less whole finished runs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from solver.game.board import Board
from solver.game.cards import RANKS, SUIT_SIGNS, SUITS, UNSEEN, Card
from solver.game.errors import BadInput
from solver.game.rules import PRESETS, Rules

NO_SUIT = -1  # of a card that is named by its rank alone


class ImpossibleCard(BadInput):
    """The pack cannot spare a card that was named."""


class Place(NamedTuple):
    """Where a card lies. The stock is the pile after the last column, and its next card has depth 0."""

    pile: int
    depth: int


def surplus(rules: Rules, cards: Iterable[Card]) -> list[Card]:
    """The cards that the pack does not have, or does not have that often."""
    return [card for card in (Counter(cards) - Counter(rules.deck)).elements() if card != UNSEEN]


def absent(rules: Rules, cards: Iterable[Card]) -> list[Card]:
    """The cards of the pack that are not among these."""
    return list((Counter(rules.deck) - Counter(cards)).elements())


def whole_runs(rules: Rules, cards: Iterable[Card]) -> tuple[list[int], list[Card]]:
    """As many finished runs as these cards make, each as a suit, and the cards left over."""
    runs: list[int] = []
    rest = sorted(cards)
    for top in [card for card in rest if card.rank == rules.ranks]:
        run = {card.rank: card for card in rest if rules.run.kinds[card.suit] == rules.run.kinds[top.suit]}
        if len(run) == rules.ranks:
            runs.append(top.suit)
            for card in (run | {top.rank: top}).values():
                rest.remove(card)
    return runs, sorted(rest, key=lambda card: (card.suit, -card.rank))


def removed_runs(rules: Rules, cards: Sequence[Card], claimed: Sequence[int] | None) -> tuple[int, ...]:
    """The suits of the finished runs, given the cards still in play. Only `claimed` can tell where some are unseen."""
    runs, rest = whole_runs(rules, absent(rules, cards))
    kinds = rules.run.kinds
    if UNSEEN not in cards:
        if rest:
            raise BadInput(f"missing {' '.join(map(str, rest))}; only whole finished runs may be left out")
        if claimed is not None and len(claimed) != len(runs):
            raise BadInput(f"'removed:' gives {len(claimed)} runs, but the missing cards make {len(runs)}")
    claimed = (() if UNSEEN in cards else runs) if claimed is None else claimed
    expected = rules.cards - len(claimed) * rules.ranks
    if len(cards) != expected:
        raise BadInput(
            f"the board has {len(cards)} cards, unseen ones included, but with {len(claimed)} finished runs it needs "
            f"{expected}; list finished runs on a 'removed:' line"
        )
    if Counter(kinds[suit] for suit in claimed) - Counter(kinds[suit] for suit in runs):
        raise BadInput("'removed:' gives a run whose cards are still on the board")
    return tuple(claimed)


def stock_sizes(rules: Rules) -> list[int]:
    """How many cards the stock of a dealt game holds with no row left, with one, and so on."""
    return [0, *reversed(range(rules.cards - sum(rules.depths), 0, -rules.columns))]


def undealt(rules: Rules) -> Board:
    """A fresh deal in which no card has been named, not even those that are face up."""
    columns = tuple((UNSEEN,) * depth for depth in rules.depths)
    return Board(rules, columns, tuple(depth - 1 for depth in rules.depths), (UNSEEN,) * stock_sizes(rules)[-1])


def concealed(board: Board) -> Board:
    """The board as a player sees it, with the face-down cards and the stock unseen."""
    columns = tuple(
        (UNSEEN,) * hidden + column[hidden:] for column, hidden in zip(board.columns, board.hidden, strict=True)
    )
    removed = removed_runs(board.rules, board.cards, board.removed or None)
    return replace(board, columns=columns, stock=(UNSEEN,) * len(board.stock), removed=removed)


def completed(board: Board, sample: int) -> Board:
    """The board with the cards that it lacks in its unseen places, in the random order of that number."""
    lacking, kinds = absent(board.rules, board.cards), board.rules.run.kinds
    for suit in removed_runs(board.rules, board.cards, board.removed or None):
        for card in {card.rank: card for card in lacking if kinds[card.suit] == kinds[suit]}.values():
            lacking.remove(card)
    Random(sample).shuffle(lacking)
    *columns, stock = (
        tuple(lacking.pop() if card == UNSEEN else card for card in pile) for pile in (*board.columns, board.stock)
    )
    return replace(board, columns=tuple(columns), stock=stock)


def places(board: Board) -> list[Place]:
    piles = (*board.columns, board.stock)
    return [Place(pile, depth) for pile, cards in enumerate(piles) for depth in range(len(cards))]


def card_at(board: Board, place: Place) -> Card:
    return (*board.columns, board.stock)[place.pile][place.depth]


def is_called(card: Card, name: Card, board: Board) -> bool:
    """Whether a player may mean this card of the board by that name."""
    return name.rank == card.rank and (name.suit in (card.suit, NO_SUIT) or board.suitless)


def put(board: Board, place: Place, card: Card) -> Board:
    """The board with another card in that place. Nothing is checked."""
    piles = [list(pile) for pile in (*board.columns, board.stock)]
    piles[place.pile][place.depth] = card
    *columns, stock = map(tuple, piles)
    return replace(board, columns=tuple(columns), stock=stock, seed=None)


def with_card(board: Board, place: Place, name: Card) -> Board:
    """The board with the card of that name in an unseen place, if the pack can spare it."""
    if name.suit == NO_SUIT and board.rules.suits_matter:
        raise BadInput(f"{RANKS[name.rank]} needs a suit, because suits matter in {board.rules.name}")
    board = replace(board, suitless=board.suitless or name.suit == NO_SUIT)
    if board.suitless:
        candidates = [card for card in absent(board.rules, board.cards) if card.rank == name.rank]
    else:
        board, candidates = _in_suit(board, name.suit), [name]
    for card in candidates:
        if not surplus(board.rules, cards := (named := put(board, place, card)).cards):
            with suppress(BadInput):
                removed_runs(board.rules, cards, board.removed)
                return named
    raise ImpossibleCard(_why_not(board, name))


def _in_suit(board: Board, suit: int) -> Board:
    """Spider with one suit or two takes the first suits that turn up."""
    rules = board.rules
    usual = PRESETS.get(rules.name, rules).suits
    if SUITS[suit] in rules.suits or len(set(usual)) != len(set(rules.suits)):
        return board
    suits = list(dict.fromkeys([*(card.suit for card in board.cards if card != UNSEEN), *board.removed, suit]))
    other = replace(rules, suits=usual).in_suits(suits)
    return replace(board, rules=other) if all(SUITS[suit] in other.suits for suit in suits) else board


def _why_not(board: Board, name: Card) -> str:
    face = Card(name.rank, 0).face[:-1] + ("" if board.suitless else SUIT_SIGNS[name.suit])
    if not (copies := sum(is_called(card, name, board) for card in board.rules.deck)):
        suits = " ".join(SUIT_SIGNS[SUITS.index(letter)] for letter in dict.fromkeys(board.rules.suits))
        return f"{face} cannot be there: the pack has A to {RANKS[board.rules.ranks]} in {suits}"
    return f"{face} cannot be there: " + ("it has been seen already" if copies == 1 else f"all {copies} have been seen")
