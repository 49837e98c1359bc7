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
    "normal": Strength(2500, candidates=3, samples=8, reply_budget=120),
    "strong": Strength(30_000, candidates=48, samples=13, reply_budget=250),
}
DEFAULT_STRENGTH = "normal"
# A game with one deck, or with no suits, has fewer hard decisions. So it can afford more for each at the same pace.
_IN_LIGHT_GAMES = {"normal": Strength(8000, candidates=8, samples=13, reply_budget=200)}
_DECK = 52


def strength_named(name: str) -> Strength:
    if name not in STRENGTHS:
        raise BadInput(f"unknown strength {name[:40]!r}; the strengths are {', '.join(STRENGTHS)}")
    return STRENGTHS[name]


def strength_in(rules: Rules, name: str) -> Strength:
    usual = strength_named(name)
    return _IN_LIGHT_GAMES.get(name, usual) if rules.cards <= _DECK or not rules.suits_matter else usual
