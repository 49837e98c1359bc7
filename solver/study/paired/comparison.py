"""What a comparison found."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from solver.engine.player import Player
from solver.study.paired.statistics import Pairs
from solver.study.statistics import Interval, Tally


@dataclass(frozen=True)
class Side:
    """One of the two studies. `seeds` are all that it holds, and `tally` counts only those that both do."""

    store: Path
    player: Player
    fingerprint: str | None  # of a blind player
    versions: tuple[str, ...]  # of the solver
    seeds: range
    tally: Tally


@dataclass(frozen=True)
class Comparison:
    """Two studies, paired on the `seeds` that both hold."""

    first: Side
    second: Side
    seeds: range
    pairs: Pairs
    confidence: float
    only_first_seeds: Collection[int]
    only_second_seeds: Collection[int]
    unknown_seeds: Collection[int]
    history: list[Pairs]  # as the deals were added

    @property
    def deals(self) -> int:
        return self.pairs.deals

    @property
    def both(self) -> int:
        return self.pairs.won.won

    @property
    def only_first(self) -> int:
        return self.pairs.won.lost

    @property
    def only_second(self) -> int:
        return self.pairs.lost.won

    @property
    def neither(self) -> int:
        return self.pairs.lost.lost

    @property
    def unknown(self) -> int:
        """The deals that are unknown in either study."""
        return self.pairs.undecided

    @property
    def difference(self) -> float:
        return self.pairs.difference

    @cached_property
    def interval(self) -> Interval:
        return self.pairs.interval(self.confidence)

    @property
    def low(self) -> float:
        return self.interval.low

    @property
    def high(self) -> float:
        return self.interval.high

    @property
    def p_value(self) -> float:
        return self.pairs.p_value

    @property
    def same_deals(self) -> bool:
        """Whether a seed lays out the same cards in both games."""
        one, other = self.first.player.rules, self.second.player.rules
        return (one.deck, one.depths) == (other.deck, other.depths)

    @property
    def contradictions(self) -> int:
        """The deals that one study wins and the other proved lost, under the same rules. Any is a bug."""
        first, second = self.first.player, self.second.player
        if first.rules != second.rules:
            return 0
        return (0 if second.blind else self.only_first) + (0 if first.blind else self.only_second)
