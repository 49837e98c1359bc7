"""What a run is asked to do."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from solver.engine.settings import DEFAULTS, Settings
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.rules import check_seeds
from solver.study.statistics import CONFIDENCE, check_confidence


@dataclass(frozen=True)
class Plan:
    """How far a stored study is to go, and with which limits. Format 1 kept neither a count nor a precision."""

    count: int | None = None
    precision: float | None = None
    confidence: float = CONFIDENCE
    settings: Settings = DEFAULTS


@dataclass(frozen=True)
class Request:
    """Which deals to count, and when to stop. `boards` take the place of seeds, and are numbered from `first`.

    With boards, `count` is how many there are, if that is known.
    """

    first: int = 1
    count: int | None = None
    precision: float | None = None
    confidence: float = CONFIDENCE
    boards: Iterable[Board] | None = None
    store: Path | None = None
    recheck: bool = False
    sample: int | None = None  # of the losses to recheck

    def __post_init__(self) -> None:
        check_seeds(self.first, 1 if self.count is None else self.count)
        check_confidence(self.confidence)
        if self.precision is not None and not 1e-9 <= self.precision <= 0.25:
            raise BadInput(f"`precision` must be from 0.0000001% to 25%, not {100 * self.precision:g}%")
        if self.sample is not None and not (self.recheck and self.sample > 0):
            raise BadInput("`sample` is the number of losses to recheck, at least 1, and goes with `recheck`")
        if self.recheck and not self.store:
            raise BadInput("`recheck` needs the `store` whose losses it is to prove again")
        if self.recheck and self.precision is not None:
            raise BadInput("`recheck` plays no new deals, so leave out `precision`")
        if self.boards is not None and self.store:
            raise BadInput("`store` keeps a range of seeds, so it cannot go with boards")
        if not self.adds_deals and not self.store:
            raise BadInput("say how many deals to play with `count`, or how exact the rate must be with `precision`")

    @property
    def adds_deals(self) -> bool:
        """Whether to go beyond the seeds that are stored."""
        return not self.recheck and (self.count, self.precision, self.boards) != (None, None, None)
