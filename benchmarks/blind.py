"""The blind player's win rates and speed, and the speed and calibration of hints: python -m benchmarks.blind"""

import csv
import io
import random
from collections.abc import Iterator
from itertools import accumulate
from math import sqrt
from statistics import fmean, median

import click

import solver
from benchmarks.analyzer import FRESH_SEED
from benchmarks.processes import spidersolve
from solver.engine.blind.strengths import STRENGTHS
from solver.game.pack import concealed
from solver.study.summary import describe_interval

MAIN_GAMES = ("wisp", "tarantula")
BANDS = 5


def rates(games: tuple[str, ...], deals: int) -> None:
    """Every strength on the same deals, on one core. The strongest is also compared with the default, deal by deal."""
    for game in games:
        wins = {}
        for strength in STRENGTHS:
            table = io.StringIO()
            found = solver.estimate(game, deals, FRESH_SEED, strength=strength, jobs=1, csv=table)
            wins[strength] = [row["verdict"] == "won" for row in csv.DictReader(table.getvalue().splitlines())]
            print(
                f"{game}, {strength}: {found.won} of {deals} won, {describe_interval(found.interval)}, "
                f"{found.cpu_seconds:.1f} s of CPU, {deals / found.cpu_seconds:,.1f} games a second"
            )
        pairs = list(zip(wins["normal"], wins["strong"], strict=True))
        gained, lost = pairs.count((False, True)), pairs.count((True, False))
        score = (gained - lost) / sqrt(gained + lost or 1)
        print(f"{game}: strong gains {gained} deals and loses {lost}, z = {score:.1f}")


def positions(game: str, deals: int) -> Iterator[tuple[solver.Board, bool]]:
    """A position from each game that lasts long enough, and whether the game was won.

    It is picked by how many cards are still hidden, which gives away nothing about the rest of the game.
    """
    rng = random.Random(game)
    for played in list(solver.play_blind(solver.deals(game, FRESH_SEED, deals), jobs=1)):
        most_hidden = rng.uniform(0.25, 1.05) * concealed(played.board).unseen
        for board in accumulate(played.moves, solver.play, initial=played.board):
            if sum(board.hidden) + len(board.stock) <= most_hidden:
                yield board, played.verdict is solver.Verdict.WON
                break


def hint_times(games: tuple[str, ...], deals: int) -> None:
    """Whole commands on fresh deals, where the games to play on are longest."""
    spidersolve("hint", "wisp", "--seed", 1)  # compile
    for game in games:
        times = [spidersolve("hint", game, "--seed", FRESH_SEED + offset).seconds for offset in range(deals)]
        print(f"hint {game}: median {median(times):.2f} s, longest {max(times):.2f} s")


def calibration(games: tuple[str, ...], deals: int) -> None:
    """Stated chances against what happened in real deals."""
    for game in games:
        cases = [(solver.hint(board, jobs=1).win_chance, won) for board, won in positions(game, deals)]
        for band in range(BANDS):
            inside = [case for case in cases if min(int(BANDS * case[0]), BANDS - 1) == band]
            if inside:
                stated, real = map(fmean, zip(*inside, strict=True))
                error = sqrt(sum(chance * (1 - chance) for chance, _ in inside)) / len(inside)
                print(
                    f"{game}: {len(inside)} hints stated {stated:.1%} and won {real:.1%} (standard error {error:.1%})"
                )
        rate, brier = fmean(won for _, won in cases), fmean((chance - won) ** 2 for chance, won in cases)
        print(f"{game}: Brier score {brier:.3f}, against {rate * (1 - rate):.3f} for the best constant guess")


PARTS = {"rates": (rates, 2000), "hints": (hint_times, 20), "calibration": (calibration, 1000)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--game", "games", multiple=True, default=MAIN_GAMES, type=click.Choice(list(solver.PRESETS)))
@click.option("--deals", type=int, help="Deals of each game, in place of each part's own number.")
def main(parts: tuple[str, ...], games: tuple[str, ...], deals: int | None) -> None:
    for name in parts or PARTS:
        part, usual_deals = PARTS[name]
        part(games, deals or usual_deals)


if __name__ == "__main__":
    main()
