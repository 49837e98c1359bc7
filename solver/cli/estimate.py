from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from typing import Any

import click
from click.core import ParameterSource

from solver.api import estimate as api
from solver.cli.destinations import open_study_output
from solver.cli.options import COUNT, FILE, Selection, deal_options, limit_options, output_options, player_options
from solver.cli.progress import progress_bar
from solver.cli.study_options import SHARE, confidence_option
from solver.study.exports import estimate_json
from solver.study.summary import describe_interval, estimate_text
from solver.study.win_rate import Interrupted, Progress, Purpose

FORMATS = {"text": estimate_text, "json": estimate_json}
UNITS = {Purpose.PLAY: "deals", Purpose.RETRY: "retries", Purpose.RECHECK: "rechecks"}


@click.command()
@deal_options("How many seeds to play, from --seed (default 1) on.")
@click.option("--precision", type=SHARE, help="Stop once the interval's half-width is this small, such as 0.1%.")
@confidence_option
@player_options
@limit_options
@click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster, such as tcp://127.0.0.1:8786.")
@click.option("--store", type=FILE, metavar="FILE", help="Keep results here. By itself, it resumes that study.")
@click.option("--recheck", is_flag=True, help="Prove the stored losses again, and correct any that fail.")
@click.option("--sample", type=COUNT, help="With --recheck: only this many losses, picked at random.")
@click.option("--csv", type=FILE, metavar="FILE", help="Also write a row for each deal here.")
@output_options(*FORMATS)
def estimate(selection: Selection, csv: str | None, form: str, output: str | None, **options: Any) -> None:
    """Estimate how many deals can be won, knowing every card or blind.

    \b
    Examples:
      spidersolve estimate wisp --count 2000
      spidersolve estimate wisp --precision 0.1% --store wisp.db
      spidersolve estimate --store wisp.db
      spidersolve estimate wisp --count 2000 --player blind
    """
    game = selection.file_boards() if selection.board_file is not None else selection.rules if selection.terms else None
    options = _typed(options) | {"settings": _typed(asdict(options["settings"]))}
    with open_study_output(output) as stream, nullcontext() if csv is None else open_study_output(csv) as rows:
        try:
            with _show_progress() as progress:
                found = api.estimate(game, selection.count, selection.seed, csv=rows, progress=progress, **options)
        except Interrupted as stop:
            stream.write(FORMATS[form](stop.estimate))
            raise
        stream.write(FORMATS[form](found))


def _typed(options: dict[str, Any]) -> dict[str, Any]:
    """Without the defaults, since a store may know better."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in options.items() if source(name) is not ParameterSource.DEFAULT}


@contextmanager
def _show_progress() -> Iterator[Callable[[Progress], None]]:
    """A function that shows each stage of a study on a bar of its own."""
    stage: tuple[Purpose, int | None] | None = None
    advance: Callable[..., None]

    def show(progress: Progress) -> None:
        nonlocal stage, advance
        purpose, done, total, interval = progress
        if stage != (purpose, total):
            stage = purpose, total
            bar.close()
            advance = bar.enter_context(progress_bar(UNITS[purpose], total, start=done))
        advance(done, describe_interval(interval) if interval else "")

    with ExitStack() as bar:
        yield show
