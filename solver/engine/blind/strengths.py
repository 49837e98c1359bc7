"""How hard the blind player thinks. This module loads without numba."""

from typing import NamedTuple

from solver.game.errors import BadInput
from solver.game.rules import Rules


class Strength(NamedTuple):
    budget: int  # positions met in planning the way to an exit; 0 for the greedy baseline
    candidates: int = 1  # exits to look past
    samples: int = 1  # of the cards that each of them may show, in the first round of their race
    reply_budget: int = 100  # for the plan that follows each sample


STRENGTHS = {
    "greedy": Strength(0),
    "quick": Strength(200),
    "normal": Strength(2200, candidates=4, samples=7, reply_budget=50),
    "strong": Strength(30_000, candidates=48, samples=13, reply_budget=300),
}
DEFAULT_STRENGTH = "normal"
# Fewer suits make for fewer hard decisions, so the default affords more for each at the same pace. So does one deck.
_DEFAULT_BY_SUITS = {
    1: Strength(8000, candidates=8, samples=13, reply_budget=150),
    2: Strength(3500, candidates=5, samples=10, reply_budget=60),
}
_DECK = 52


def strength_named(name: str) -> Strength:
    if name not in STRENGTHS:
        raise BadInput(f"unknown strength {name[:40]!r}; the strengths are {', '.join(STRENGTHS)}")
    return STRENGTHS[name]


def strength_in(rules: Rules, name: str) -> Strength:
    usual, suits = strength_named(name), rules.suit_kinds if rules.cards > _DECK else 1
    return _DEFAULT_BY_SUITS.get(suits, usual) if name == DEFAULT_STRENGTH else usual
