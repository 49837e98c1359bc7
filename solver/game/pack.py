"""Accounting for the pack: a board holds each card once per copy, less whole finished runs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from solver.game.board import Board
from solver.game.cards import UNSEEN, Card
from solver.game.errors import BadInput
from solver.game.rules import Rules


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
