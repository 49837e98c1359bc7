"""The best players are too slow to count a chance by. A quicker one stands in, and its count is adjusted."""

from dataclasses import replace

from solver.engine.blind.strengths import Strength
from solver.results.hint import Chance

STAND_IN = Strength(1000)
# What a strength adds to the stand-in's odds for each card still to be seen, judging by their rates in fresh deals.
LEADS = {"normal": 0.003, "strong": 0.007}
_TRUST = 30  # games that the network's own chance counts for


def adjusted(count: Chance, expected: float, strength: str, unseen: int) -> Chance:
    """Draw a count towards what the network `expected`, since few games give too extreme a share, and add the lead."""
    gain = 1 + LEADS[strength] * unseen

    def with_lead(chance: float) -> float:
        return gain * chance / (gain * chance + 1 - chance)

    # The network may know little of a game with house rules, so the count's interval has the last word.
    blend = min(max((count.wins + _TRUST * expected) / (count.games + _TRUST), count.low), count.high)
    return replace(count, win_chance=with_lead(blend), low=with_lead(count.low), high=with_lead(count.high))
