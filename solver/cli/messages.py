"""The library's errors as the command line shows them."""

import re
from collections.abc import Iterable

import click

from solver.cli import COMMANDS

_QUOTED = r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""  # as repr quotes what a file or a caller gave us


def flag(param: click.Parameter) -> str:
    """What --help calls an option or an argument."""
    return max(param.opts, key=len) if isinstance(param, click.Option) else param.human_readable_name


def with_flags(message: str, command: click.Command | None, arguments: Iterable[str]) -> str:
    """Turn each `parameter` into the command's flag for it, except in users' own text: quotes and arguments."""
    names: dict[str | None, str] = {name: f"'spidersolve {name}'" for name in COMMANDS}
    names |= {param.name: flag(param) for param in (command.params if command else ())}
    typed = [re.escape(re.sub(r"^(?:--[\w-]+=|-o)", "", argument)) for argument in arguments if "`" in argument]
    pattern = "|".join([*typed, _QUOTED, r"`(\w+)`"])
    return re.sub(pattern, lambda match: names.get(match[1], match[0]), message)


def as_text(message: str) -> str:
    """One line that a terminal shows and does not obey, whatever a file or its name held."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in message)
