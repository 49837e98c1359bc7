import click

from solver.api import verify as api
from solver.cli.options import FILE, output_options
from solver.cli.status import Status
from solver.formats.output import open_output
from solver.formats.words import plural


@click.command()
@click.argument("file", type=FILE)
@output_options()
def verify(file: str, output: str | None) -> None:
    """Replay the solutions in a JSON or CSV export.

    Each board must match its seed, and each line must be legal and end as claimed. FILE may be - for standard input.

    \b
    Example:
      spidersolve solve wisp --count 10 --format json | spidersolve verify -
    """
    with open_output(output) as stream:
        result = api.verify(file)
        if result.fault:
            stream.write(f"rejected: {result.fault}\n")
        else:
            stream.write(
                f"{plural(result.verified, 'solution')} verified; "
                f"not checked: {result.unwinnable:,} unwinnable, {result.unknown:,} unknown\n"
            )
    if result.fault:
        raise click.exceptions.Exit(Status.FAILED)
