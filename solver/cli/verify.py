import click

from solver.api import verify as api
from solver.cli.options import FILE, bare_limit_options, output_options
from solver.cli.progress import progress_bar
from solver.cli.status import Status
from solver.engine.settings import Settings
from solver.formats.output import open_output
from solver.formats.words import plural


@click.command()
@click.argument("file", type=FILE)
@output_options()
@bare_limit_options
def verify(file: str, output: str | None, settings: Settings, jobs: int | None) -> None:
    """Check the solutions and losses in an export.

    Each board must match its seed, and each line must be legal and end as claimed. Each loss is proved again
    without cuts, within the limits. FILE may be - for standard input.

    \b
    Example:
      spidersolve solve wisp --count 10 --format json | spidersolve verify -
    """
    with open_output(output) as stream:
        with progress_bar("deals") as advance:
            result = api.verify(file, settings, jobs=jobs, progress=advance)
        if result.fault:
            stream.write(f"rejected: {result.fault}\n")
        else:
            won_again = f"{plural(result.won_again, 'deal')} without a line won again, " if result.won_again else ""
            stream.write(
                f"{plural(result.verified, 'solution')} verified, {won_again}{result.confirmed:,} proved lost again; "
                f"not checked: {result.too_large:,} unwinnable, {result.unknown:,} unknown\n"
            )
            if result.too_large:
                click.echo("Some losses were too large to prove again; raise --budget or --memory.", err=True)
    if result.fault:
        raise click.exceptions.Exit(Status.FAILED)
