"""A chunk is a few consecutive deals: the unit of work on threads and on a cluster alike."""

import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.engine.player import Engine, Player
from solver.engine.settings import Settings
from solver.formats.numbers import format_seed
from solver.game.board import Board
from solver.game.errors import IllegalMove, SolverError
from solver.game.moves import Move
from solver.game.referee import is_won, replay
from solver.results.verdict import LIMITS, LOST, UNKNOWN, WON
from solver.study.statistics import Tally
from solver.study.version import solver_version
from solver.study.win_rate import Shortfall

# What is known of one deal.
DEAL = np.dtype(
    [
        ("verdict", "u1"),
        ("replayed", "?"),  # a win, by the referee
        ("confirmed", "?"),  # a loss, by a recheck without pruning
        ("limit", "u1"),  # what left it unknown, as an index into LIMITS
        ("allowance", "f8"),  # how much of that it had
        ("positions", "i8"),
        ("budget", "i8"),  # of the try that gave the verdict
        ("version", "S32"),  # of the solver that made that try
    ]
)

SPARSEST_SAMPLE = 2048  # replaying a line takes as long as solving some 30 of the easiest deals


class Chunk(NamedTuple):
    """Seeds to play, or boards and their numbers in a file. The referee replays any win at the `sample` offsets."""

    seeds: range
    sample: Sequence[int]
    boards: Sequence[Board] = ()


class Played(NamedTuple):
    """A DEAL for each deal from seed `first` on, and the CPU seconds that they took."""

    first: int
    rows: NDArray[np.void]
    seconds: float
    ids: Sequence[str | None] = ()  # of boards from a file

    @property
    def stop(self) -> int:
        return self.first + len(self.rows)

    def seeds_with(self, verdict: int) -> list[int]:
        return self.seeds_where(self.rows["verdict"] == verdict)

    def seeds_where(self, chosen: NDArray[np.bool_]) -> list[int]:
        return [self.first + offset for offset in np.flatnonzero(chosen).tolist()]

    def head(self, count: int) -> "Played":
        """At most `count` deals, with their share of the time."""
        if count >= len(self.rows):
            return self
        effort = self.rows["positions"] + 1
        seconds = self.seconds * float(effort[:count].sum() / effort.sum())
        return Played(self.first, self.rows[:count], seconds, self.ids[:count])


def tally(rows: NDArray[np.void]) -> Tally:
    return Tally(*np.bincount(rows["verdict"], minlength=LOST + 1).tolist())


def note_try(rows: NDArray[np.void], version: str, settings: Settings) -> None:
    """Fill in which solver tried the deals, its budget, and how much it was allowed of the limit that each one met."""
    rows["version"], rows["budget"] = version.encode(), settings.budget or 0
    allowed = {"budget": settings.budget or 0, "time-limit": settings.time_limit or 0, "memory": settings.memory}
    rows["allowance"] = np.array([allowed[limit] if limit else 0 for limit in LIMITS])[rows["limit"]]


class Totals:
    """What a series of played chunks adds up to."""

    def __init__(self) -> None:
        self.tally, self.replayed, self.seconds = Tally(), 0, 0.0
        self.confirmed_seeds: list[int] = []
        self._versions: dict[bytes, None] = {}
        self._ran_out = Counter[tuple[int, float]]()

    def add(self, played: Played) -> None:
        self.tally = self.tally.plus(tally(played.rows))
        self.replayed += int(np.count_nonzero(played.rows["replayed"]))
        self.seconds += played.seconds
        self.confirmed_seeds += played.seeds_where(played.rows["confirmed"])
        unknown = played.rows[played.rows["verdict"] == UNKNOWN]
        self._ran_out.update(zip(unknown["limit"].tolist(), unknown["allowance"].tolist(), strict=True))
        versions = played.rows["version"]
        self._versions |= dict.fromkeys([*versions[:1], *versions[versions != versions[:1]]])

    @property
    def versions(self) -> tuple[str, ...]:
        return tuple(version.decode(errors="replace") for version in self._versions)

    @property
    def shortfalls(self) -> tuple[Shortfall, ...]:
        return tuple(
            Shortfall(LIMITS[limit], int(allowance) if allowance.is_integer() else allowance, deals)
            if LIMITS[limit]
            else Shortfall(None, None, deals)
            for (limit, allowance), deals in sorted(self._ran_out.items())
        )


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
    rows = np.zeros(len(chunk.seeds), DEAL)
    for offset, board, moves in (_play_boards if chunk.boards else _play_seeds)(player, engine, chunk, rows):
        if not _wins(board, moves):
            deal = f"{'board' if chunk.boards else 'seed'} {format_seed(chunk.seeds[offset])}"
            raise SolverError(f"the referee rejected the line found for {deal}; please report this bug")
        rows["replayed"][offset] = True
    note_try(rows, solver_version(), player.settings)
    return Played(chunk.seeds.start, rows, time.thread_time() - started, [board.id for board in chunk.boards])


SampledWins = Iterator[tuple[int, Board, Sequence[Move]]]


def _play_seeds(player: Player, engine: Engine, chunk: Chunk, rows: NDArray[np.void]) -> SampledWins:
    from solver.engine.core.shuffle import deal_boards

    outcomes = engine.solve_seeds(chunk.seeds.start, len(chunk.seeds), chunk.sample)
    rows["verdict"], rows["positions"], rows["limit"] = outcomes.verdicts, outcomes.positions, outcomes.limits
    for offset in chunk.sample:
        if outcomes.verdicts[offset] == WON:
            yield offset, next(deal_boards(player.rules, chunk.seeds[offset], 1)), outcomes.lines[offset]


def _play_boards(player: Player, engine: Engine, chunk: Chunk, rows: NDArray[np.void]) -> SampledWins:
    for offset, board in enumerate(chunk.boards):
        outcome = engine.solve(board)
        ending = player.verdicts.index(outcome.verdict), outcome.positions, LIMITS.index(outcome.limit)
        rows[["verdict", "positions", "limit"]][offset] = ending
        if offset in chunk.sample and outcome.verdict is player.verdicts[WON]:
            yield offset, board, outcome.moves


def _wins(board: Board, moves: Sequence[Move]) -> bool:
    try:
        return is_won(replay(board, moves).end)
    except IllegalMove:
        return False
