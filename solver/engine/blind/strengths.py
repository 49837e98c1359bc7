"""How hard the blind player thinks. This module loads without numba."""

from typing import NamedTuple

from solver.game.errors import BadInput


class Strength(NamedTuple):
    budget: int  # positions met in planning the way to an exit; 0 for the greedy baseline
    candidates: int = 1  # exits to look past
    samples: int = 1  # of the cards that each of them may show, in the first round of their race
    reply_budget: int = 100  # for the plan that follows each sample


STRENGTHS = {
    "greedy": Strength(0),
    "quick": Strength(200),
    "normal": Strength(3000, candidates=3, samples=4, reply_budget=200),
    "strong": Strength(30_000, candidates=10, samples=8, reply_budget=1000),
}
DEFAULT_STRENGTH = "normal"
# Counting a chance takes a hundred games or more, so a quicker player stands in, who may win a few points less.
STAND_INS = STRENGTHS | {"normal": Strength(3000), "strong": STRENGTHS["normal"]}


def strength_named(name: str) -> Strength:
    if name not in STRENGTHS:
        raise BadInput(f"unknown strength {name[:40]!r}; the strengths are {', '.join(STRENGTHS)}")
    return STRENGTHS[name]
