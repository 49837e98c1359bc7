"""What is known about a deal."""

from enum import StrEnum


class Verdict(StrEnum):
    WINNABLE = "winnable"  # a player who knows every card can win, and the line is attached
    UNWINNABLE = "unwinnable"  # a complete search found no win
    UNKNOWN = "unknown"  # a limit ran out first
    WON = "won"  # by a blind player
    RESIGNED = "resigned"  # by a blind player
