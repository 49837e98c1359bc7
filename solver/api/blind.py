"""Whole games by the blind player, who sees no hidden card."""

from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import partial
from itertools import groupby
from time import perf_counter
from typing import TYPE_CHECKING

from solver.api.boards import require_seen
from solver.api.refereed import refereed_win
from solver.engine.blind.strengths import DEFAULT_STRENGTH, strength_named
from solver.engine.player import Player
from solver.engine.settings import DEFAULTS, Settings
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.referee import replay
from solver.results.solution import Solution
from solver.results.verdict import Verdict
from solver.runtime.workers import spread

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer

PLAYERS = ("all-knowing", "blind")


def play_blind(
    boards: Iterable[Board], strength: str = DEFAULT_STRENGTH, *, jobs: int | None = None
) -> Generator[Solution, None, None]:
    """Play boards without looking at their hidden cards, and yield the games, won or resigned, in order."""
    for rules, same_game in groupby(map(require_seen, boards), key=lambda board: board.rules):
        player = Player(rules, strength=strength).start_blind()
        yield from spread(player, partial(refereed_game, player), same_game, jobs)


def blind_strength(player: str | None, strength: str | None, settings: Settings) -> str | None:
    """The strength that these options ask for, or None for the all-knowing player. A strength alone means blind."""
    if player not in (None, *PLAYERS):
        raise BadInput(f"unknown player {player!r}; the players are {', '.join(PLAYERS)}")
    if player != "blind" and strength is None:
        return None
    if player == "all-knowing":
        raise BadInput("`strength` is for the blind player; the all-knowing one takes `budget`")
    if replace(settings, memory=DEFAULTS.memory) != DEFAULTS:
        raise BadInput("the blind player takes `strength`, and no `budget`, `time_limit`, `engine` or `pruning`")
    strength_named(chosen := DEFAULT_STRENGTH if strength is None else strength)
    return chosen


def refereed_game(player: "BlindPlayer", board: Board) -> Solution:
    started = perf_counter()
    verdict, moves, positions, _ = player.solve(board)
    seconds = perf_counter() - started
    steps = refereed_win(board, moves) if verdict is Verdict.WON else replay(board, moves).steps
    return Solution(board, verdict, steps, positions, seconds)
