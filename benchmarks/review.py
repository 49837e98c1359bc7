"""How often a review pins the very move that lost a game: python -m benchmarks.review"""

import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import median
from typing import NamedTuple

import click

import solver
from benchmarks.analyzer import FRESH_SEED
from solver.cli.options import COUNT
from solver.study.summary import describe_interval

MAIN_GAMES = ("wisp", "tarantula", "spider")
BLOCK = 50  # deals played at a time


class Review(NamedTuple):
    seed: int
    mistake: solver.Mistake
    cpu_seconds: float


def reviews(game: str, seed: int, settings: solver.Settings, jobs: int | None) -> Iterator[Review]:
    """Of the games that the quick blind player loses, those that end in a proved loss and did not start in one.

    A deal that the review leaves unknown counts as a miss. A game whose last position stays unknown is left out.
    """
    for first in count(seed, BLOCK):
        for played in list(solver.play_blind(solver.deals(game, first, BLOCK), "quick", jobs=jobs)):
            if played.verdict is solver.Verdict.RESIGNED:
                started = time.process_time()
                mistake = solver.analyze(played.board, played.moves, settings, spoilers=False, jobs=jobs).mistake
                if mistake and mistake.lost_after:
                    yield Review(played.board.seed, mistake, time.process_time() - started)


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=MAIN_GAMES, type=click.Choice(list(solver.PRESETS)))
@click.option("--games", "wanted", default=100, help="Lost games to review, of each game.")
@click.option("--seed", default=FRESH_SEED, help="The first deal.")
@click.option("--budget", type=COUNT, help="In place of the default budgets.")
@click.option("--jobs", type=int)
def main(games: tuple[str, ...], wanted: int, seed: int, budget: int | None, jobs: int | None) -> None:
    for game in games:
        done = []
        for review in islice(reviews(game, seed, solver.Settings(budget), jobs), wanted):
            done.append(review)
            alive, lost = review.mistake.alive_after, review.mistake.lost_after
            found = (
                f"move {lost}" if review.mistake.pinned else f"not pinned, alive after {alive} and lost after {lost}"
            )
            print(f"{game}, seed {review.seed}: {found}, {review.cpu_seconds:.1f} s of CPU", file=sys.stderr)
        pinned, times = sum(review.mistake.pinned for review in done), [review.cpu_seconds for review in done]
        interval = solver.Tally(won=pinned, lost=wanted - pinned).interval(0.95)
        print(
            f"{game}: {pinned} of {wanted} pinned, {describe_interval(interval)}, "
            f"median {median(times):.2f} s of CPU, longest {max(times):.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
