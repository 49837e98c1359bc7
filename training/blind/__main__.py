"""Train one game's network by self-play: python -m training.blind GAME

It goes on from the shipped network, and replaces it. A run that was stopped resumes from its checkpoint when the same
command is given again. Set OPENBLAS_NUM_THREADS=1, since the matrices are too small to share among cores.
"""

import time
from itertools import count
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from solver.engine.blind.network import WEIGHTS
from solver.engine.blind.view import VIEW
from solver.engine.core.jit import record
from solver.engine.core.packing import pack_rules
from solver.engine.core.position import CARDS
from solver.engine.core.shuffle import deal_positions
from solver.game.rules import PRESETS
from training.blind.learner import Learner, to_floats, to_whole_numbers, untrained
from training.blind.selfplay import LESSON, STUDENT, TURN, look_at, play

CHECKPOINTS = Path("build/training")
FIRST_SEED = 10**15  # far above any seed that is reported on
LESSONS, BATCH, PASSES = 4000, 512, 5  # in a round
REMEMBERED_ROUNDS = 150
BLEND = 0.05  # The network that plays is a running mean of the one that learns.
ROUNDS_PER_CHECKPOINT = 50


class Course(NamedTuple):
    game: str
    start: str
    rounds: int
    budget: int
    rate: float
    credit: float
    retries: float
    settled: float


class Games:
    """Plays rounds of games. Some retry a position whose outcome was in doubt, since easy ones teach little."""

    def __init__(self, course, random):
        self._course, self._random, self._game = course, random, pack_rules(PRESETS[course.game])
        self._student, self._fresh, self._doubtful = record(STUDENT), self._fresh_views(), []
        self._student["random"] = random.integers(2**63)
        self._lessons, self._turns = np.zeros(2 * LESSONS, LESSON), np.zeros(2 * LESSONS, TURN)
        self.results = []  # of fresh games

    def play_round(self, network, credit):
        student, course = self._student, self._course
        student["judge"]["network"], student["judge"]["memory"]["key"] = tuple(network.values()), 0
        student["settings"] = (course.budget, credit, course.settled)
        student["lesson_count"] = student["turn_count"] = 0
        while student["lesson_count"] < LESSONS:
            if self._doubtful and self._random.random() < course.retries:
                start = self._doubtful[self._random.integers(len(self._doubtful))]
                play(self._game, student, start, self._lessons, self._turns)
            else:
                self.results.append(play(self._game, student, next(self._fresh), self._lessons, self._turns))
        turns = self._turns[: student["turn_count"]]
        doubtful = turns["seen"][self._random.random(len(turns)) < turns["chance"] * (1 - turns["chance"])]
        self._doubtful = [*self._doubtful[-2 * LESSONS :], *doubtful]
        return self._lessons[:LESSONS]

    def _fresh_views(self):
        for seed in count(FIRST_SEED + int(self._random.integers(FIRST_SEED)), 1000):
            for _, worlds in deal_positions(PRESETS[self._course.game], seed, 1000):
                views = np.zeros(len(worlds), VIEW)
                look_at(self._game, worlds, np.zeros(CARDS, np.bool_), views)
                yield from views


def train(course, checkpoint):
    """The network after a course. The rate of learning falls to a twentieth, and the credit to nothing."""
    mean = untrained() if course.start == "nothing" else to_floats(np.load(WEIGHTS / f"{course.start}.npz"))
    learner, done = Learner(mean, PRESETS[course.game].columns), 0
    if checkpoint.exists():
        saved = np.load(checkpoint)
        mean, learner.own.state[:], learner.shared.state[:], done = (saved[part] for part in saved)
    random = np.random.default_rng([int(done), *repr(course).encode()])
    games, lessons = Games(course, random), np.zeros(REMEMBERED_ROUNDS * LESSONS, LESSON)
    for played, number in enumerate(range(done, course.rounds)):
        left = 1 - number / course.rounds
        latest = games.play_round(to_whole_numbers(mean), course.credit * left**4)
        lessons.reshape(REMEMBERED_ROUNDS, LESSONS)[played % REMEMBERED_ROUNDS] = latest
        rate = course.rate * (0.05 + 0.95 * left) * min((played + 1) / 10, 1)
        remembered = min(played + 1, REMEMBERED_ROUNDS) * LESSONS
        teacher = learner.weights()
        for batch in random.integers(remembered, size=(PASSES * LESSONS // BATCH, BATCH)):
            learner.learn(lessons, batch, teacher, rate)
        mean += max(BLEND, 1 / (2 + number / 5)) * (learner.weights() - mean)
        if (number + 1) % ROUNDS_PER_CHECKPOINT == 0:
            draft = checkpoint.with_suffix(".draft.npz")
            np.savez(draft, mean, learner.own.state, learner.shared.state, number + 1)
            draft.replace(checkpoint)
            print(f"round {number + 1}: {np.mean(games.results):.2%} won, {time.process_time():.0f} s", flush=True)
            games.results.clear()
    return to_whole_numbers(mean)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("game", type=click.Choice(list(PRESETS)))
@click.option("--start", type=click.Choice([*PRESETS, "nothing"]), help="Start from another game's network.")
@click.option("--rounds", default=1000, help=f"Each gives {LESSONS} lessons.")
@click.option("--budget", default=200, help="Positions for each plan.")
@click.option("--rate", default=0.001, help="Of learning, at the start.")
@click.option("--credit", default=0.0, help="For turning every card of a lost game. It guides a poor player.")
@click.option("--retries", default=0.0, help="The share of games that start from a doubtful position.")
@click.option("--settled", default=4.5, help="Log-odds beyond which games are often cut short.")
def main(game, start, **options):
    course = Course(game, start or game, **options)
    CHECKPOINTS.mkdir(parents=True, exist_ok=True)
    checkpoint = CHECKPOINTS / f"{'_'.join(map(str, course))}.npz"
    np.savez_compressed(WEIGHTS / f"{game}.npz", **train(course, checkpoint))
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
