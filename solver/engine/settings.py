"""The limits and switches of a search. This module loads without numba."""

from dataclasses import dataclass
from typing import Literal

from solver.game.errors import BadInput
from solver.game.numbers import whole_number

DEFAULT_BUDGET = 5_000_000
MAX_BUDGET = 10**15
DEFAULT_MEMORY = 4 << 30
MIN_MEMORY = 512 << 20
DEFAULT_SHORTEN = 1_500_000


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

    @property
    def budget_in_force(self) -> int:
        return self.budget or DEFAULT_BUDGET


DEFAULTS = Settings()
