"""Write solutions out."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal, TextIO, get_args

from solver.formats.bundle import write_bundle
from solver.formats.html import write_html
from solver.formats.layouts import LAYOUTS, Layout, Speller
from solver.formats.output import format_named_by, open_output
from solver.formats.records import write_page_record
from solver.formats.spelling import spell_piles
from solver.formats.text import show_solutions
from solver.game.errors import BadInput
from solver.results.solution import Solution
from solver.runtime.startup import interruptibly

Format = Literal["text", "json", "csv", "html", "bundle"]

FEW = 32  # solutions, which Python handles in less time than it takes to load compiled code


def export(
    solutions: Solution | Iterable[Solution],
    path: str | Path | None = None,
    form: Format | None = None,
    steps: bool = False,
    lines: bool = True,
) -> None:
    """Write solutions as they come, to a file or to standard output. `steps` adds the board after each move to text.

    Without `form`, the name's ending chooses it, or else it is JSON. A bundle can go without its `lines`.
    The file is opened before the first solution is asked for, and replaced only after the last is written.
    """
    forms = get_args(Format)
    chosen = form or format_named_by(path, forms) or "json"
    if chosen not in forms:
        raise BadInput(f"unknown format {form!r}; the formats are {', '.join(forms)}")
    if not lines and chosen != "bundle":
        raise BadInput(f"only a bundle can go without its lines, and the format is {chosen}")
    solutions = [solutions] if isinstance(solutions, Solution) else solutions
    with open_output(path) as stream:
        if chosen == "bundle":
            write_bundle(solutions, stream, lines)
        else:
            write(solutions, stream, chosen, steps)


def write(solutions: Iterable[Solution], stream: TextIO, form: str, steps: bool = False) -> None:
    if layout := layout_for(stream, form, steps):
        layout.write(_texts(layout, iter(solutions)), stream)
    elif form == "text":
        show_solutions(solutions, stream, steps)
    else:
        _write_page(solutions, stream)


def layout_for(stream: TextIO, form: str, steps: bool) -> Layout | None:
    """None where boards are drawn: on a page, on a terminal, or after each move."""
    return None if form == "text" and (steps or stream.isatty()) else LAYOUTS.get(form)


@cache
def compiled_speller() -> Speller:
    def load() -> Speller:
        from solver.compiled.spelling import spell_each

        spell_each(spell_piles, [])  # compile
        return spell_each

    return interruptibly(load)


def _texts(layout: Layout, solutions: Iterator[Solution]) -> Iterator[bytes]:
    yield from (layout.text([solution]) for solution in islice(solutions, FEW))
    yield from (layout.text([solution], compiled_speller()) for solution in solutions)


def _write_page(solutions: Iterable[Solution], stream: TextIO) -> None:
    first = list(islice(solutions, 2))  # a second is enough to be refused
    if not first:
        raise BadInput("an HTML page replays one deal, and there is none")
    write_html(first, stream)
    write_page_record(first[0], stream)
