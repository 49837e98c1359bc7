"""Write solutions out."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Literal, TextIO

from solver.formats.html import write_html
from solver.formats.output import open_output
from solver.formats.records import write_csv, write_json
from solver.formats.text import write_text
from solver.game.errors import BadInput
from solver.results.solution import Solution

Format = Literal["text", "json", "csv", "html"]


def export(
    solutions: Solution | Iterable[Solution], path: str | Path | None = None, form: Format = "json", steps: bool = False
) -> None:
    """Write solutions as they come, to a file or to standard output. `steps` adds the board after each move to text.

    The file is opened before the first solution is asked for, and replaced only after the last is written.
    """
    writers: dict[str, Callable[[Iterable[Solution], TextIO], None]] = {
        "text": partial(write_text, steps=steps),
        "json": write_json,
        "csv": write_csv,
        "html": write_html,
    }
    if form not in writers:
        raise BadInput(f"unknown format {form!r}; the formats are {', '.join(writers)}")
    with open_output(path) as stream:
        writers[form]([solutions] if isinstance(solutions, Solution) else solutions, stream)
