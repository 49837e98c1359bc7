"""What the tests of studies share."""

import csv
import io

import solver
from solver.engine.player import Player

# About as many of its deals are lost as won, and a budget of TIGHT leaves some of each unknown.
TINY = solver.Rules("tiny", (3, 2, 2), suits="CH", ranks=5)
TIGHT = solver.Settings(budget=20)

# A study that runs until it is stopped. Its budget is small, so that no hard deal holds a test up.
BRISK = solver.Settings(budget=2000)
ENDLESS = "tarantula", "--count", "1e12", "--budget", BRISK.budget


def rows_of(function, *arguments, **options):
    """What `estimate` or `report` returns, and the CSV rows that it writes."""
    stream = io.StringIO()
    found = function(*arguments, csv=stream, **options)
    return found, list(csv.DictReader(io.StringIO(stream.getvalue())))


def watch_sweeps(monkeypatch, watcher):
    """Show every sweep to `watcher(seeds, sweep)`, which may falsify it."""
    start = Player.start

    class Watched:
        def __init__(self, player):
            self.engine = start(player)
            self.max_jobs, self.stop = self.engine.max_jobs, self.engine.stop

        def solve_seeds(self, first, count, lines_for=()):
            sweep = self.engine.solve_seeds(first, count, lines_for)
            watcher(range(first, first + count), sweep)
            return sweep

    monkeypatch.setattr(Player, "start", lambda player: Watched(player))


def played_seeds(monkeypatch):
    """A list that gathers the seeds played from now on."""
    played = []
    watch_sweeps(monkeypatch, lambda seeds, sweep: played.extend(seeds))
    return played
