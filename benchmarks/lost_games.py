"""How many positions of lost blind games stay unknown: python -m benchmarks.lost_games --release COMMAND"""

import json
import shlex
import tempfile
from collections import Counter
from itertools import accumulate, islice
from pathlib import Path

import click

import solver
from benchmarks.processes import FRESH_SEED, SPIDERSOLVE, timed

JSON = "--format", "json"


def after_each_row(command, game, games):
    """The positions of the first games that this command's quick blind player loses."""
    played = timed(*command, "solve", game, "--seed", FRESH_SEED, "--count", 2 * games, "--strength", "quick", *JSON)
    for line in islice((line for line in played.output.splitlines() if '"resigned"' in line), games):
        board, moves = solver.parse_game(line)
        positions = islice(accumulate(moves, solver.play, initial=board), 1, None)
        yield from (position for position, move in zip(positions, moves, strict=True) if move == solver.Deal())


def verdicts(command, file):
    solved = timed(*command, "solve", "--board", file, "--budget", "5e6", *JSON)
    return [json.loads(line)["verdict"] for line in solved.output.splitlines()]


@click.command(help=__doc__)
@click.option("--release", metavar="COMMAND", required=True, help="Another version, whose blind player plays.")
@click.option("--game", default="spider")
@click.option("--games", default=100)
def main(release, game, games):
    with tempfile.TemporaryDirectory() as folder:
        file, theirs = Path(folder, "boards.txt"), shlex.split(release)
        file.write_text("\n".join(map(solver.format_board, after_each_row(theirs, game, games))))
        pairs = Counter(zip(verdicts(theirs, file), verdicts(SPIDERSOLVE, file), strict=True))
    for (their_verdict, our_verdict), positions in sorted(pairs.items()):
        print(f"{positions} positions: {their_verdict} there, and {our_verdict} here")


if __name__ == "__main__":
    main()
