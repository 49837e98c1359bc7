"""The order of work on one deal. It depends on the position alone, so a larger budget only carries it further."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from solver.engine.core.intrinsics import LANES
from solver.engine.finder.attempts import Attempts
from solver.engine.finder.evaluation import STYLE
from solver.engine.finder.styles import make_style, sized_style, weights_for
from solver.engine.sets.labels import SLOTS
from solver.game.rules import Rules

OPENING_SIZE = 12_000  # the most positions in one search of the opening
SLICE = 2048  # positions that the prover searches between looks at the clock and at its progress
_GROWTH = 1.7
_LAST_TO_GROW = 30
_PLAYOUTS = 8
_LARGEST_WHIM = 101  # about twice the depth of the deepest column, so whims decide where a playout digs
_SAMPLE_SHAKES, _SAMPLE_SHARE, _SMALLEST_SAMPLE, _LARGEST_SAMPLE = 8, 2, 1024, 32_768


class ProverTurn(NamedTuple):
    positions: int


class SetsTurn(NamedTuple):
    positions: int


Turn = Attempts | ProverTurn | SetsTurn


class Shares(NamedTuple):
    """The complete searches' positions for each of the finder's quota, once its attempts are this large."""

    size: int
    prover: float
    sets: float = 0


_WITH_SETS = (Shares(0, 0.1, 0), Shares(30_000, 0.02, 2), Shares(150_000, 0.02, 3.5), Shares(600_000, 0.02, 6))
_WITHOUT_CUTS = (Shares(0, 0.02, 4.0),)  # The sets do far better than the prover does without its cuts.
# Two decks are hardly ever lost from the start, and seldom proved lost before the last row.
_BY_ROWS_LEFT = ((Shares(0, 0.4),), (Shares(0, 0.05), Shares(300_000, 0.5)), (Shares(0, 0.03),))


def attempt_growth(number: int) -> float:
    return math.prod([_GROWTH] * min(number, _LAST_TO_GROW))  # Unlike a power, this rounds the same on every machine.


class Schedule:
    """An opening of small searches that wins most deals, and then ever larger turns for each search."""

    def __init__(self, rules: Rules, pruning: bool) -> None:
        self._rules, self._weights, self._pruning = rules, weights_for(rules, "win"), pruning
        self.has_sets = rules.runs <= SLOTS
        self.attempt, self._sample = lru_cache(100)(self._attempt), lru_cache(200)(self._sample_attempt)
        whims = np.zeros((0 if rules.suits_matter else _PLAYOUTS, LANES), np.uint8)
        # The first playout has no whims. Any scatter would do for the others, and cubes give one that never changes.
        whims[1:] = np.arange(whims[1:].size).reshape(-1, LANES) ** 3 % _LARGEST_WHIM
        self._first_large = next(number for number in count() if self.attempt(number).size > OPENING_SIZE)
        self.opening = Attempts(np.array([self.attempt(n).styles[0] for n in range(self._first_large)], STYLE), whims)

    def after_opening(self, undealt: int) -> Iterator[Turn]:
        """The turns for a position with that many cards in its stock."""
        phases, owed = self._phases(-(-undealt // self._rules.columns)), 0
        for number in count(self._first_large):
            attempts = self.attempt(number)
            shares = next(shares for shares in reversed(phases) if attempts.size >= shares.size)
            slices, owed = divmod(owed + round(attempts.size * shares.prover), SLICE)
            if slices:
                yield ProverTurn(slices * SLICE)
            if shares.sets:
                yield SetsTurn(round(attempts.size * shares.sets))
            yield attempts

    def for_endgame(self, positions: int) -> Attempts:
        """A search that spends about that many positions after the last row."""
        turns = map(self.attempt, range(_LAST_TO_GROW))
        return next((turn for turn in turns if turn.styles["quota"][0, 0] >= positions), self.attempt(_LAST_TO_GROW))

    def for_samples(self, batch: int, positions: int) -> Attempts:
        """A search from each of a batch of samples that took about that many positions each to reach."""
        size = min(max(_SMALLEST_SAMPLE, _SAMPLE_SHARE * positions), _LARGEST_SAMPLE)
        return self._sample(batch % _SAMPLE_SHAKES, 1 << (size.bit_length() - 1))

    def _phases(self, rows: int) -> tuple[Shares, ...]:
        if self.has_sets:
            return _WITH_SETS if self._pruning else _WITHOUT_CUTS
        return _BY_ROWS_LEFT[min(rows, len(_BY_ROWS_LEFT) - 1)]

    def _attempt(self, number: int) -> Attempts:
        return Attempts(make_style(self._rules, self._weights, number, attempt_growth(number), self._pruning))

    def _sample_attempt(self, shake: int, size: int) -> Attempts:
        return Attempts(sized_style(self._rules, self._weights, shake, size, self._pruning))


schedule_for = lru_cache(16)(Schedule)
