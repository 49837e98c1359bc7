"""Exporting and verifying lines: beside another installed release, beside `estimate`, and on two cores."""

import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.processes import FRESH_SEED, ROOT, SPIDERSOLVE, timed

EASY_DEALS = 50_000
HARD_DEALS = {"wisp": 5_000, "spider": 1_000}
SOLVE_MANY = """
import sys, solver
print(sum(len(each.moves) for each in solver.solve_many(solver.deals("tarantula", *map(int, sys.argv[1:])), jobs=1)))
"""


def on_cores(jobs, *command, **options):
    """Time a command that can use no more cores than that, even for its writing."""
    if hasattr(os, "sched_setaffinity"):
        options["preexec_fn"] = lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-jobs:])
    return timed(*command, **options)


def mean_length(text_file):
    with text_file.open(encoding="utf-8") as lines:
        lengths = [int(won[1].replace(",", "")) for line in lines if (won := re.match(r"winnable in (\S+)", line))]
    return sum(lengths) / len(lengths)


def export(release, scale, **_):
    if not release:
        raise click.UsageError("the export part needs --release COMMAND")
    theirs, easy = shlex.split(release), max(2, round(scale * EASY_DEALS))
    their_python = Path(theirs[0]).with_name("python")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "export")

        def run(command, job, game, deals, form, jobs=1, cores=None):
            file.unlink(missing_ok=True)
            options = "--seed", FRESH_SEED, "--count", deals, "--jobs", jobs, "--format", form, "--output", file
            return on_cores(cores or jobs, *command, job, game, *options)

        def beside(what, ours, other):
            speed = f"{ours.seconds:.2f} s and {ours.megabytes:.0f} MB, against {other.seconds:.2f} s"
            return f"{what}: {speed}, {other.seconds / ours.seconds:.1f}x"

        for command in (SPIDERSOLVE, theirs):  # compile
            run(command, "solve", "wisp", 40, "json")
            timed(*command, "verify", file)

        for form in ("csv", "text", "json"):
            runs, lengths = [], []
            for command in (theirs, SPIDERSOLVE):
                runs.insert(0, run(command, "solve", "tarantula", easy, form))
                lengths += [f"{mean_length(file):.2f}"] if form == "text" else []
            yield beside(f"{easy:,} tarantula deals as {form}", *runs)
            if lengths:
                yield f"tarantula, mean length: {lengths[1]} against {lengths[0]}"
        verify = (on_cores(1, *command, "verify", file) for command in (SPIDERSOLVE, theirs))
        yield beside("verify of that JSON", *verify)
        pythons = (sys.executable, ROOT), (their_python, folder)
        scripts = (on_cores(1, python, "-c", SOLVE_MANY, FRESH_SEED, easy, cwd=cwd) for python, cwd in pythons)
        yield beside("solve_many, with each solution's moves", *scripts)

        for deals in (easy, 4 * easy):
            # Left to itself, one job has a second thread for its writing.
            shapes = (2, 2), (1, 1), (1, 2)
            rounds = [
                [run(SPIDERSOLVE, "solve", "tarantula", deals, "json", *shape) for shape in shapes] for _ in range(3)
            ]
            two, held, free = (sorted(runs)[1] for runs in zip(*rounds, strict=True))
            yield beside(f"{deals:,} tarantula deals as json, two jobs against one on one core", two, held)
            yield beside(f"{deals:,} tarantula deals as json, two jobs against one on both cores", two, free)

        for game, full_size in HARD_DEALS.items():
            deals = max(2, round(scale * full_size))
            ours, bare = (run(SPIDERSOLVE, job, game, deals, "json") for job in ("solve", "estimate"))
            yield (
                f"{deals:,} {game} deals, solve against estimate: {ours.seconds:.1f} s and {ours.megabytes:.0f} MB, "
                f"{ours.seconds / bare.seconds:.2f}x the time and {ours.megabytes / bare.megabytes:.2f}x the memory"
            )
            lengths = []
            for command in (SPIDERSOLVE, theirs):
                run(command, "solve", game, min(deals, 1_000), "text", jobs=2)
                lengths.append(mean_length(file))
            yield f"{game}, mean length: {lengths[0]:.2f} against {lengths[1]:.2f}"
