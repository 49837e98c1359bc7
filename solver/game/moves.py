"""Moves. Columns count from 0 here, and from 1 in everything that people read or type."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Shift:
    """Move the top `count` cards of one column onto another."""

    source: int
    target: int
    count: int

    def __str__(self) -> str:
        return f"{self.source + 1}>{self.target + 1}x{self.count}"


@dataclass(frozen=True, slots=True)
class Deal:
    """Deal a row from the stock."""

    def __str__(self) -> str:
        return "deal"


@dataclass(frozen=True, slots=True)
class Remove:
    """Take the finished run off a column, in a game whose removal is optional."""

    source: int

    def __str__(self) -> str:
        return f"remove {self.source + 1}"


Move = Shift | Deal | Remove
