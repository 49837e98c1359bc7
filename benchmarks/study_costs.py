"""What a large study costs: memory as it grows, a store, a cluster and a comparison. Times are those of whole commands.

python -m benchmarks.study_costs memory store cluster compare
"""

import statistics
import tempfile
from pathlib import Path

import click
import numpy as np

from benchmarks.processes import LoopbackCluster, spidersolve
from solver import Player, Purpose, rules
from solver.results.verdict import LOST, WON
from solver.study.chunks import DEAL, Played
from solver.study.request import Plan
from solver.study.store.files import open_writer


def estimate(*arguments):
    return spidersolve("estimate", *arguments)


@click.group(help=__doc__, chain=True)
@click.option("--seed", default=10**9, show_default=True)
@click.option("--budget", help="Positions for each deal, in place of the solver's default.")
@click.pass_context
def main(context, seed, budget):
    context.obj = "--seed", seed, *(["--budget", budget] if budget else [])
    estimate("tarantula", "--count", 1)  # compiles


@main.command()
@click.option("--count", "counts", multiple=True, default=(100_000, 1_000_000, 10_000_000), show_default=True)
@click.pass_obj
def memory(common, counts):
    """Peak memory for Tarantula, with a store and a CSV file."""
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            files = "--store", Path(folder, "study.db"), "--csv", Path(folder, "deals.csv")
            print(f"{count:>12,} deals: {estimate('tarantula', *common, '--count', count, *files).megabytes:.0f} MB")


@main.command()
@click.option("--count", default=2_000_000, show_default=True)
@click.option("--repeats", default=3, show_default=True)
@click.pass_obj
def store(common, count, repeats):
    """Tarantula with a store against without, in the current folder so that its disk is the one measured."""
    study, plain, stored = ("tarantula", *common, "--count", count), [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory(dir=Path.cwd()) as folder:
            path = Path(folder, "study.db")
            plain.append(estimate(*study).seconds)
            stored.append(estimate(*study, "--store", path).seconds)
            size = path.stat().st_size
    without, kept = (count / statistics.median(times) for times in (plain, stored))
    print(f"{without:,.0f} deals/s without a store, {kept:,.0f} with: it costs {1 - kept / without:.1%}")
    print(f"{size / count:.1f} bytes a deal")


@main.command()
@click.option("--count", default=16_000, show_default=True, help="Enough Wisp deals for about two minutes.")
@click.pass_obj
def cluster(common, count):
    """Wisp on two Dask workers against two threads."""
    study = "wisp", *common, "--count", count
    local = estimate(*study, "--jobs", 2).seconds
    with LoopbackCluster() as dask:
        dask.add_workers(2)
        remote = estimate(*study, "--scheduler", dask.address).seconds
    print(f"two threads {local:.1f} s, two workers {remote:.1f} s: {local / remote:.0%} of the local speed")


def invent_store(path, strength, count, chunk):
    """A blind study whose wins are tosses of a coin, saved `chunk` deals at a time."""
    rng = np.random.default_rng(list(strength.encode()))
    with open_writer(path, Player(rules("wisp"), strength=strength), 1, create=True) as writer:
        writer.begin(Plan(count))
        for first in range(0, count, chunk):
            rows = np.zeros(min(chunk, count - first), DEAL)
            rows["verdict"] = rng.integers(WON, LOST + 1, len(rows))
            writer.add(Purpose.PLAY, Played(1 + first, rows, 0.0))
            writer.write()
    return path


@main.command()
@click.option("--count", "counts", multiple=True, default=(1_000_000, 10_000_000), show_default=True)
@click.option("--chunk", default=100, show_default=True, help="Deals in each save: about half a second of Wisp.")
def compare(counts, chunk):
    """Two invented stores that differ in half their deals."""
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            stores = [invent_store(Path(folder, f"{name}.db"), name, count, chunk) for name in ("quick", "normal")]
            run = spidersolve("compare", *stores, "--output", Path(folder, "comparison.json"))
            print(f"{count:>12,} deals: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
