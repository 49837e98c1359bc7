"""Whether difficulty grades predict play that had no part in them: python -m benchmarks.grades"""

import random
from statistics import fmean

import click

import solver
from benchmarks.analyzer import FRESH_SEED
from solver.game.referee import Table


def greedy_game(board: solver.Board, rng: random.Random) -> solver.Board:
    """Where a second player ends up. It never undoes, and shares nothing with the one that grades."""
    table, kinds = Table(board), board.rules.group.kinds

    def fit(card, pile, hidden):
        """How well a card lies on a pile: 3 in a group, 2 on the next rank, 1 alone, else 0."""
        if not pile:
            return 1
        if len(pile) <= hidden or pile[-1].rank != card.rank + 1:
            return 0
        return 3 if kinds[pile[-1].suit] == kinds[card.suit] else 2

    def gain(move):
        if isinstance(move, solver.Remove):
            return 0 if table.stock else 4
        if isinstance(move, solver.Deal):
            return 0
        source = table.columns[move.source]
        after = fit(source[-move.count], table.columns[move.target], 0)
        return after if after > fit(source[-move.count], source[: -move.count], table.hidden[move.source]) else 0

    while True:
        if moves := [move for move in table.legal_moves() if gain(move)]:
            table.play(max(moves, key=lambda move: gain(move) + 2 * rng.random()))
            continue
        for space in [index for index, pile in enumerate(table.columns) if table.stock and not pile]:
            if sources := [index for index, pile in enumerate(table.columns) if len(pile) > 1]:
                table.play(solver.Shift(rng.choice(sources), space, 1))
        if solver.Deal() not in table.legal_moves():
            return table.board
        table.play(solver.Deal())


@click.command(help=__doc__)
@click.option("--deals", default=400, help="Winnable deals of each game.")
@click.option("--games", default=5, help="Games of the second player on each deal.")
def main(deals: int, games: int) -> None:
    rng = random.Random(1)
    print("| game | grade | deals | wins with other luck | same grade | greedy wins | greedy leaves face down |")
    print("|---|---|---|---|---|---|---|")
    for game in ("wisp", "tarantula"):
        pack = list(solver.find(game, deals, seed=FRESH_SEED))
        for grade in solver.Grade:
            boards = [found.board for found in pack if found.difficulty.grade is grade]
            again = [solver.difficulty(board, stream=1) for board in boards]
            ends = [greedy_game(board, rng) for board in boards for _ in range(games)]
            print(
                f"| `{game}` | {grade} | {len(boards)} | {fmean(graded.win_share for graded in again):.1%} "
                f"| {fmean(graded.grade is grade for graded in again):.0%} | {fmean(map(solver.is_won, ends)):.1%} "
                f"| {fmean(sum(end.hidden) for end in ends):.1f} |"
            )


if __name__ == "__main__":
    main()
