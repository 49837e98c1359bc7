"""Write solutions out."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, TextIO

from solver.formats.html import write_html
from solver.formats.output import format_named_by, open_output
from solver.formats.records import write_csv, write_json, write_page_record
from solver.formats.text import write_text
from solver.game.errors import BadInput
from solver.results.solution import Solution

Format = Literal["text", "json", "csv", "html"]


def _write_page(solutions: Iterable[Solution], stream: TextIO) -> None:
    first = list(islice(solutions, 2))  # a second is enough to be refused
    if not first:
        raise BadInput("an HTML page replays one deal, and there is none")
    write_html(first, stream)
    write_page_record(first[0], stream)


def export(
    solutions: Solution | Iterable[Solution],
    path: str | Path | None = None,
    form: Format | None = None,
    steps: bool = False,
) -> None:
    """Write solutions as they come, to a file or to standard output. `steps` adds the board after each move to text.

    Without `form`, the name's ending chooses it, or else it is JSON.
    The file is opened before the first solution is asked for, and replaced only after the last is written.
    """
    writers: dict[str, Callable[[Iterable[Solution], TextIO], None]] = {
        "text": partial(write_text, steps=steps),
        "json": write_json,
        "csv": write_csv,
        "html": _write_page,
    }
    chosen = form or format_named_by(path, writers) or "json"
    if chosen not in writers:
        raise BadInput(f"unknown format {form!r}; the formats are {', '.join(writers)}")
    with open_output(path) as stream:
        writers[chosen]([solutions] if isinstance(solutions, Solution) else solutions, stream)
