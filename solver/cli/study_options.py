"""The options that `estimate`, `report` and `compare` share."""

import re
from decimal import Decimal

import click

from solver.cli.options import Number
from solver.game.errors import BadInput


def parse_share(text: str) -> float:
    """A percentage such as 0.1%, or a fraction such as 0.001."""
    match = re.fullmatch(r"±?(\d*\.?\d+(?:e-?\d\d?)?) ?(%?)", text.strip().lower(), re.ASCII)
    if not match or (not match[2] and float(match[1]) >= 1):
        raise BadInput(f"{text[:40]!r} is neither a percentage such as 95% nor a fraction such as 0.95")
    return float(Decimal(match[1]) / (100 if match[2] else 1))  # as a float, 99.9 / 100 is not 0.999


SHARE = Number("PERCENT", parse_share)

confidence_option = click.option(
    "--confidence", type=SHARE, default="95%", show_default=True, help="The interval's confidence level."
)
