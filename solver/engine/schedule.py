"""The order of work on one deal. It depends on the game alone, so a larger budget only carries it further."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from solver.engine.evaluation import STYLE
from solver.engine.intrinsics import LANES
from solver.engine.jit import Array
from solver.engine.styles import style_for
from solver.game.rules import Rules

OPENING_SIZE = 10_000  # the most positions in one search of the opening
LARGEST_SIZE = 900_000
_PLAYOUTS = 8
_PROVER_SHARE = 0.5


class Find(NamedTuple):
    """A playout for each row of whims, and then a search in each style."""

    whims: Array
    styles: Array

    @property
    def size(self) -> int:
        return int(self.styles["size"].max(initial=0))


class Prove(NamedTuple):
    positions: int


class Schedule:
    """An opening of small searches that wins most deals, and then ever larger turns for the prover and the finder."""

    def __init__(self, rules: Rules, pruning: bool) -> None:
        self._rules, self._pruning = rules, pruning
        self._attempt = lru_cache(100)(self._attempt)
        whims = np.zeros((0 if rules.suits_matter else _PLAYOUTS, LANES), np.uint8)
        whims[1:] = np.arange(whims[1:].size).reshape(-1, LANES) ** 3 % 101
        styles = []
        while (step := self._attempt(len(styles))).size <= OPENING_SIZE:
            styles.append(step.styles[0])
        self.opening = Find(whims, np.array(styles, STYLE))

    def _attempt(self, number: int) -> Find:
        return Find(np.zeros((0, LANES), np.uint8), np.array([style_for(self._rules, number, self._pruning)], STYLE))

    def after_opening(self) -> Iterator[Find | Prove]:
        for number in count(len(self.opening.styles)):
            step = self._attempt(number)
            yield Prove(round(step.size * _PROVER_SHARE))
            yield step
