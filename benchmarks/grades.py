"""Whether difficulty grades predict play that had no part in them: python -m benchmarks.grades"""

from statistics import fmean

import click

import solver
from benchmarks.analyzer import FRESH_SEED


@click.command(help=__doc__)
@click.option("--game", "games", multiple=True, default=solver.PRESETS, type=click.Choice(list(solver.PRESETS)))
@click.option("--deals", default=1000, help="Winnable deals of each game.")
@click.option("--strength", default="quick", help="Of the blind player, who shares only the rules with the grades.")
def main(games: tuple[str, ...], deals: int, strength: str) -> None:
    print(f"| game | {' | '.join(solver.Grade)} |\n|---|{'---|' * len(solver.Grade)}")
    for game in games:
        pack, cells = list(solver.find(game, deals, seed=FRESH_SEED)), []
        for grade in solver.Grade:
            boards = [found.board for found in pack if found.difficulty.grade is grade]
            wins = [played.verdict is solver.Verdict.WON for played in solver.play_blind(boards, strength)]
            cells.append(f"{fmean(wins):.1%} of {len(wins):,}" if wins else "no deals")
        print(f"| `{game}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
