"""Games too large for the referee to exhaust, but not for the unpruned search."""

from dataclasses import replace
from itertools import pairwise

from solver.game.rules import Match, Removal, Rules
from tests.support.oracle import tiny_board


def small_rules(rng, stock=None):
    """A game of 12 to 28 cards, with every rule option drawn at random."""
    while True:
        decks, ranks = rng.choice([1, 1, 1, 2]), rng.randint(3, 7)
        suits = rng.choice(["CC", "CS", "CH", "CSH", "CCH", "CSHD", "CSHD"])
        columns, cards = rng.randint(3, 5), decks * len(suits) * ranks
        table = cards - (rng.randint(0, 2 * columns) if stock is None else stock)
        if 12 <= cards <= 28 and table >= columns:
            cuts = [0, *sorted(rng.sample(range(1, table), columns - 1)), table]
            depths = tuple(b - a for a, b in pairwise(cuts))
            group, run = (rng.choice([*Match, Match.SUIT]) for _ in range(2))
            return Rules(
                "small", depths, decks, suits, ranks, group, run, rng.choice(list(Removal)), rng.random() < 0.3
            )


def small_board(rng, rules):
    """A fresh deal, or half the time one with every card face up, which brings groups from the start."""
    board = tiny_board(rng, rules)
    if rules.removal is Removal.OPTIONAL and rng.random() < 0.5:
        return replace(board, hidden=(0,) * rules.columns)
    return board
