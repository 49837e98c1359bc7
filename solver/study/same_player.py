"""A blind study is continued only by the player that began it.

The fingerprint tells other networks apart. Other code may or may not play alike, so it has to show that it does.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from solver.engine.player import Player
from solver.formats.numbers import format_seed
from solver.game.errors import BadInput
from solver.study.chunks import Chunk
from solver.study.pool import Pool
from solver.study.version import fingerprint, solver_version
from solver.study.win_rate import Progress, Purpose

if TYPE_CHECKING:
    from solver.study.store.reader import Store

FEWEST_GAMES, MOST_GAMES = 20, 1000
SECONDS = 10  # of CPU time, which sets the number of games between those two


def check_same_player(store: Store, player: Player, pool: Pool, progress: Callable[[Progress], None]) -> None:
    if store.fingerprint != fingerprint(player):
        raise _another_player(store, f"its fingerprint is {store.fingerprint}, and this one's is {fingerprint(player)}")
    if not player.blind or not store.versions or solver_version() in store.versions:
        return
    stored = _some_games(store)
    chunks = (Chunk(range(seed, seed + 1), sample=[]) for seed in stored)
    with closing(pool.play(player, chunks)) as stream:
        for done, played in enumerate(stream, 1):
            if played.rows[["verdict", "positions"]].item() != stored[played.first]:
                raise _another_player(store, f"this one plays seed {format_seed(played.first)} differently")
            progress(Progress(Purpose.RECHECK, done, len(stored)))


def _some_games(store: Store) -> dict[int, tuple[int, int]]:
    """The verdict and the positions of the first seeds that the store holds."""
    passes = store.passes().values()
    pace = sum(one.deals for one in passes) / max(sum(one.cpu_seconds for one in passes), 1e-9)
    wanted = int(np.clip(pace * SECONDS, FEWEST_GAMES, MOST_GAMES))
    games: dict[int, tuple[int, int]] = {}
    for start in (store.seeds.start, *(gap.stop for gap in store.gaps)):
        for played in store.read(start + wanted - len(games), start):
            games.update(enumerate(played.rows[["verdict", "positions"]].tolist(), played.first))
    return games


def _another_player(store: Store, evidence: str) -> BadInput:
    return BadInput(
        f"the store was played by another blind player: {evidence}. `report` and `compare` still read it. "
        f"To play on, name another `store`, or use spidersolve {' or '.join(store.versions) or 'as it was then'}"
    )
