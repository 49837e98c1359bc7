"""Fit the blind player's networks by self-play: python -m training.blind [GAME ...]

Each round plays fresh deals with the current network, may retry their doubtful positions, and keeps the exits that it
took. The network then learns their TD(lambda) returns, by stochastic gradient descent on the log loss. A run repeats
exactly on one machine.
"""

import time
from collections import deque
from typing import NamedTuple

import click
import numba
import numpy as np

from solver.engine.blind.features import FEATURES, MAX_FEATURES, describe_column, describe_table
from solver.engine.blind.network import INPUT_SCALE, JUDGE, LOGIT, OUTPUT_SCALE, UNITS, WEIGHTS
from solver.engine.blind.planner import PLAN, SEARCH, explore, position_before, write_plan
from solver.engine.blind.view import look
from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import entry, fields, record
from solver.engine.core.packing import pack_rules
from solver.engine.core.position import CARDS, FLOOR, HIDDEN, POSITION, is_won, play
from solver.engine.core.shuffle import deal_positions
from solver.game.rules import MAX_CARDS, PRESETS


class Stage(NamedTuple):
    rounds: int
    budget: int  # of the planner
    rate: float = 0.0012  # of learning, at the start
    credit: float = 0.0  # for turning every card of a lost game, at the start: it guides a player who seldom wins
    decay: float = 2.5  # of the input weights in a round, for each unit of learning rate
    retries: int = 0  # games in a round that start from a doubtful position of its fresh games


RARE_LOSSES = [  # need many more games, and less decay
    Stage(560, 100, 0.0015, credit=0.3, decay=0.7),
    Stage(880, 100, 0.0012, credit=0.2, decay=0.15),
    Stage(400, 600, 0.0008, credit=0.1, decay=0.15),
    Stage(720, 100, 0.001, credit=0.1, decay=0.3, retries=750),
    Stage(200, 300, 0.0004, decay=0.3, retries=1000),
]
# For each game, the game whose network it starts from, and its stages.
RECIPES = {
    "wisp": (None, [Stage(320, 200, 0.002, credit=0.3)]),
    "spider-2": ("wisp", [Stage(160, 150, credit=0.2)]),
    "spider": ("spider-2", [Stage(400, 400, credit=0.2)]),
    "tarantula": (None, RARE_LOSSES),
    "spiderette": ("wisp", [Stage(120, 200, 0.0008)]),
    "tarantula-colour": ("spider", [Stage(64, 200, 0.0008)]),
    "spider-1": ("tarantula", [Stage(48, 100, 0.0002, decay=0.3, retries=500)]),
}

FIRST_SEED = 10**15  # far above any seed that is reported on
SEEDS_PER_STAGE = 10**7
GAMES = 250  # in a round
TRACE = 0.35  # lambda
REMEMBERED_ROUNDS = 40  # Each round also learns from one of these again. More than one overfits.
BLEND = 0.1  # The network that plays is a running mean of the one that learns.

# An exit that was taken. The last one of a game has its outcome.
SAMPLE = fields(
    world=POSITION,  # before the plan that took it
    value=np.float32,  # log-odds
    features=(np.uint16, MAX_FEATURES),
    count=np.int16,
    deals=np.bool_,
    last=np.bool_,
    won=np.bool_,
    turned=np.float32,  # the share of the face-down cards
)


@entry
def play_games(game, worlds, budget, known, search, judge, plan, samples):
    """Play as the blind player does. Return how many samples that wrote."""
    count, view, facts = 0, search.seen, judge.facts
    for world in worlds:
        while not is_won(game, world):
            look(game, world, known, view)
            explore(game, search, judge, budget, 0)
            if not search.exit_count:
                break
            chosen = search.exits[search.best]
            write_plan(game, search, judge, chosen, plan)
            copy(samples[count].world, world)
            samples[count].value = chosen.value / LOGIT
            for place in range(plan.length):
                play(game, world, plan.moves[place])
            node, sample, facts.count = position_before(game, search, judge, chosen), samples[count], 0
            for column in range(game.columns):
                describe_column(game, view, node.position, column, judge.outlines[column], facts)
            describe_table(game, view, node.position, judge.outlines, node.cards, facts)
            for place in range(facts.count):
                sample.features[place] = facts.features[place]
            sample.count, sample.deals, sample.last, sample.won = facts.count, chosen.deals, False, False
            count += 1
        final = samples[count - 1]
        final.last, final.won = True, is_won(game, world)
        final.turned = 1 - (view.unseen_count - world.undealt) / (game.laid_out - game.columns)
    return count


@numba.njit
def reshuffle(worlds, random):
    """Let the face-down and stock cards of each position change places."""
    for world in worlds:
        unseen, card = [], world.stock
        for _ in range(world.undealt):
            unseen.append(card)
            card = world.below[card]
        for link in world.top:
            while link != FLOOR:
                if link & HIDDEN:
                    unseen.append(np.uint8(link - HIDDEN))
                link = world.below[link % HIDDEN]
        cards, names = np.array(unseen), np.arange(2 * HIDDEN).astype(np.uint8)
        names[cards] = random.permutation(cards)
        names[HIDDEN:] = names[:HIDDEN] + HIDDEN
        world.below[names[: len(world.below)]] = names[world.below]
        world.stock = names[world.stock]


def doubtful_worlds(samples, count, random):
    """Positions whose outcome is in doubt, with other unseen cards. Easy ones teach little."""
    doubt = 1 / np.cosh(samples["value"].astype(float).clip(-20, 20) / 2) ** 2
    worlds = samples["world"][random.choice(len(samples), count, p=doubt / doubt.sum())]
    reshuffle(worlds, random)
    return worlds


@numba.njit(fastmath=True, inline="always")
def predict(inputs, outputs, sample, layer):
    """The chance of a win. Both of the network's outputs share `outputs[0]`, and dealing adds `outputs[1]`."""
    layer[:] = 0
    for place in range(sample.count):
        feature = sample.features[place]
        for unit in range(UNITS):
            layer[unit] += inputs[feature, unit]
    logit = np.float32(0)
    for unit in range(UNITS):
        logit += max(layer[unit], np.float32(0)) * (outputs[0, unit] + np.float32(sample.deals) * outputs[1, unit])
    return 1 / (1 + np.exp(-min(max(logit, -30), 30)))


@numba.njit(fastmath=True)
def returns(inputs, outputs, samples, credit):
    targets, layer, target = np.empty(len(samples), np.float32), np.empty(UNITS, np.float32), 0.0
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        if sample.last:
            target = 1.0 if sample.won else credit * sample.turned**2
        targets[index] = target
        target = TRACE * target + (1 - TRACE) * predict(inputs, outputs, sample, layer)
    return targets


@numba.njit(fastmath=True)
def descend(inputs, outputs, samples, targets, order, rate):
    layer, step = np.empty(UNITS, np.float32), np.empty(UNITS, np.float32)
    for index in order:
        sample = samples[index]
        error = np.float32(rate * (targets[index] - predict(inputs, outputs, sample, layer)))
        deals = np.float32(sample.deals)
        for unit in range(UNITS):
            step[unit] = error * (outputs[0, unit] + deals * outputs[1, unit]) * np.float32(layer[unit] > 0)
            change = error * max(layer[unit], np.float32(0))
            outputs[0, unit] += change
            outputs[1, unit] += deals * change
        for place in range(sample.count):
            feature = sample.features[place]
            for unit in range(UNITS):
                inputs[feature, unit] += step[unit]


def to_whole_numbers(inputs, outputs):
    scaled = {"inputs": inputs * INPUT_SCALE, "outputs": outputs.cumsum(axis=0) * OUTPUT_SCALE}
    return {layer: weights.round().astype(np.int16) for layer, weights in scaled.items()}


def to_floats(network):
    outputs = np.diff(network["outputs"], axis=0, prepend=0) / OUTPUT_SCALE
    return (network["inputs"] / INPUT_SCALE).astype(np.float32), outputs.astype(np.float32)


def untrained():
    inputs = np.random.default_rng(0).normal(0.001, 0.01, (FEATURES, UNITS))
    return to_whole_numbers(inputs, np.array([np.resize([0.15, -0.15], UNITS), np.zeros(UNITS)]))


def fit(name, network, stage, first_seed):
    """The network after one more stage. The learning rate falls to a tenth, and the credit to nothing."""
    rules, random, recent = PRESETS[name], np.random.default_rng(first_seed), deque(maxlen=REMEMBERED_ROUNDS)
    learner, mean = to_floats(network), to_floats(network)
    search, judge, plan, known = record(SEARCH), record(JUDGE), record(PLAN), np.zeros(CARDS, np.bool_)
    buffer, wins = np.zeros((GAMES + stage.retries) * MAX_CARDS, SAMPLE), []
    for number in range(stage.rounds):
        judge["columns"]["key"] = 0  # Their sums are from the old weights.
        judge["network"] = tuple(network.values())
        _, worlds = next(deal_positions(rules, first_seed + number * GAMES, GAMES))
        count = play_games(pack_rules(rules), worlds, stage.budget, known, search, judge, plan, buffer)
        wins.append(buffer[:count]["won"].sum() / GAMES)
        worlds = doubtful_worlds(buffer[:count], stage.retries, random)
        count += play_games(pack_rules(rules), worlds, stage.budget, known, search, judge, plan, buffer[count:])
        recent.append(buffer[:count].copy())

        left = 1 - number / stage.rounds
        rate, credit = stage.rate * (0.1 + 0.9 * left), stage.credit * left**2
        for samples in (recent[random.integers(len(recent))], recent[-1]):
            descend(*learner, samples, returns(*mean, samples, credit), random.permutation(len(samples)), rate)
        learner[0][:] *= 1 - stage.decay * rate
        for averaged, weights in zip(mean, learner, strict=True):
            averaged += max(BLEND, 1 / (1 + number / 2)) * (weights - averaged)
        network = to_whole_numbers(*mean)

        if len(wins) == stage.rounds // 8:
            print(
                f"{name}: {np.mean(wins):.2%} won at round {number + 1}, {time.process_time():.0f} s of CPU", flush=True
            )
            wins.clear()
    return network


def first_seed_of(name, stage_number):
    return FIRST_SEED + (100 * list(PRESETS).index(name) + stage_number) * SEEDS_PER_STAGE


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(RECIPES)))
def main(games):
    for name in games or RECIPES:
        start, stages = RECIPES[name]
        network = dict(np.load(WEIGHTS / f"{start}.npz")) if start else untrained()
        for number, stage in enumerate(stages):
            network = fit(name, network, stage, first_seed_of(name, number))
        np.savez_compressed(WEIGHTS / f"{name}.npz", **network)


if __name__ == "__main__":
    main()
