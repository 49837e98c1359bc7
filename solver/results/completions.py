"""What the solver says of a board with unseen cards."""

from dataclasses import dataclass

from solver.game.steps import Step
from solver.results.verdict import Verdict


@dataclass(frozen=True)
class Completions:
    """Verdicts on `all` the `ways` that the unseen cards can lie, or else on a random sample of them.

    Each is for a player who knows every card, so one who must guess may win fewer. `low` and `high` bound the share
    that is winnable, with 95% confidence for a sample. `line` is how one of the wins goes, up to its first unseen card.
    """

    winnable: int
    unwinnable: int
    unknown: int
    all: bool
    unseen: int  # cards
    ways: int
    low: float
    high: float
    line: tuple[Step, ...] = ()

    @property
    def tried(self) -> int:
        return self.winnable + self.unwinnable + self.unknown

    @property
    def verdict(self) -> Verdict:
        """Unknown, unless it is proved the same however the cards lie."""
        if self.all and self.winnable == self.tried:
            return Verdict.WINNABLE
        return Verdict.UNWINNABLE if self.all and self.unwinnable == self.tried else Verdict.UNKNOWN
