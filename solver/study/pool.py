"""Where chunks are played."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from solver.engine.player import Player
from solver.runtime.workers import ordered_map
from solver.study.chunks import Chunk, Played, play

AHEAD = 4096  # chunks a thread: one deal can take as long as thousands of chunks, and must not idle the other threads


class Pool(Protocol):
    @property
    def chunk_seconds(self) -> float:
        """How long a chunk must last for the cost of handing it out not to show."""

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        """The results of the chunks, in order. Closing the generator abandons the rest."""


@dataclass(frozen=True)
class Threads:
    """The cores of this machine."""

    jobs: int
    chunk_seconds: float = 0.03

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        engine = player.start()
        jobs = min(self.jobs, engine.max_jobs)
        return ordered_map(partial(play, player, engine), chunks, jobs, engine.stop, AHEAD)
