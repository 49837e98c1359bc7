"""Line lengths, and the time of whole `solve`, `analyze` and `find` commands: python -m benchmarks.analyzer"""

import json
from statistics import median

import click

from benchmarks.processes import spidersolve

FRESH_SEED = 3_000_000_000  # nothing was tuned on seeds from here on


def each_seed(command: str, deals: int) -> tuple[list[float], list[dict]]:
    spidersolve(*command.split(), "--seed", 1)  # compile
    runs = [spidersolve(*command.split(), "--seed", FRESH_SEED + offset, "--format", "json") for offset in range(deals)]
    return [run.seconds for run in runs], [json.loads(run.output) for run in runs]


def lines(deals: int) -> None:
    for game in ("wisp", "tarantula", "spider-2", "spider"):
        times, records = each_seed(f"solve {game}", deals)
        lengths = [sum(move["type"] != "remove" for move in r["moves"]) for r in records if r["verdict"] == "winnable"]
        print(f"solve {game}: median {median(lengths)} moves over {len(lengths)} wins, median {median(times):.2f} s")


def analyze(deals: int) -> None:
    for game in ("wisp", "tarantula"):
        times, records = each_seed(f"analyze {game}", deals)
        verdicts = [option["verdict"] for record in records for option in record["options"]]
        print(
            f"analyze {game}: median {median(times):.2f} s, longest {max(times):.2f} s, "
            f"{verdicts.count('unknown')} of {len(verdicts)} moves unknown"
        )


def packs(deals: int) -> None:
    spidersolve("find", "wisp")  # compile
    for command, count in (("find wisp", 20 * deals), ("solve tarantula", 200 * deals)):
        for form in ("json", "csv"):
            seconds = spidersolve(*command.split(), "--seed", FRESH_SEED, "--count", count, "--format", form).seconds
            print(f"{command} --count {count} --format {form}: {seconds:.1f} s, {count / seconds:.0f} a second")


PARTS = {part.__name__: part for part in (lines, analyze, packs)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--deals", default=50, help="Seeds for each median. Packs are 20 and 200 times as large.")
def main(parts: tuple[str, ...], deals: int) -> None:
    for name in parts or PARTS:
        PARTS[name](deals)


if __name__ == "__main__":
    main()
