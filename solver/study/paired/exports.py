"""A comparison as JSON."""

import json
from collections.abc import Collection, Iterator
from itertools import islice

from solver.formats.numbers import format_seed
from solver.study.exports import FORMAT, Record, study_record, tally_record
from solver.study.paired.comparison import Comparison, Side

FIGURES = "deals both only_first only_second neither unknown difference low high confidence p_value"
SEED_LISTS = "only_first_seeds", "only_second_seeds", "unknown_seeds"
BATCH = 10_000


def comparison_json(found: Comparison) -> Iterator[str]:
    """One field a line, and in pieces, because the seeds may run into millions."""
    record = {
        "format": FORMAT,
        "first": _side(found.first),
        "second": _side(found.second),
        "first_seed": format_seed(found.seeds[0]),
        "last_seed": format_seed(found.seeds[-1]),
        **{name: getattr(found, name) for name in (*FIGURES.split(), "same_deals", "contradictions")},
    }
    yield "{\n" + ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in record.items())
    for name in SEED_LISTS:
        yield f',\n  "{name}": ['
        yield from _quoted(getattr(found, name))
        yield "]"
    yield "\n}\n"


def _side(side: Side) -> Record:
    study = study_record(side.player, side.fingerprint, side.versions, side.seeds.start, len(side.seeds))
    return {"store": str(side.store), **study, "paired": tally_record(side.player, side.tally)}


def _quoted(seeds: Collection[int]) -> Iterator[str]:
    names = map(format_seed, seeds)
    for start in range(0, len(seeds), BATCH):
        yield (', "' if start else '"') + '", "'.join(islice(names, BATCH)) + '"'
