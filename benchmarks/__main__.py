"""The speed benchmarks: python -m benchmarks [OPTIONS] [PART ...]

The parts are race, scaling, proof, startup, games, open, coolo, release and export; the default is the first five. Run
them on a quiet machine. Peers are programs that you have built or installed yourself, and a comparison is left out when
its peer is not given.
"""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np

import solver
from benchmarks.export import export
from benchmarks.processes import FRESH_SEED, ROOT, SPIDERSOLVE, spidersolve, timed

TRIVIAL_KERNEL = "import numba\n@numba.njit(cache=True)\ndef kernel(x):\n    return x + 1\nkernel(1)\n"


class Race(NamedTuple):
    game: str
    deals: int
    baseline_deals: int
    matched: bool = False  # whether to race again at the least budget that leaves no more unknowns than the baseline


RACES = (
    Race("wisp", 5_000, 5_000, matched=True),
    Race("tarantula", 1_000_000, 100_000),
    Race("spider", 1_000, 1_000),
    Race("spider-2", 10_000, 10_000),
    Race("spiderette", 1_000, 1_000),
)
RELEASE_DEALS = {"wisp": 20_000, "spiderette": 3_000, "spider": 5_000, "tarantula": 2_000_000}
SAMPLES = {"wisp": 500, "tarantula": 2000, "spiderette": 100, "spider": 200}  # deals for each game; others get 300


def estimate(game, deals, jobs=1, budget=None, command=SPIDERSOLVE):
    limits = ("--jobs", jobs, *(("--budget", budget) if budget else ()))
    result = timed(*command, "estimate", game, "--seed", FRESH_SEED, "--count", deals, *limits, "--format", "json")
    return result, json.loads(result.output)["unknown"]


def least_budget(game, deals, unknown):
    """A larger budget only carries the same searches further, so one run tells what any smaller one would leave."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "deals.csv")
        spidersolve("estimate", game, "--seed", FRESH_SEED, "--count", deals, "--budget", "1e6", "--csv", table)
        return sorted(int(row["positions"]) for row in csv.DictReader(table.read_text().splitlines()))[-unknown - 1]


def race(baseline, only, **_):
    """Deals a second beside the baseline, which reads boards and prints its own search time."""
    for game, deals, baseline_deals, matched in (each for each in RACES if not only or each.game in only):
        theirs, budgets = None, [None]
        if baseline:
            boards = spidersolve("deal", game, "--seed", FRESH_SEED, "--count", baseline_deals).output
            reply = json.loads(subprocess.run(baseline, shell=True, input=boards, text=True, stdout=-1).stdout)
            theirs = baseline_deals / reply["seconds"]
            yield f"{game}, baseline: {theirs:,.1f} deals/s, {reply['unknown']} unknown of {baseline_deals:,}"
            budgets += [least_budget(game, deals, reply["unknown"])] if matched else []
        for budget in budgets:
            result, unknown = estimate(game, deals, budget=budget)
            ours = deals / result.seconds
            speed = f"{ours:,.1f} deals/s, {unknown} unknown of {deals:,}, {result.megabytes:.0f} MB"
            yield f"{game}, budget {budget or 'default'}: {speed}" + (f", {ours / theirs:.1f}x" if theirs else "")


def games(only, **_):
    """Every game on one core: `estimate` through the command line, and one `solve` for each deal through the API."""
    samples = {game: SAMPLES.get(game, 300) for game in only or solver.PRESETS}
    # A child's peak memory starts from its parent's, so the commands run before this process has grown.
    commands = {game: estimate(game, deals) for game, deals in samples.items()}
    for game, deals in samples.items():
        command, unknown = commands[game]
        solutions, seconds = [], []
        for board in [solver.deal(game, 1), *solver.deals(game, FRESH_SEED, deals)]:
            started = time.perf_counter()
            solutions.append(solver.solve(board, shorten=0, jobs=1))
            seconds.append(time.perf_counter() - started)
        del solutions[0], seconds[0]  # That one loaded the kernels.
        percentiles = "/".join(f"{1e3 * time:.1f}" for time in np.percentile(seconds, [50, 90, 99]))
        positions = sum(each.positions for each in solutions) / sum(each.seconds for each in solutions)
        yield (
            f"{game}, {deals} deals, {unknown} unknown: command {deals / command.seconds:,.0f} deals/s, "
            f"{command.megabytes:.0f} MB; API {deals / sum(seconds):,.0f} deals/s, "
            f"{percentiles} ms at 50/90/99%, {positions / 1e6:.1f}M positions/s"
        )


def scaling(only, **_):
    for game, deals in (("wisp", 8_000), ("tarantula", 3_000_000)):
        if only and game not in only:
            continue
        one, two = (estimate(game, deals, jobs)[0].seconds for jobs in (1, 2))
        yield f"{game}, {deals:,} deals: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f}x"


def proof(solvitaire, **_):
    """The unpruned proof of Wisp seed 474, beside Solvitaire's distinct positions a second on its own Wisp."""
    command = (*SPIDERSOLVE, "solve", "wisp", "--seed", 474, "--engine", "dfs", "--no-pruning", "--format", "json")
    records = [json.loads(timed(*command).output) for _ in range(5)]
    ours = median(record["positions"] / record["seconds"] for record in records)
    yield f"seed 474: {records[0]['verdict']}, {records[0]['positions']:,} positions, {ours / 1e6:.2f}M a second"
    if solvitaire:
        options = ("--type", "will-o-the-wisp", "--classify", "--timeout", 2000, "--random")
        rows = [timed(solvitaire, *options, seed).output.split(",") for seed in range(1, 21)]
        theirs = 1e3 * sum(int(row[4]) for row in rows) / sum(int(row[2]) for row in rows)
        yield f"Solvitaire, its seeds 1 to 20: {theirs / 1e6:.2f}M a second, {ours / theirs:.1f}x"


def startup(**_):
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "trivial.py")
        script.write_text(TRIVIAL_KERNEL)
        solve = (*SPIDERSOLVE, "solve", "wisp", "--shorten", 0, "--seed")
        cold = timed(*solve, 1, env=os.environ | {"NUMBA_CACHE_DIR": folder}).seconds
        pairs = [(timed(sys.executable, script), timed(*solve, FRESH_SEED + offset)) for offset in range(11)]
    trivial, ours = (median(each.seconds for each in runs) for runs in zip(*pairs, strict=True))
    memory = median(result.megabytes for _, result in pairs)
    yield f"first run {cold:.1f} s; then {ours:.2f} s and {memory:.0f} MB, {ours / trivial:.2f}x a trivial kernel"


def open_deals(**_):
    """The Wisp deals below 3,000 that earlier programs left open, for up to a minute each on one core."""
    rows = (ROOT / "tests/fixtures/wisp-verdicts.csv").read_text().splitlines()
    for seed in (row.split(",")[0] for row in rows if ",open," in row):
        limits = ("--budget", "1e12", "--time-limit", 60, "--jobs", 1, "--shorten", 0)
        result = spidersolve("solve", "wisp", "--seed", seed, *limits, "--format", "json")
        record = json.loads(result.output)
        yield f"seed {seed}: {record['verdict']}, {record['positions']:,} positions, {result.seconds:.1f} s"


def beside_coolo(coolo, deals=20, **_):
    """Two-suit Spider beside coolo/spider with a beam of 150, one whole command a deal."""
    theirs, ours = [], []
    with tempfile.TemporaryDirectory() as folder:
        for board in solver.deals("spider-2", FRESH_SEED, deals) if coolo else ():
            lines = [
                f"Play{number}: " + " ".join("|" * (row < hidden) + str(card) for row, card in enumerate(column))
                for number, (column, hidden) in enumerate(zip(board.columns, board.hidden, strict=True))
            ]
            lines += [f"Deal{row}: |" + " |".join(map(str, board.stock[10 * row : 10 * row + 10])) for row in range(5)]
            Path(folder, "deal").write_text("\n".join(lines).replace("C", "S") + "\nOff:\n")
            result = timed(coolo, "--cap", 150, Path(folder, "deal"), may_fail=True)  # It crashes on some deals.
            theirs.append((result.seconds, len(re.findall(r"^\d+ (?:Move|Draw)", result.output, re.MULTILINE))))
            result = spidersolve("solve", "spider-2", "--seed", board.seed, "--format", "json")
            ours.append((result.seconds, len(json.loads(result.output)["moves"])))
    for name, results in (("coolo/spider", theirs), ("spidersolve", ours)) if coolo else ():
        lengths, seconds = [length for _, length in results if length], median(time for time, _ in results)
        yield f"{name}: {len(lengths)} of {deals} won, median {median(lengths)} moves and {seconds:.2f} s"


def beside_release(release, scale, only, **_):
    """Whole `estimate` commands on one core, beside those of another installed release."""
    if not release:
        raise click.UsageError("the release part needs --release COMMAND")
    commands = SPIDERSOLVE, shlex.split(release)
    for game, full_size in RELEASE_DEALS.items():
        if only and game not in only:
            continue
        deals = max(1, round(scale * full_size))
        for command in commands:
            estimate(game, 1, command=command)  # compile
        (ours, our_unknown), (theirs, their_unknown) = (estimate(game, deals, command=each) for each in commands)
        yield (
            f"{game}, {deals:,} deals: {deals / ours.seconds:,.1f} deals/s and {our_unknown} unknown, "
            f"against {deals / theirs.seconds:,.1f} and {their_unknown}, {theirs.seconds / ours.seconds:.2f}x"
        )


PARTS = {part.__name__: part for part in (race, scaling, proof, startup, games)}
EXTRA_PARTS = {"open": open_deals, "coolo": beside_coolo, "release": beside_release, "export": export}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, *EXTRA_PARTS]))
@click.option("--only", multiple=True, help="A game to keep to, in race, games, scaling and release. May be repeated.")
@click.option("--baseline", help="A shell command that reads boards and prints JSON with `unknown` and `seconds`.")
@click.option("--solvitaire", help="The path of a Solvitaire binary.")
@click.option("--coolo", help="The path of a coolo/spider binary.")
@click.option("--release", metavar="COMMAND", help="The spidersolve command of another installed release.")
@click.option("--scale", type=click.FloatRange(0, min_open=True), default=1.0, help="Multiplies the deals.")
def main(parts, **options):
    estimate("wisp", 1)  # compile
    for part in parts or PARTS:
        for line in (PARTS | EXTRA_PARTS)[part](**options):
            click.echo(f"{part}: {line}")


main()
