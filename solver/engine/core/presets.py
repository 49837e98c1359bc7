"""Weights are fitted for the built-in games. Any other game borrows from the one that it is most like."""

from collections.abc import Iterable

from solver.engine.core.packing import count_kinds
from solver.game.rules import PRESETS, Rules


def nearest_preset(rules: Rules, names: Iterable[str]) -> str:
    """The first of the named games that differ least from this one, in what matters most to a player."""

    def traits(game: Rules) -> list[int]:
        kinds = [count_kinds(game, match) for match in (game.group, game.run)]
        return [*kinds, game.columns, max(game.depths) - min(game.depths), int(game.removal is rules.removal)]

    def differences(name: str) -> list[int]:
        return [abs(ours - theirs) for ours, theirs in zip(traits(rules), traits(PRESETS[name]), strict=True)]

    return min(names, key=differences)
