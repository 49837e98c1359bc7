"""What an engine hands back."""

from typing import Any, NamedTuple

from solver.game.moves import Move
from solver.results.verdict import Limit, Verdict


class Stopped(Exception):
    """The engine was told to stop."""


class Outcome(NamedTuple):
    """The result for one board. `limit` names what ran out, if the verdict is unknown."""

    verdict: Verdict
    moves: tuple[Move, ...]
    positions: int
    limit: Limit | None


class Outcomes(NamedTuple):
    """The results for a range of seeds, in arrays. Lines are keyed by their place in the range."""

    verdicts: Any  # UNKNOWN, WON or LOST
    positions: Any
    limits: Any  # indexes into LIMITS
    lines: dict[int, tuple[Move, ...]]


class Answer(NamedTuple):
    """The result for one deal of a batch, with its board and its tidied line as a transcript has them."""

    verdict: Verdict
    positions: int
    seconds: float
    limit: Limit | None
    piles: bytes
    moves: bytes
