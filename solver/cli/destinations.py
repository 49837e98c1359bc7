"""The files that a study writes, which may stand for hours of work."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from typing import TextIO

from solver.formats.output import open_output
from solver.game.errors import BadInput
from solver.study.win_rate import Interrupted


def check_distinct(paths: dict[str, str | Path | None]) -> None:
    """Refuse two options that name one file, because one would overwrite the other."""
    given = {option: os.path.realpath(path) for option, path in paths.items() if path is not None}
    for one, other in combinations(given, 2):
        if given[one] == given[other]:
            place = "standard output" if paths[one] == "-" else paths[one]
            raise BadInput(f"{one} and {other} both use {place}; give each a file of its own")


@contextmanager
def open_study_output(path: str | None) -> Iterator[TextIO]:
    """Like open_output, but what an interrupted study wrote is kept: in NAME.partial, if a file NAME is in the way."""
    with open_output(path) as stream:
        try:
            yield stream
        except Interrupted:
            if path is not None and stream is not sys.stdout and Path(stream.name).is_file():
                stream.flush()
                kept = shutil.copyfile(stream.name, f"{path}.partial" if Path(path).exists() else path)
                print(f"The results so far are in {kept}", file=sys.stderr)
            raise
