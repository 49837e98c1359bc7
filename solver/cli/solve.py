from collections.abc import Iterator
from contextlib import closing

import click

from solver.api import solve as api
from solver.api.blind import blind_strength, play_blind
from solver.api.export import Format, export
from solver.cli.options import (
    AMOUNT,
    Selection,
    deal_options,
    limit_options,
    moves_option,
    output_options,
    player_options,
)
from solver.cli.progress import progress_bar, streams_to_screen
from solver.cli.status import Status
from solver.engine.settings import DEFAULT_SHORTEN, Settings
from solver.formats.words import describe_deal, describe_verdict, plural
from solver.game.errors import BadInput
from solver.game.referee import replay
from solver.results.solution import Solution
from solver.results.verdict import Verdict


@click.command()
@deal_options()
@moves_option
@click.option(
    "--shorten",
    type=AMOUNT,
    help=f"Positions to spend on shortening each line. [default: {DEFAULT_SHORTEN:,} for one deal, 0 for more]",
)
@click.option("--steps", is_flag=True, help="Show the board after each move.")
@output_options("text", "json", "csv", "html")
@player_options
@limit_options
def solve(
    selection: Selection,
    moves: str | None,
    shorten: int | None,
    steps: bool,
    form: Format,
    output: str | None,
    player: str | None,
    strength: str | None,
    settings: Settings,
    jobs: int | None,
) -> None:
    """Find a winning line, or prove that there is none.

    \b
    Examples:
      spidersolve solve wisp --seed 1
      spidersolve solve tarantula --seed 7 --format html --output 7.html
      spidersolve solve tarantula --count 100 --format csv --output lines.csv
      spidersolve solve wisp --count 100 --player blind --format json --output games.json
    """
    if steps and form != "text":
        raise BadInput(f"--steps goes with text, not with --format {form}")
    blind = blind_strength(player, strength, settings)
    if blind and shorten:
        raise BadInput("a blind game is shown as it was played, so leave out --shorten")
    if moves:
        boards, count = iter([replay(*selection.game(moves)).end]), 1
    else:
        boards, count = selection.boards()
    if count > 1 and form == "html":
        raise BadInput(f"an HTML page replays one deal, and there are {count}")

    def one() -> Iterator[Solution]:
        effort = DEFAULT_SHORTEN if shorten is None else shorten
        with progress_bar("positions") as advance:
            solution = api.solve(next(boards), settings, jobs=jobs, shorten=effort, progress=advance)
        yield solution

    done, unknown, example = 0, 0, ""

    def watch(solution: Solution) -> Solution:
        nonlocal done, unknown, example
        advance(done := done + 1)
        if solution.verdict is Verdict.UNKNOWN:
            unknown += 1
            example = example or f"{describe_deal(solution.board)} is {describe_verdict(solution)}"
        return solution

    with progress_bar("deals", count, (count > 1 or bool(blind)) and not streams_to_screen(output)) as advance:
        if blind:
            with closing(play_blind(boards, blind, jobs=jobs)) as games:
                export(map(watch, games), output, form, steps)
        elif count == 1:
            export(map(watch, one()), output, form, steps)
        else:
            api.export_many(boards, settings, output, form, steps, jobs=jobs, shorten=shorten or 0, watch=watch)
    if unknown:
        if count > 1 or form != "text" or output:
            click.echo(f"{plural(unknown, 'deal')} left unknown. {example}", err=True)
        raise click.exceptions.Exit(Status.UNDECIDED)
