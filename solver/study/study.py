"""Play deal after deal, and keep count in seed order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from solver.engine.player import Player
from solver.game.rules import MAX_SEED
from solver.runtime.interrupts import uninterrupted
from solver.study.chunks import Chunk, Results, Totals, sample
from solver.study.findings import Estimate, Interrupted, Progress, Purpose
from solver.study.plan import Plan
from solver.study.pool import Pool
from solver.study.revisits import rechecks, to_recheck, to_retry
from solver.study.statistics import Ending, next_look, reason_to_stop

if TYPE_CHECKING:
    from solver.study.store import Writer


class Study:
    """One run: play stored deals again where that is due, count what is stored, then go on to new deals."""

    def __init__(
        self,
        plan: Plan,
        player: Player,
        pool: Pool,
        store: Writer | None,
        record: Callable[[Results], None],
        progress: Callable[[Progress], None],
    ) -> None:
        self._plan, self._player, self._pool, self._store = plan, player, pool, store
        self._record, self._progress = record, progress
        self._totals = Totals()  # from the first seed on
        self._fresh = Totals()  # of this run alone, which sets the pace
        self._stop = MAX_SEED + 1 if plan.count is None else plan.first + plan.count
        if store and not plan.adds_deals:
            self._stop = min(self._stop, store.seeds.stop)

    def run(self) -> Estimate:
        """Raises Interrupted after Ctrl-C."""
        started = time.perf_counter()
        try:
            if self._store:
                self._resume(self._store)
            ending = self._ending() or self._extend()
        except KeyboardInterrupt:
            ending = Ending.INTERRUPTED
        plan, totals = self._plan, self._totals
        estimate = Estimate(
            player=self._player,
            first_seed=None if plan.boards else plan.first,
            tally=totals.tally,
            confidence=plan.confidence,
            cpu_seconds=totals.seconds,
            replayed=totals.replayed,
            rechecks=rechecks(self._store, self._next_seed) if self._store else (),
            seconds=time.perf_counter() - started,
            precision=plan.precision,
            ending=ending,
        )
        if ending is Ending.INTERRUPTED:
            raise Interrupted(estimate)
        return estimate

    @property
    def _next_seed(self) -> int:
        return self._plan.first + self._totals.tally.deals

    def _resume(self, store: Writer) -> None:
        settings = self._player.settings
        try:
            if self._plan.recheck:
                self._revisit(store, Purpose.RECHECK, to_recheck(store, self._stop, settings, self._plan.sample))
            else:
                self._revisit(store, Purpose.RETRY, to_retry(store, self._stop, settings))
        except KeyboardInterrupt:
            self._count_stored(store)  # those deals are finished all the same
            raise
        self._count_stored(store)

    def _revisit(self, store: Writer, purpose: Purpose, seeds: list[int]) -> None:
        if not seeds:
            return
        # These are the hard deals, so each is a chunk of its own, and replaying every win costs next to nothing.
        chunks = (Chunk(range(seed, seed + 1), sample=[0]) for seed in seeds)
        with closing(self._pool.play(self._player, chunks)) as played:
            self._progress(Progress(purpose, 0, len(seeds)))
            for done, results in enumerate(played, 1):
                with uninterrupted():
                    store.add(purpose, results)
                self._progress(Progress(purpose, done, len(seeds)))

    def _count_stored(self, store: Writer) -> None:
        store.commit()
        for results in store.read(self._stop):
            with uninterrupted():
                self._count(results)

    def _extend(self) -> Ending:
        with closing(self._pool.play(self._player, self._chunks(self._next_seed))) as played:
            self._show_progress()
            while not (ending := self._ending()):
                results = next(played)
                with uninterrupted():  # or the store, the record and the count could disagree
                    if self._store:
                        self._store.add(Purpose.PLAY, results)
                    self._count(results)
                self._fresh.add(results)
                self._show_progress()
        return ending

    def _chunks(self, seed: int) -> Iterator[Chunk]:
        """Cut the seeds from `seed` on into chunks that last about as long as the pool likes."""
        first, fresh = self._plan.first, self._fresh
        while seed < self._stop:
            # Never more deals than the pace rests on, because a few easy deals say little about the next ones.
            size = int(fresh.tally.deals * self._pool.chunk_seconds / max(fresh.seconds, self._pool.chunk_seconds))
            stop = min(seed + max(size, 1), self._stop)
            if self._plan.precision is not None:
                stop = min(stop, first + next_look(seed - first))
            seeds, seed = range(seed, stop), stop
            yield Chunk(seeds, sample(seeds, first), self._plan.boards[seeds.start - first : stop - first])

    def _count(self, results: Results) -> None:
        self._record(results)
        self._totals.add(results)

    def _ending(self) -> Ending | None:
        precision, confidence = self._plan.precision, self._plan.confidence
        reason = None if precision is None else reason_to_stop(self._totals.tally, precision, confidence)
        return reason or (Ending.COUNT if self._next_seed == self._stop else None)

    def _show_progress(self) -> None:
        tally = self._totals.tally
        self._progress(Progress(Purpose.PLAY, tally.deals, self._plan.count, tally.interval(self._plan.confidence)))
