import click

from solver.api import hint as api
from solver.cli.options import Selection, deal_options, jobs_option, moves_option, output_options, strength_option
from solver.engine.blind.strengths import DEFAULT_STRENGTH
from solver.formats.hint import write_hint_json, write_hint_text
from solver.formats.output import open_output
from solver.game.referee import replay


@click.command()
@deal_options(count_help=None)
@moves_option
@strength_option
@click.option("--chance/--no-chance", default=True, help="--no-chance gives the moves alone, which is far quicker.")
@click.option("--consider", multiple=True, metavar="MOVE", help="Weigh this move too, such as '3>7'. May be repeated.")
@click.option("--use-known", is_flag=True, help="Use the hidden cards that the board names: you saw them, and undid.")
@output_options("text", "json")
@jobs_option
def hint(
    selection: Selection,
    moves: str | None,
    strength: str | None,
    chance: bool,
    consider: tuple[str, ...],
    use_known: bool,
    form: str,
    output: str | None,
    jobs: int | None,
) -> None:
    """Tell the next move without looking at hidden cards.

    Write ?? for each card that you have not seen. The answer has the moves up to the next new card, and the chance of
    winning by following the hints, beside that of the main alternatives.

    \b
    Examples:
      spidersolve hint --board data/wisp-unseen.txt
      spidersolve hint wisp --seed 1 --consider '6>4' --consider deal
      spidersolve hint tarantula --seed 7 --format json
    """
    board = replay(*selection.game(moves, allow_unseen=True)).end
    strength = strength or DEFAULT_STRENGTH
    with open_output(output) as stream:
        advice = api.hint(board, strength=strength, chance=chance, consider=consider, use_known=use_known, jobs=jobs)
        (write_hint_json if form == "json" else write_hint_text)(advice, stream)
