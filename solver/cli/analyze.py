import click

from solver.api import analyze as api
from solver.cli.options import Selection, deal_options, limit_options, moves_option, output_options
from solver.cli.progress import progress_bar
from solver.engine.settings import Settings
from solver.formats.analysis import write_analysis_json, write_analysis_text
from solver.formats.output import open_output


@click.command()
@deal_options(count_help=None)
@moves_option
@click.option("--spoilers/--no-spoilers", default=True, help="--no-spoilers shows no card that is still hidden.")
@output_options("text", "json")
@limit_options
def analyze(
    selection: Selection,
    moves: str | None,
    spoilers: bool,
    form: str,
    output: str | None,
    settings: Settings,
    jobs: int | None,
) -> None:
    """Tell which moves keep the win, and which move lost it.

    A winnable position gets a difficulty grade, and a lost one the furthest that play can get. With unseen cards
    (??), it tells in how many of the ways that they can lie the game can be won. The limits apply to each position
    searched.

    \b
    Examples:
      spidersolve analyze wisp --seed 1
      printf '7>6\\ndeal\\n' | spidersolve analyze wisp --seed 1 --moves -
    """
    board, played = selection.game(moves, allow_unseen=True)
    with open_output(output) as stream:
        with progress_bar("positions") as advance:
            analysis = api.analyze(board, played, settings, spoilers=spoilers, jobs=jobs, progress=advance)
        (write_analysis_json if form == "json" else write_analysis_text)(analysis, stream)
