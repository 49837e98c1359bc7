"""A chunk is a few consecutive deals: the unit of work on threads and on a cluster alike."""

import time
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.engine.player import Engine, Player
from solver.game.board import Board
from solver.game.errors import IllegalMove, SolverError
from solver.game.moves import Move
from solver.game.referee import is_won, replay
from solver.results.verdict import LOST, WON
from solver.study.statistics import Tally

# What is known of one deal. A store holds these bytes, so a change here needs a new store format.
ROW = np.dtype([("verdict", "u1"), ("replayed", "?"), ("positions", "<i8")])

SPARSEST_SAMPLE = 2048  # replaying a line takes as long as solving some 30 of the easiest deals


class Chunk(NamedTuple):
    """Seeds to play, or boards and their numbers in a file. The referee replays any win at the `sample` offsets."""

    seeds: range
    sample: Sequence[int]
    boards: Sequence[Board] = ()


class Played(NamedTuple):
    """A ROW for each deal from seed `first` on, and the CPU seconds that they took."""

    first: int
    rows: NDArray[np.void]
    seconds: float

    def seeds_with(self, verdict: int) -> list[int]:
        return [self.first + offset for offset in np.flatnonzero(self.rows["verdict"] == verdict).tolist()]

    def head(self, count: int) -> "Played":
        """At most `count` deals, with their share of the time."""
        if count >= len(self.rows):
            return self
        effort = self.rows["positions"] + 1
        return Played(self.first, self.rows[:count], self.seconds * float(effort[:count].sum() / effort.sum()))


def tally(rows: NDArray[np.void]) -> Tally:
    return Tally(*np.bincount(rows["verdict"], minlength=LOST + 1).tolist())


class Totals:
    """What a series of Played adds up to."""

    def __init__(self) -> None:
        self.tally, self.replayed, self.seconds = Tally(), 0, 0.0

    def add(self, played: Played) -> None:
        self.tally = self.tally.plus(tally(played.rows))
        self.replayed += int(np.count_nonzero(played.rows["replayed"]))
        self.seconds += played.seconds


def sample(seeds: range, first: int) -> list[int]:
    """Offsets of the deals that the referee checks, in a study that starts at seed `first`.

    One deal in each block is picked by its seed, so the sample does not depend on chunks. Blocks start at one deal
    and grow, which gives a short study enough checks and costs a long one a few percent.
    """
    picked = []
    index = seeds.start - first
    while first + index < seeds.stop:
        width = min(1 << max(index.bit_length() - 3, 0), SPARSEST_SAMPLE)
        block = first + index - index % width
        seed = block + zlib.crc32(str(block).encode()) % width
        if seed in seeds:
            picked.append(seed - seeds.start)
        index = block + width - first
    return picked


def play(player: Player, engine: Engine, chunk: Chunk) -> Played:
    """Play a chunk on the calling thread."""
    started = time.thread_time()
    rows = np.zeros(len(chunk.seeds), ROW)
    for offset, board, moves in (_play_boards if chunk.boards else _play_seeds)(player, engine, chunk, rows):
        if not _wins(board, moves):
            deal = f"{'board' if chunk.boards else 'seed'} {chunk.seeds[offset]}"
            raise SolverError(f"the referee rejected the line found for {deal}; please report this bug")
        rows["replayed"][offset] = True
    return Played(chunk.seeds.start, rows, time.thread_time() - started)


SampledWins = Iterator[tuple[int, Board, Sequence[Move]]]


def _play_seeds(player: Player, engine: Engine, chunk: Chunk, rows: NDArray[np.void]) -> SampledWins:
    from solver.engine.core.shuffle import deal_boards

    sweep = engine.solve_seeds(chunk.seeds.start, len(chunk.seeds), chunk.sample)
    rows["verdict"], rows["positions"] = sweep.verdicts, sweep.positions
    for offset in chunk.sample:
        if sweep.verdicts[offset] == WON:
            yield offset, next(deal_boards(player.rules, chunk.seeds[offset], 1)), sweep.lines[offset]


def _play_boards(player: Player, engine: Engine, chunk: Chunk, rows: NDArray[np.void]) -> SampledWins:
    for offset, board in enumerate(chunk.boards):
        outcome = engine.solve(board)
        rows[offset] = player.verdicts.index(outcome.verdict), False, outcome.positions
        if offset in chunk.sample and outcome.verdict is player.verdicts[WON]:
            yield offset, board, outcome.moves


def _wins(board: Board, moves: Sequence[Move]) -> bool:
    try:
        return is_won(replay(board, moves).end)
    except IllegalMove:
        return False
