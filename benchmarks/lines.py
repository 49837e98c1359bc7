"""How short `--shorten` makes lines: python -m benchmarks.lines [--file DEALS.jsonl]"""

import json
from pathlib import Path
from statistics import fmean

import click

import solver
from benchmarks.processes import FRESH_SEED
from solver.cli.options import AMOUNT
from solver.engine.settings import DEFAULT_SHORTEN


@click.command(help=__doc__)
@click.option(
    "--file", type=click.Path(exists=True, path_type=Path), help="Lines with a `board` and its `best` length."
)
@click.option("--game", "games", multiple=True, default=("wisp", "tarantula", "spider-2", "spider"))
@click.option("--deals", default=40, help="Fresh deals of each game, without --file.")
@click.option("--effort", "efforts", type=AMOUNT, multiple=True, default=(0, DEFAULT_SHORTEN, 30_000_000))
@click.option("--jobs", type=int)
def main(file, games, deals, efforts, jobs):
    samples = {game: list(solver.deals(game, FRESH_SEED, deals)) for game in games}
    if file:
        records = list(map(json.loads, file.read_text(encoding="utf-8").splitlines()))
        samples = {file.name: [solver.parse_board(record["board"]) for record in records]}
        print(f"{file.name}: the best known lines average {fmean(record['best'] for record in records):.1f} moves")
    for name, boards in samples.items():
        boards = [found.board for found in solver.solve_many(boards) if found.verdict is solver.Verdict.WINNABLE]
        for effort in efforts:
            solutions = [solver.solve(board, shorten=effort, jobs=jobs) for board in boards]
            length, seconds = fmean(each.length for each in solutions), fmean(each.seconds for each in solutions)
            print(
                f"{name}, {len(boards)} deals, --shorten {effort:,}: {length:.1f} moves in {seconds:.2f} s", flush=True
            )


if __name__ == "__main__":
    main()
