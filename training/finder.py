"""Improve the finder's weights by an evolution strategy, and write them back to solver/engine/finder/weights.json.

    python -m training.finder [GAME ...] [--aim win|short]

A fit starts from the shipped weights, draws from a fixed random stream and counts work rather than time, so it repeats.
It plays seeds from 5,000,000 to 25,000,000, on which nothing is reported. A game takes a few minutes.
"""

import json
from typing import NamedTuple

import click
import numpy as np

from solver.engine.core.memory import Ledger, Share
from solver.engine.core.packing import count_kinds, pack_rules
from solver.engine.core.shuffle import deal_positions
from solver.engine.finder import styles
from solver.engine.finder.attempts import Attempts, Workspace
from solver.engine.lines.shorten import FITTED_SIZE, Attempt, beam_style, length, run_beam
from solver.engine.schedule import attempt_growth
from solver.engine.searcher import Searcher
from solver.engine.settings import Settings
from solver.game.rules import PRESETS
from solver.results.verdict import WON

FIRST_SEED = 5_000_000
PAIRS = 12  # of opposite trials in a generation
QUOTAS = [f"quota_{rows}" for rows in range(6)]
QUOTA_STEP = 0.2  # as a share
LONG_BY_SUITS = {1: 0, 2: 10, 4: 45}  # moves more than cards, in a line that counts as a failure
MOVE_COST = 0.004  # One move more is as bad as this share of work more.
STEPS = {
    "short": {
        **styles.SPREADS,
        **{"step": 90, "step_slope": 30, "foresight": 12, "face_boredom": 10, "origin_boredom": 6},
        **{"ready_gain": 8, "opening_gain": 10, "reordering": 15},
        **{"deals": 0.25, "depth": 1.2, "last_depth": 3},
    },
    "win": {
        **styles.SPREADS,
        **{"step": 60, "foresight": 10, "shake": 0.3, "face_boredom": 35, "origin_boredom": 20},
        **{"hurry": 70, "idleness": 25, "trust": 1.5, "lift_gain": 25, "join_gain": 25, "space_gain": 90},
    },
}


class Recipe(NamedTuple):
    generations: int
    deals: int  # in a trial
    positions: int  # the most for one deal
    pool: int  # deals to draw them from
    easiest: int = 0  # positions, below which a deal is not drawn


RECIPES = {
    ("tarantula", "win"): Recipe(30, 40, 40_000, 1_000_000, 2_000),  # Playouts win the rest.
    ("wisp", "win"): Recipe(40, 24, 50_000, 16_000),
    ("spiderette", "win"): Recipe(36, 20, 50_000, 6_000),
    ("spider", "win"): Recipe(30, 30, 80_000, 6_000),
    ("spider-2", "win"): Recipe(30, 50, 10_000, 20_000),
    ("tarantula-colour", "win"): Recipe(30, 14, 40_000, 4_000),
    ("wisp", "short"): Recipe(45, 3, FITTED_SIZE, 600),
    ("tarantula", "short"): Recipe(50, 2, FITTED_SIZE, 600),
    ("spider", "short"): Recipe(50, 3, FITTED_SIZE, 600),
    ("spider-2", "short"): Recipe(60, 3, FITTED_SIZE, 2_000),
    ("tarantula-colour", "short"): Recipe(30, 2, FITTED_SIZE, 300),
}


class Trials:
    """Scores weights on each of some deals. Lower is better."""

    def __init__(self, rules, cap):
        self.rules, self.cap = rules, cap
        self.halt, self.ledger = np.zeros(1, bool), Ledger(Settings().memory)
        self.workspace = Workspace(pack_rules(rules), styles.LARGEST_SIZE, self.halt)

    def win(self, weights, roots):
        """The logarithm of the work to win, and a little for each move. A failure counts as twice the cap."""
        attempts, size = [], 0
        while size < 3 * self.cap:  # Cramped deals leave most of a quota unused.
            attempts.append(styles.make_style(self.rules, weights, len(attempts), attempt_growth(len(attempts))))
            size += attempts[-1]["size"][0]
        results = (self.workspace.try_one(Attempts(np.concatenate(attempts)), self.cap, root) for root in roots)
        failure = np.log(2 * self.cap) + MOVE_COST * 3 * self.rules.cards
        return np.array([failure if line is None else np.log(work) + MOVE_COST * len(line) for work, line in results])

    def short(self, weights, roots):
        """The length of one attempt's line. A failure counts as a long one."""
        style = beam_style(self.rules, weights, Attempt(0, self.cap), self.rules.cards - sum(self.rules.depths))
        long = self.rules.cards + LONG_BY_SUITS[count_kinds(self.rules, self.rules.run)]
        with self.ledger.account() as account:
            lines = [run_beam(self.rules, style, root, long, Share(account), self.halt) for root in roots]
        return np.array([length(line) or long for line in lines])


def moved(weights, steps, direction):
    steps = steps | {name: QUOTA_STEP * weights[name] for name in QUOTAS}
    return weights | {
        name: weights[name] + step * far for (name, step), far in zip(steps.items(), direction, strict=True)
    }


def fit(game, aim):
    rules, recipe, steps = PRESETS[game], RECIPES[game, aim], STEPS[aim]
    score, weights = getattr(Trials(rules, recipe.positions), aim), styles.weights_for(rules, aim)
    pool = np.concatenate([roots for _, roots in deal_positions(rules, FIRST_SEED, recipe.pool)])
    # A study's time goes to its hard deals, so those are drawn more often. Lost ones teach nothing.
    solved = Searcher(rules, Settings(budget=3 * recipe.positions)).solve_seeds(FIRST_SEED, recipe.pool)
    useful = (solved.verdicts == WON) & (solved.positions >= recipe.easiest)
    odds = useful * (solved.positions.clip(max=recipe.positions / 2) if aim == "win" else 1)
    random, history = np.random.default_rng(1), []
    for generation in range(recipe.generations):
        directions, scores = random.standard_normal((PAIRS, len(steps) + len(QUOTAS))).clip(-3, 3), []
        draws = pool[random.choice(len(pool), (PAIRS, recipe.deals), p=odds / odds.sum())]
        for direction, roots in zip(directions, draws, strict=True):
            scores.append([score(moved(weights, steps, sign * direction), roots).mean() for sign in (1, -1)])
        gains = np.diff(scores)[:, 0]
        weights = moved(weights, steps, gains / (np.sqrt(np.mean(gains**2)) or 1) @ directions / PAIRS)
        history.append((np.mean(scores), weights))
        if (generation + 1) % 10 == 0:
            click.echo(f"{game} {aim} {generation + 1}: {np.mean([mean for mean, _ in history[-10:]]):.2f}", err=True)
    # The last quarter wanders around the best weights, so its mean is better than its end.
    settled = [weights for _, weights in history[-len(history) // 4 :]]
    return {name: round(float(np.mean([weights[name] for weights in settled])), 3) for name in weights}


def save(game, aim, weights):
    fits = {(old["fitted_on"], old["aim"]): old for old in json.loads(styles.WEIGHTS_FILE.read_text())}
    fits[game, aim] = {"fitted_on": game, "aim": aim, "weights": weights}
    styles.WEIGHTS_FILE.write_text("[\n" + ",\n".join(json.dumps(fits[key]) for key in sorted(fits)) + "\n]\n")


@click.command(help=__doc__)
@click.argument("games", nargs=-1)
@click.option("--aim", type=click.Choice(["win", "short"]))
def main(games, aim):
    for key in RECIPES:
        if (not games or key[0] in games) and aim in (None, key[1]):
            save(*key, fit(*key))


if __name__ == "__main__":
    main()
