"""The blind player's win rates and speed, and the speed and calibration of hints: python -m benchmarks.blind"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, count, islice, product
from math import sqrt
from statistics import fmean, median, stdev
from timeit import timeit

import click

import solver
from benchmarks.analyzer import FRESH_SEED
from benchmarks.processes import spidersolve
from solver.engine.blind.strengths import DEFAULT_STRENGTH, STRENGTHS
from solver.game.pack import completed, concealed
from solver.study.summary import describe_interval

MAIN_GAMES = ("wisp", "tarantula")
BANDS = 5
SHUFFLES = 7  # for each position, beside its real deal


def rates(game: str, deals: int, strength: str) -> None:
    """On one core."""
    found = solver.estimate(game, deals, FRESH_SEED, strength=strength, jobs=1)
    print(
        f"{game}, {strength}: {found.won} of {deals} won, {describe_interval(found.interval)}, "
        f"{deals / found.cpu_seconds:,.1f} games a second"
    )


def positions(game: str, deals: int, strength: str) -> Iterator[tuple[solver.Board, bool]]:
    """A position from each game that lasts long enough, and whether the game was won.

    It is picked by how many cards are still hidden, which gives away nothing about the rest of the game.
    """
    rng = random.Random(game)
    for played in list(solver.play_blind(solver.deals(game, FRESH_SEED, deals), strength, jobs=1)):
        most_hidden = rng.uniform(0.25, 1.05) * concealed(played.board).unseen
        for board in accumulate(played.moves, solver.play, initial=played.board):
            if sum(board.hidden) + len(board.stock) <= most_hidden:
                yield board, played.verdict is solver.Verdict.WON
                break


def hint_times(game: str, deals: int, strength: str) -> None:
    """Whole commands on fresh deals, where the games to play on are longest. Then moves alone, from any position."""
    spidersolve("hint", "wisp", "--seed", 1)  # compile
    seeds = range(FRESH_SEED, FRESH_SEED + deals)
    times = [spidersolve("hint", game, "--seed", seed, "--strength", strength).seconds for seed in seeds]
    print(f"hint {game}: median {median(times):.2f} s, longest {max(times):.2f} s")
    times = [
        timeit(partial(solver.hint, board, strength=strength, chance=False), number=1)
        for board, _ in positions(game, 5 * deals, strength)
    ]
    print(f"a move alone in {game}: median {1000 * median(times):.1f} ms, longest {1000 * max(times):.0f} ms")


def calibration(game: str, deals: int, strength: str) -> None:
    """Stated chances against how the player then fared, in the real deal and with its hidden cards shuffled anew."""
    cases, samples = [], count(FRESH_SEED)  # far beyond the shuffles that a hint counts
    for board, won in positions(game, deals, strength):
        shuffles = [completed(concealed(board), sample) for sample in islice(samples, SHUFFLES)]
        others = [played.verdict is solver.Verdict.WON for played in solver.play_blind(shuffles, strength, jobs=1)]
        cases.append((solver.hint(board, strength=strength, jobs=1).win_chance, fmean([won, *others]), won))
    for band in range(BANDS):
        inside = [case for case in cases if min(int(BANDS * case[0]), BANDS - 1) == band]
        if len(inside) > 1:
            stated, real, _ = map(fmean, zip(*inside, strict=True))
            error = stdev(chance - share for chance, share, _ in inside) / sqrt(len(inside))
            print(f"{game}: {len(inside)} hints stated {stated:.1%} and won {real:.1%} (standard error {error:.1%})")
    rate, brier = fmean(won for *_, won in cases), fmean((chance - won) ** 2 for chance, _, won in cases)
    print(f"{game}: Brier score {brier:.3f}, against {rate * (1 - rate):.3f} for the best constant guess")


PARTS = {"rates": (rates, 2000), "hints": (hint_times, 20), "calibration": (calibration, 1000)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--game", "games", multiple=True, default=MAIN_GAMES, type=click.Choice(list(solver.PRESETS)))
@click.option("--deals", type=int, help="Deals of each game, in place of each part's own number.")
@click.option("--strength", default=DEFAULT_STRENGTH, type=click.Choice(list(STRENGTHS)))
def main(parts: tuple[str, ...], games: tuple[str, ...], deals: int | None, strength: str) -> None:
    for name, game in product(parts or PARTS, games):
        part, usual_deals = PARTS[name]
        part(game, deals or usual_deals, strength)


if __name__ == "__main__":
    main()
