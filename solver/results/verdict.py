"""What is known about a deal."""

from enum import StrEnum
from typing import Literal

Limit = Literal["budget", "time-limit", "memory"]  # what can run out before a search has a verdict


class Verdict(StrEnum):
    WINNABLE = "winnable"  # a player who knows every card can win, and the line is attached
    UNWINNABLE = "unwinnable"  # a complete search found no win
    UNKNOWN = "unknown"  # a limit ran out first
    WON = "won"  # by a blind player
    RESIGNED = "resigned"  # by a blind player


# How a deal ended, as arrays and stores hold it. Each number indexes both of these tuples, and a Tally.
UNKNOWN, WON, LOST = range(3)
SEARCH_VERDICTS = (Verdict.UNKNOWN, Verdict.WINNABLE, Verdict.UNWINNABLE)
BLIND_VERDICTS = (Verdict.UNKNOWN, Verdict.WON, Verdict.RESIGNED)
LIMITS: tuple[Limit | None, ...] = (None, "budget", "time-limit", "memory")  # by the number that arrays hold
