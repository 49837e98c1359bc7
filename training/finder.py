"""Fit the finder's weights by an evolution strategy, and write them to solver/engine/finder/weights.json.

    python -m training.finder [GAME ...] [--aim win|short]

A fit starts from fixed weights, draws from a fixed random stream and counts work rather than time, so it repeats. It
plays seeds from 5,000,000 to 25,000,000, on which nothing is reported. All the fits together take about five minutes.
"""

import json
from collections.abc import Mapping
from itertools import count
from types import MappingProxyType
from typing import NamedTuple

import click
import numpy as np

from solver.engine.core.packing import pack_rules
from solver.engine.core.shuffle import deal_positions
from solver.engine.finder import styles
from solver.engine.finder.attempts import Attempts, Workspace
from solver.engine.schedule import attempt_growth
from solver.game.rules import PRESETS

FIRST_SEED = 5_000_000
PAIRS = 12  # of opposite trials in a generation
DIGS_PER_POSITION = 3  # the bound looks at this many digs in the time that the finder takes for a position

WIN_START = {
    **{"in_run": -10, "in_group": 40, "on_floor": 20, "on_parent": 105, "break": 58},
    **{"on_equal": 20, "on_child": -5, "on_lower": -8, "on_hidden": 40},
    **{"floor_rank": -15, "parent_rank": -15, "break_rank": 5},
    **{"floor_king": -10, "break_king": 10, "parent_ace": -30, "break_ace": -5},
    **{"load_floor": 2, "load_parent": 12, "load_break": 1, "load_hidden": 0, "load_king": 38},
    **{"bend": 220, "knee": 25, "space": 35},
    **{"shake": 2.3, "boredom": 100, "step": -50, "foresight": 25},
    **{f"quota_{rows}": 4 if rows == 0 else 1 for rows in range(6)},
}
# Each link out of place takes about one move to mend, so these start with all such links costing about one step.
SHORT_START = {
    **dict.fromkeys(WIN_START, 0),
    **{"in_group": 60, "on_floor": 85, "on_parent": 100, "break": 100, "on_hidden": 10, "floor_king": -80},
    **{"load_floor": 3, "load_parent": 14, "load_break": 5, "load_king": 15, "bend": 60, "knee": 23, "space": 15},
    **{"boredom": 20, "step": 950, "foresight": 50},
    **{f"quota_{rows}": 4 if rows == 0 else 1 for rows in range(6)},
}
# Playouts win the easy deals where suits do not matter. A long fit to such deals loses the hard ones that are left.
RANKS_START = {
    **dict.fromkeys(styles.SPREADS, 0),
    **{"break": 68, "on_hidden": 22, "on_floor": 70, "floor_king": -20, "on_equal": 8, "on_child": 6},
    **{"load_king": 20, "bend": 80, "knee": 27, "space": 8, "shake": 3.5, "step": -60, "foresight": 14, "quota_0": 3},
}
STEPS = {**styles.SPREADS, "shake": 0.4, "boredom": 16, "step": 60, "foresight": 10}
QUOTA_STEP = 0.2  # as a share


class Recipe(NamedTuple):
    generations: int
    deals: int  # in a trial
    positions: int  # the most for one deal
    quota: int  # to start from; for short lines, in layers of the beam
    coarse: float  # the share of attempts with coarse keys
    proving: float = 0  # the prover's positions for each of the finder's
    start: Mapping[str, float] = MappingProxyType({})  # weights to start from, where they differ


RECIPES = {
    ("wisp", "win"): Recipe(60, 30, 40_000, 90, 0, 0.4),
    ("spiderette", "win"): Recipe(30, 12, 80_000, 200, 0, 0.6),
    ("tarantula", "win"): Recipe(10, 100, 5_000, 30, 0.7, 0.004, RANKS_START),
    ("spider", "win"): Recipe(70, 10, 60_000, 250, 0.9, 0.02),
    ("spider-2", "win"): Recipe(50, 50, 10_000, 50, 0.9, 0.02),
    ("tarantula-colour", "win"): Recipe(30, 10, 20_000, 120, 0.9, 0.02),
    ("wisp", "short"): Recipe(50, 4, 20_000, 13, 0),
    ("tarantula", "short"): Recipe(70, 3, 30_000, 15, 1),
    ("spider", "short"): Recipe(50, 2, 120_000, 22, 1),
    ("spider-2", "short"): Recipe(70, 3, 30_000, 17, 1),
    ("tarantula-colour", "short"): Recipe(30, 2, 60_000, 22, 1),
}


class Trials:
    """Scores weights on some deals. Lower is better."""

    def __init__(self, game, recipe):
        self.rules, self.recipe = PRESETS[game], recipe
        self.workspace = Workspace(pack_rules(self.rules), styles.LARGEST_SIZE, np.zeros(1, bool))

    def win(self, weights, roots):
        """The work to win, by a mean that hard deals sway but do not swamp."""
        attempts, size = [], 0
        while size < self.recipe.positions:
            attempts.append(styles.make_style(self.rules, weights, len(attempts), attempt_growth(len(attempts))))
            size += attempts[-1]["size"][0]
        results = self.search(np.concatenate(attempts), roots)
        cap = self.recipe.positions
        return np.log(np.mean([np.sqrt(min(work, 2 * cap) if won else 2 * cap) for won, work, _ in results]) ** 2)

    def short(self, weights, roots):
        """The length of one attempt's line. A failure counts as a long one."""
        style = styles.sized_style(self.rules, weights, 0, self.recipe.positions)
        long = 1.3 * self.rules.cards + 30 * self.rules.suits_matter
        return np.mean([min(length, long) if won else long for won, _, length in self.search(style, roots)])

    def search(self, attempts, roots):
        digs = self.workspace.finder["digs"]
        for root in roots:
            digs["examined"] = 0
            positions, line = self.workspace.try_one(Attempts(attempts), self.recipe.positions, root)
            won = line is not None
            yield won, positions + digs["examined"] / DIGS_PER_POSITION, len(line) if won else 0


def moved(weights, direction):
    steps = {name: STEPS.get(name, QUOTA_STEP * weights[name]) for name in WIN_START}
    return weights | {
        name: weights[name] + step * far for (name, step), far in zip(steps.items(), direction, strict=True)
    }


def fit(game, aim):
    recipe = RECIPES[game, aim]
    score = getattr(Trials(game, recipe), aim)
    weights = (SHORT_START | {"width": 1}) if aim == "short" else (WIN_START | {"width": 0})
    weights |= recipe.start
    weights |= {name: recipe.quota * share for name, share in weights.items() if name.startswith("quota")}
    weights |= {"coarse": recipe.coarse, "proving": recipe.proving}
    random, firsts, history = np.random.default_rng(1), count(FIRST_SEED, recipe.deals), []
    for generation in range(recipe.generations):
        directions, scores = random.standard_normal((PAIRS, len(WIN_START))).clip(-3, 3), []
        for direction in directions:
            _, roots = next(deal_positions(PRESETS[game], next(firsts), recipe.deals))
            scores.append([score(moved(weights, sign * direction), roots) for sign in (1, -1)])
        gains = np.diff(scores)[:, 0]
        weights = moved(weights, gains / (np.sqrt(np.mean(gains**2)) or 1) @ directions / PAIRS)
        history.append((np.mean(scores), weights))
        if (generation + 1) % (recipe.generations // 5) == 0:
            click.echo(f"{game} {aim} {generation + 1}: {np.mean([mean for mean, _ in history[-10:]]):.2f}", err=True)
    # The last quarter wanders around the best weights, so its mean is better than its end.
    settled = [weights for _, weights in history[-len(history) // 4 :]]
    return {name: round(float(np.mean([weights[name] for weights in settled])), 3) for name in weights}


def save(game, aim, weights):
    if aim == "short":
        weights["shake"] = 0.5  # Trials are never shaken, so this one only drifted.
    new = {"fitted_on": game, "aim": aim, "weights": weights}
    fits = {(old["fitted_on"], old["aim"]): old for old in json.loads(styles.WEIGHTS_FILE.read_text())}
    fits[game, aim] = new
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
