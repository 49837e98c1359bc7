"""The order of work on one deal. It depends on the game alone, so a larger budget only carries it further."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from solver.engine.core.intrinsics import LANES
from solver.engine.finder.attempts import Attempts
from solver.engine.finder.evaluation import STYLE
from solver.engine.finder.styles import make_style, weights_for
from solver.game.rules import Rules

OPENING_SIZE = 12_000  # the most positions in one search of the opening
SLICE = 2048  # positions that the prover searches between looks at the clock and at its progress
_GROWTH = 1.7
_LAST_TO_GROW = 30
_FINDER_FADES, _MOST_SHARES = 15, 6
_PLAYOUTS = 8
_LARGEST_WHIM = 101  # about twice the depth of the deepest column, so whims decide where a playout digs


class ProverTurn(NamedTuple):
    positions: int


Turn = Attempts | ProverTurn


def attempt_growth(number: int) -> float:
    return math.prod([_GROWTH] * min(number, _LAST_TO_GROW))  # Unlike a power, this rounds the same on every machine.


class Schedule:
    """An opening of small searches that wins most deals, and then ever larger turns for the prover and the finder."""

    def __init__(self, rules: Rules, pruning: bool) -> None:
        self._rules, self._weights, self._pruning = rules, weights_for(rules, "win"), pruning
        self.attempt = lru_cache(100)(self._attempt)
        whims = np.zeros((0 if rules.suits_matter else _PLAYOUTS, LANES), np.uint8)
        # The first playout has no whims. Any scatter would do for the others, and cubes give one that never changes.
        whims[1:] = np.arange(whims[1:].size).reshape(-1, LANES) ** 3 % _LARGEST_WHIM
        self._first_large = next(number for number in count() if self.attempt(number).size > OPENING_SIZE)
        self.opening = Attempts(np.array([self.attempt(n).styles[0] for n in range(self._first_large)], STYLE), whims)

    def after_opening(self) -> Iterator[Turn]:
        owed = 0
        for number in count(self._first_large):
            step = self.attempt(number)
            # Once attempts have stopped growing, each adds less than the last, while the prover's work accumulates.
            share = self._weights["proving"] * min(max(number - _FINDER_FADES, 1), _MOST_SHARES)
            slices, owed = divmod(owed + round(step.size * share), SLICE)
            if slices:
                yield ProverTurn(slices * SLICE)
            yield step

    def for_endgame(self, positions: int) -> Attempts:
        """A search that spends about that many positions after the last row."""
        steps = map(self.attempt, range(_LAST_TO_GROW))
        return next((step for step in steps if step.styles["quota"][0, 0] >= positions), self.attempt(_LAST_TO_GROW))

    def _attempt(self, number: int) -> Attempts:
        return Attempts(make_style(self._rules, self._weights, number, attempt_growth(number), self._pruning))


schedule_for = lru_cache(16)(Schedule)
