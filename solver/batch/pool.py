"""Where chunks are played."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from solver.batch.chunks import Chunk, Results, play
from solver.batch.player import Engine, Player
from solver.batch.workers import ordered_map

AHEAD = 4096  # chunks a thread: one deal can take as long as thousands of chunks, and must not idle the other threads


class Pool(Protocol):
    @property
    def chunk_seconds(self) -> float:
        """How long a chunk must last for the cost of handing it out not to show."""

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Results, None, None]:
        """The results of the chunks, in order. Closing the generator abandons the rest."""


@dataclass(frozen=True)
class Threads:
    """The cores of this machine."""

    jobs: int
    start: Callable[[Player], Engine]
    chunk_seconds: float = 0.03

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Results, None, None]:
        engine = self.start(player)
        jobs = min(self.jobs, engine.max_jobs)
        return ordered_map(partial(play, player, engine), chunks, jobs, engine.stop, AHEAD)
