"""The same command gives the same result on any machine, and a change to the engine shows here.

A commit that changes the signature says so. To write it again: python -m tests.test_signature
"""

import hashlib
import io
from pathlib import Path

import pytest

import solver

SIGNATURE = Path(__file__).parent / "fixtures" / "signature.txt"
BUDGET = solver.Settings(budget=300_000)
FIRST_SEED = 31_990  # so that both of PySolFC's generators deal


def digest(*parts):
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:12]


def describe(solutions):
    solutions = list(solutions)
    verdicts = [solution.verdict.value for solution in solutions]
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    positions, moves = (sum(getattr(each, name) for each in solutions) for name in ("positions", "length"))
    return f"{counts}, {positions} positions, {moves} moves, {digest(*(m for each in solutions for m in each.moves))}"


def search(game):
    return describe(solver.solve_many(solver.deals(game, FIRST_SEED, 40), BUDGET))


def depth_first(game):
    settings = solver.Settings(budget=20_000, engine="dfs")
    return describe(solver.solve_many(solver.deals(game, FIRST_SEED, 10), settings))


def shortened(game):
    return describe(solver.solve(board, BUDGET, shorten=100_000) for board in solver.deals(game, FIRST_SEED, 2))


def study(game):
    rows = io.StringIO()
    solver.estimate(game, 200, FIRST_SEED, settings=solver.Settings(budget=30_000), csv=rows)
    table = [row.split(",")[:3] for row in rows.getvalue().splitlines()[1:]]
    return f"{sum(int(positions) for _, _, positions in table)} positions, {digest(*table)}"


def grades(game):
    graded = [solver.difficulty(board) for board in solver.deals(game, FIRST_SEED, 6)]
    return " ".join(f"{each.grade} {each.win_share} {each.progress}" for each in graded)


def blind(game):
    counts = {"greedy": 10, "quick": 10, "normal": 2}
    return describe(
        played
        for strength, count in counts.items()
        for played in solver.play_blind(solver.deals(game, FIRST_SEED, count), strength)
    )


def hard_deals(game):
    boards = (solver.deal(game, seed) for seed in (53, 448, 474, 1368, 2909, 12801, 15376))
    return describe(solver.solve_many(boards, solver.Settings(budget=3_000_000)))


def strong_play(game):
    return describe(solver.play_blind(solver.deals(game, FIRST_SEED, 3), "strong"))


def furthest(game):
    return digest(*(step.move for step in solver.analyze(solver.deal(game, 1368)).furthest.line))


PARTS = {
    **{
        f"{part.__name__} {game}": (part, game)
        for part in (search, depth_first, shortened, study, grades, blind)
        for game in solver.PRESETS
    },
    **{f"{part.__name__} wisp": (part, "wisp") for part in (hard_deals, strong_play, furthest)},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PARTS)
def test_the_signature_is_unchanged(name):
    part, game = PARTS[name]
    recorded = dict(line.split(": ") for line in SIGNATURE.read_text().splitlines())
    assert part(game) == recorded[name]


if __name__ == "__main__":
    SIGNATURE.write_text("".join(f"{name}: {part(game)}\n" for name, (part, game) in PARTS.items()))
