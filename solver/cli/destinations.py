"""The files that a command writes. They must not be the ones that it reads, and may stand for hours of work."""

import os
import stat
import sys
from collections.abc import Hashable, Mapping
from contextlib import AbstractContextManager
from itertools import combinations, product
from pathlib import Path
from typing import TextIO

import click

from solver.cli.messages import flag
from solver.formats.output import STANDARD_OUTPUT, open_output
from solver.game.errors import BadInput

Paths = Mapping[str, str | Path | None]  # by the option that gives each

_WRITTEN = ("output", "csv", "plot")  # every other file that a command names is read


def check_files(ctx: click.Context) -> None:
    """Refuse a command whose output would replace one of its other files, under whatever name."""
    values = ctx.params | {"output": ctx.params["output"] or "-"}
    files = [param for param in ctx.command.params if isinstance(param.type, click.Path)]
    check_distinct(
        {flag(param): values[param.name] for param in files if param.name in _WRITTEN},
        {flag(param): values[param.name] for param in files if param.name not in _WRITTEN},
    )


def check_distinct(written: Paths, read: Paths | None = None) -> None:
    outputs = [(option, path, _identity(path, sys.stdout)) for option, path in written.items() if path is not None]
    inputs = [(option, path, _identity(path, sys.stdin)) for option, path in (read or {}).items() if path is not None]
    if len(piped := [option for option, path, _ in inputs if path == "-"]) > 1:
        raise BadInput(f"{piped[0]} and {piped[1]} cannot both be standard input")
    if len(shown := [option for option, path, _ in outputs if path in STANDARD_OUTPUT]) > 1:
        raise BadInput(f"{shown[0]} and {shown[1]} both use standard output; give each a file of its own")
    for (one, path, file), (other, other_path, other_file) in (*product(inputs, outputs), *combinations(outputs, 2)):
        if file is not None and file == other_file:
            name = next((name for name in (path, other_path) if name != "-"), "one file")
            raise BadInput(f"{one} and {other} both use {name}; give each a file of its own")


def _identity(path: str | Path, dash: TextIO | None) -> Hashable:
    """What all the names of one file share. None for a pipe or a device, which has nothing to lose."""
    try:
        status = os.fstat(dash.fileno()) if path == "-" and dash else Path(path).stat()
    except (OSError, ValueError):
        return None if path == "-" else os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def open_study_output(path: str | None) -> AbstractContextManager[TextIO]:
    """Like open_output, but what an interrupted study wrote is kept: in NAME.partial, if a file NAME is in the way."""
    from solver.study.win_rate import Interrupted

    return open_output(path, (Interrupted,), lambda kept: click.echo(f"The results so far are in {kept}", err=True))
