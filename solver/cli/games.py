import click

from solver.cli.options import output_options
from solver.formats.games import format_games
from solver.formats.output import open_output


@click.command()
@output_options()
def games(output: str | None) -> None:
    """List the games and their rules.

    \b
    Example:
      spidersolve games
    """
    with open_output(output) as stream:
        stream.write(format_games())
