"""How a page of results is laid out."""

import math
import textwrap
from collections.abc import Collection, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import islice

from solver.formats.numbers import format_seed
from solver.study.statistics import Interval

WIDTH = 100
SEEDS_SHOWN = 100


def page(*paragraphs: str) -> str:
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def prose(*sentences: str) -> str:
    return textwrap.fill(" ".join(filter(None, sentences)), WIDTH, break_on_hyphens=False)


def table(rows: Iterable[Sequence[str]]) -> str:
    """Indented columns: the first aligned left, and the others right."""
    lines = list(rows)
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join("  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines)


def seed_list(title: str, seeds: Collection[int]) -> str:
    return prose(f"{title}: {some_seeds(seeds)}") if seeds else ""


def some_seeds(seeds: Collection[int]) -> str:
    rest = len(seeds) - SEEDS_SHOWN
    shown = " ".join(map(format_seed, islice(seeds, SEEDS_SHOWN)))
    return shown + (f" and {rest:,} more (see --format json)" if rest > 0 else "")


def decimals_for(interval: Interval) -> int:
    """Decimals of a percentage that show two digits of the interval's width."""
    return max(2, 1 - math.floor(math.log10(200 * interval.half_width)))


def rounded_outwards(interval: Interval) -> tuple[Decimal, Decimal]:
    """The ends in percent."""
    step, low, high = Decimal(10) ** -decimals_for(interval), Decimal(interval.low), Decimal(interval.high)
    return (100 * low).quantize(step, ROUND_FLOOR), (100 * high).quantize(step, ROUND_CEILING)
