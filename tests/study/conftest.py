"""What the tests of studies share."""

import json
import shlex
import subprocess
from contextlib import suppress

import pytest

import solver
from solver.engine.player import Player
from tests.support.known import ROOT

# Left to itself, Dask listens on every interface.
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture(scope="session")
def tiny():
    """A game with about as many lost deals as won ones."""
    return solver.Rules("tiny", (3, 2, 2), suits="CH", ranks=5)


@pytest.fixture(scope="session")
def budget_for(tiny):
    """Gives settings that decide about that share of the tiny game's deals, however the engine counts positions."""
    efforts = sorted(solution.positions for solution in solver.solve_many(solver.deals(tiny, 1, 200)))
    return lambda share: solver.Settings(budget=efforts[int(share * len(efforts))])


@pytest.fixture(scope="session")
def tight(budget_for):
    """Leaves some won and some lost deals of the tiny game unknown."""
    return budget_for(0.5)


@pytest.fixture(scope="session")
def roomier(budget_for):
    """Leaves fewer unknown than `tight`, but still some."""
    return budget_for(0.75)


@pytest.fixture(scope="session")
def brisk():
    """Lets no hard deal of a real game hold a test up."""
    return solver.Settings(budget=2000)


@pytest.fixture(scope="session")
def long_study(brisk):
    """The arguments of a study that outlasts any test."""
    return "tarantula", "--count", "1e8", "--budget", brisk.budget


@pytest.fixture
def store(tmp_path):
    return tmp_path / "study.db"


@pytest.fixture
def watch(monkeypatch):
    """Shows all that the engine finds from now on to `watcher(seeds, outcomes)`, which may falsify it."""
    start, watchers = Player.start, [lambda seeds, outcomes: None]

    class Watched:
        def __init__(self, player):
            self.engine = start(player)
            self.max_jobs, self.stop, self.solve = self.engine.max_jobs, self.engine.stop, self.engine.solve

        def solve_seeds(self, first, count, lines_for=()):
            outcomes = self.engine.solve_seeds(first, count, lines_for)
            watchers[-1](range(first, first + count), outcomes)
            return outcomes

    monkeypatch.setattr(Player, "start", lambda player: Watched(player))
    return watchers.append


@pytest.fixture
def played(watch):
    """The seeds that have been played."""
    seeds = []
    watch(lambda some, outcomes: seeds.extend(some))
    return seeds


@pytest.fixture
def estimating(start):
    return lambda *arguments, **options: start(f"estimate --format=json {shlex.join(map(str, arguments))}", **options)


@pytest.fixture
def stored(store):
    """Gives how many deals the store holds, even while it is being made."""

    def deals():
        with suppress(solver.BadInput):
            return solver.report(store).deals
        return 0

    return deals


@pytest.fixture
def dask(launch, wait_until, tmp_path_factory):
    """A real scheduler on loopback, to which a test adds workers of one thread each."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    details = folder / "scheduler.json"

    def start(*arguments, **options):
        return launch("dask", *arguments, *LOOPBACK, stderr=subprocess.DEVNULL, **options)

    class Cluster:
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", details)
        wait_until(lambda: details.exists() and details.read_text().rstrip().endswith("}"))
        address = json.loads(details.read_text())["address"]

        def add_workers(self, count, source=ROOT):
            options = self.address, "--nthreads", 1, "--no-nanny", "--local-directory", folder
            with Client(self.address, set_as_default=False) as client:
                before = set(client.nthreads())
                workers = [start("worker", *options, source=source) for _ in range(count)]
                wait_until(lambda: len(set(client.nthreads()) - before) == count)
            return workers

    return Cluster()
