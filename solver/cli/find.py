import click

from solver.api import find as api
from solver.api.export import Format, export
from solver.cli.options import AMOUNT, COUNT, Selection, deal_options, limit_options, output_options, strength_option
from solver.cli.progress import progress_bar, streams_to_screen
from solver.cli.status import Status
from solver.engine.settings import Settings
from solver.formats.numbers import format_seed
from solver.formats.words import plural
from solver.results.solution import Grade


@click.command()
@deal_options(count_help="How many deals to find, of each --difficulty. [default: 1]", count_boards=True)
@click.option(
    "--difficulty",
    type=click.Choice([grade.value for grade in Grade], case_sensitive=False),
    multiple=True,
    help="Find deals of this grade. May be repeated.",
)
@click.option("--fair", is_flag=True, help="Find deals that the blind player wins, each with its game.")
@strength_option
@click.option("--unwinnable", is_flag=True, help="Find deals that are proved lost.")
@click.option("--scan", type=COUNT, help="The most deals to look at. [default: 1e6, or 100 times --count]")
@click.option("--shorten", type=AMOUNT, default=0, help="Positions to spend on shortening each line. [default: 0]")
@click.option("--lines/--no-lines", default=True, help="--no-lines leaves the solutions out of a bundle.")
@output_options("text", "json", "csv", "bundle")
@limit_options
def find(
    selection: Selection,
    difficulty: tuple[str, ...],
    fair: bool,
    strength: str | None,
    unwinnable: bool,
    scan: int | None,
    shorten: int,
    lines: bool,
    form: Format,
    output: str | None,
    settings: Settings,
    jobs: int | None,
) -> None:
    """Make a pack of winnable deals, with boards, grades and lines.

    Deals that stay unknown are skipped. So that few take long, --budget defaults to 200,000 for winnable deals.

    \b
    Examples:
      spidersolve find wisp --count 5 --difficulty easy --format json --output easy.json
      spidersolve find wisp --fair --count 5 --difficulty easy --difficulty hard --format bundle --output pack.json
      spidersolve find wisp --unwinnable
    """
    source = selection.file_boards(allow_mixed=True) if selection.board_file else selection.rules
    count, state = selection.count or 1, api.Scan()
    total = count * max(len(set(difficulty)), 1)
    with progress_bar("deals", total, not streams_to_screen(output)) as advance:

        def watch(latest: api.Scan) -> None:
            nonlocal state
            for grade, fair_deals in latest.too_rare[len(state.too_rare) :]:
                kind = f"fair and {grade}" if grade else "fair"
                click.echo(f"Giving up: only {fair_deals:,} of {latest.scanned:,} deals were {kind}.", err=True)
            state = latest
            advance(state.found, f"{state.scanned} scanned")

        found = api.find(
            source,
            count,
            settings,
            seed=selection.seed or 1,
            difficulty=difficulty,
            unwinnable=unwinnable,
            fair=fair,
            strength=strength,
            scan=scan,
            shorten=shorten,
            jobs=jobs,
            progress=watch,
        )
        export(found, output, form, lines=lines)
    notice = f"Found {state.found:,} of {total:,} in {plural(state.scanned, 'deal')}"
    notice += "." if fair else f", skipping {state.unknown:,} unknown."
    if state.next_seed:
        notice += f" The next seed is {format_seed(state.next_seed)}."
        notice += " --scan looks further." if state.found < total else ""
    click.echo(notice, err=True)
    if state.found < total:
        raise click.exceptions.Exit(Status.UNDECIDED)
