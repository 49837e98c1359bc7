"""The table of built-in games."""

from solver.game.cards import SUIT_SIGNS, SUITS
from solver.game.rules import ALIASES, PRESETS, Rules

_HEADINGS = ("game", "cards", "column depths", "a group shares", "a run shares", "removal", "also accepted")


def _row(rules: Rules) -> tuple[str, ...]:
    signs = "".join(sign for sign, letter in zip(SUIT_SIGNS, SUITS, strict=True) if letter in rules.suits)
    aliases = ", ".join(alias for alias, name in ALIASES.items() if name == rules.name)
    depths = " ".join(map(str, rules.depths))
    return rules.name, f"{rules.cards} {signs}", depths, rules.group, rules.run, rules.removal, aliases


def format_games() -> str:
    rows = [_HEADINGS, *map(_row, PRESETS.values())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)
    return (
        f"{table}\n"
        "The game that PySolFC calls Tarantula is tarantula-colour here.\n"
        "No game deals while a column is empty, and a short last row goes to the leftmost columns.\n"
        "--deal-on-empty and --removal change a game, and --rules FILE defines one.\n"
    )
