"""Kill a study, or a worker of its cluster, and check that it ends row for row like an undisturbed one.

python -m benchmarks.study_kills
"""

import filecmp
import random
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from benchmarks.processes import LoopbackCluster, estimating, finish, spidersolve, wait_until
from solver import BadInput, report


def stored(store):
    """How many deals a store holds, even while it is being made."""
    with suppress(BadInput):
        return report(store).deals
    return 0


def kill_repeatedly(study, store, kills, longest):
    """Start the study and kill it up to `longest` seconds later, so many times. Returns the deals stored after each."""
    moments, progress = random.Random(0), []
    for _ in range(kills):
        with estimating(*study, "--store", store) as process, suppress(subprocess.TimeoutExpired):
            process.wait(moments.uniform(0, longest))
            raise RuntimeError("the study ended before it was killed; it needs more deals")
        progress.append(stored(store))
    return progress


def kill_a_worker(cluster, victim, study, store, after):
    """Run the study on the cluster, and kill a worker `after` so many deals. Returns the deals stored by then."""
    with estimating(*study, "--store", store, "--scheduler", cluster.address) as process:
        wait_until(lambda: stored(store) > after or process.poll() is not None)
        victim.kill()
        deals = stored(store)
        if deals == finish(process)["deals"]:
            raise RuntimeError("the study ended before the worker was killed; it needs more deals")
    return deals


@click.command(help=__doc__)
@click.option("--game", default="tarantula", show_default=True)
@click.option("--count", default=5_000_000, show_default=True)
@click.option("--budget", default=20_000, show_default=True, help="Small, so that no one deal outlasts a run.")
@click.option("--kills", default=20, show_default=True)
def main(game, count, budget, kills):
    study = game, "--count", count, "--budget", budget
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def compare(store):
            spidersolve("estimate", *study, "--store", store, "--csv", folder / "disturbed.csv")
            if not filecmp.cmp(folder / "undisturbed.csv", folder / "disturbed.csv", shallow=False):
                raise click.ClickException("the rows differ")
            print(f"  all {count:,} rows are equal")

        spidersolve("estimate", game, "--count", 1)  # compiles
        longest = 1 + 1.5 * spidersolve("estimate", *study, "--csv", folder / "undisturbed.csv").seconds / kills

        print(f"{kills} kills left these deals stored:", *kill_repeatedly(study, folder / "killed.db", kills, longest))
        compare(folder / "killed.db")

        with LoopbackCluster() as cluster:
            victim, _ = cluster.add_workers(2)
            deals = kill_a_worker(cluster, victim, study, folder / "cluster.db", after=count // 10)
        print(f"one of two workers was killed after {deals:,} deals")
        compare(folder / "cluster.db")


if __name__ == "__main__":
    main()
