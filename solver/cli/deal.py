import click

from solver.cli.options import Selection, deal_options, output_options
from solver.formats.output import open_output
from solver.formats.text import Page


@click.command()
@deal_options()
@click.option("--columns/--no-columns", default=None, help="Stand the cards in columns. [default: on a terminal]")
@output_options()
def deal(selection: Selection, columns: bool | None, output: str | None) -> None:
    """Print deals as board text.

    \b
    Example:
      spidersolve deal wisp --seed 1 --count 3
    """
    with open_output(output) as stream:
        page = Page(stream, columns)
        for board in selection.boards(allow_unseen=True)[0]:
            page.board(board, titled=False)
