import click

from solver.api import report as api
from solver.cli.options import FILE, output_options
from solver.cli.study_options import confidence_option
from solver.formats.output import open_output
from solver.study.exports import report_json
from solver.study.summary import report_text

FORMATS = {"text": report_text, "json": report_json}


@click.command()
@click.argument("store", type=FILE)
@confidence_option
@click.option("--plot", type=FILE, metavar="FILE", help="Also draw the interval and the effort, as PNG, SVG or PDF.")
@output_options(*FORMATS, "csv")
def report(store: str, confidence: float, plot: str | None, form: str, output: str | None) -> None:
    """Report on a study kept by estimate --store.

    Gives the win rate, the unwinnable and unknown seeds, and the spread of effort. CSV has a row for each deal.

    \b
    Example:
      spidersolve report wisp.db --plot wisp.png
    """
    with open_output(output) as stream:
        found = api.report(store, confidence=confidence, csv=stream if form == "csv" else None, plot=plot)
        if form in FORMATS:
            stream.write(FORMATS[form](found))
