import click

from solver.api import compare as api
from solver.cli.options import FILE, output_options
from solver.cli.study_options import confidence_option
from solver.formats.output import open_output
from solver.study.paired.exports import comparison_json
from solver.study.paired.summary import comparison_text

FORMATS = {"text": comparison_text, "json": comparison_json}


@click.command()
@click.argument("first", type=FILE)
@click.argument("second", type=FILE)
@confidence_option
@click.option("--plot", type=FILE, metavar="FILE", help="Also draw the difference, as PNG, SVG or PDF.")
@output_options(*FORMATS)
def compare(first: str, second: str, confidence: float, plot: str | None, form: str, output: str | None) -> None:
    """Compare two studies deal by deal.

    FIRST and SECOND are files kept by estimate --store. On the seeds that both hold, it gives the second's win rate
    less the first's with an interval, an exact test, and the seeds that differ.

    \b
    Example:
      spidersolve compare wisp.db house.db --plot house.png
    """
    with open_output(output) as stream:
        stream.writelines(FORMATS[form](api.compare(first, second, confidence=confidence, plot=plot)))
