"""The limits and switches of a search. This module loads without numba."""

from dataclasses import dataclass
from typing import Literal

from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.game.rules import Rules

# For a deal of a batch. Sets settle ever more deals of one deck, and without suits a win comes soon or not at all.
ONE_DECK_BUDGET, TWO_DECK_BUDGET, SUITLESS_BUDGET = 10_000_000, 5_000_000, 3_000_000
SINGLE_BUDGET = 200_000_000  # a minute or two's worth
ONE_DECK_RUNS = 4
MAX_BUDGET = 10**15
DEFAULT_MEMORY = 4 << 30
MIN_MEMORY = 512 << 20
DEFAULT_SHORTEN = 700_000


@dataclass(frozen=True)
class Settings:
    """`budget` is positions per deal, `time_limit` seconds per deal, and `memory` bytes for the whole process."""

    budget: int | None = None
    time_limit: float | None = None
    memory: int = DEFAULT_MEMORY
    engine: Literal["auto", "dfs"] = "auto"
    pruning: bool = True

    def __post_init__(self) -> None:
        # Kernels are compiled for exact types, so 1e6 must not reach them as a float.
        if self.budget is not None:
            object.__setattr__(self, "budget", whole_number(self.budget, "budget"))
        if self.time_limit is not None:
            object.__setattr__(self, "time_limit", float(self.time_limit))
        object.__setattr__(self, "memory", whole_number(self.memory, "memory"))
        object.__setattr__(self, "pruning", bool(self.pruning))
        if self.budget is not None and not 1 <= self.budget <= MAX_BUDGET:
            raise BadInput(f"`budget` must be from 1 to {MAX_BUDGET:.0e} positions, not {self.budget}")
        if self.time_limit is not None and not self.time_limit > 0:
            raise BadInput(f"`time_limit` must be above 0 seconds, not {self.time_limit}")
        if self.memory < MIN_MEMORY:
            raise BadInput(f"`memory` must be at least {MIN_MEMORY >> 20}M")
        if self.engine not in ("auto", "dfs"):
            raise BadInput(f"`engine` must be auto or dfs, not {self.engine!r}")

    def budget_for(self, rules: Rules, alone: bool = False) -> int:
        """The budget that was set, or else the default for a deal of a batch, or for one that is asked for `alone`."""
        if self.budget or alone:
            return self.budget or SINGLE_BUDGET
        if rules.runs <= ONE_DECK_RUNS:
            return ONE_DECK_BUDGET
        return TWO_DECK_BUDGET if rules.suits_matter else SUITLESS_BUDGET


DEFAULTS = Settings()
