"""Play deal after deal, and keep count in seed order."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from solver.engine.player import Player
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.rules import last_seed
from solver.runtime.interrupts import uninterrupted
from solver.study.chunks import Chunk, Played, Totals, sample
from solver.study.pool import Pool
from solver.study.request import Plan, Request
from solver.study.revisits import rechecks, to_recheck, to_retry
from solver.study.same_player import check_same_player
from solver.study.statistics import Ending, next_look, reason_to_stop
from solver.study.version import fingerprint
from solver.study.win_rate import Estimate, Interrupted, Progress, Purpose

if TYPE_CHECKING:
    from solver.study.store.writer import Writer


class Study:
    """One run: play stored deals again where that is due, count what is stored, then go on to new deals."""

    def __init__(
        self,
        request: Request,
        player: Player,
        pool: Pool,
        store: Writer | None,
        record: Callable[[Played], None],
        progress: Callable[[Progress], None],
    ) -> None:
        self._request, self._player, self._pool, self._store = request, player, pool, store
        self._record, self._progress = record, progress
        self._totals = Totals()  # from the first seed on
        self._fresh = Totals()  # of this run alone, which sets the pace
        self._stop = last_seed(request.first) + 1 if request.count is None else request.first + request.count
        if store and not request.adds_deals:
            self._stop = min(self._stop, store.seeds.stop)

    def run(self) -> Estimate:
        """Raises Interrupted after Ctrl-C."""
        started = time.perf_counter()
        interrupt = None
        try:
            if self._store:
                self._resume(self._store)
            ending = self._ending() or self._extend()
        except KeyboardInterrupt as error:
            ending, interrupt = Ending.INTERRUPTED, error
        request, totals = self._request, self._totals
        estimate = Estimate(
            player=self._player,
            fingerprint=self._store.fingerprint if self._store else fingerprint(self._player),
            versions=totals.versions,
            first_seed=request.first if request.boards is None else None,
            tally=totals.tally,
            confidence=request.confidence,
            cpu_seconds=totals.seconds,
            replayed=totals.replayed,
            rechecks=rechecks(self._store, self._next_seed) if self._store else (),
            confirmed_seeds=tuple(totals.confirmed_seeds),
            shortfalls=totals.shortfalls,
            seconds=time.perf_counter() - started,
            precision=request.precision,
            ending=ending,
        )
        if interrupt:
            raise Interrupted(estimate) from interrupt
        return estimate

    @property
    def _next_seed(self) -> int:
        return self._request.first + self._totals.tally.deals

    def _resume(self, store: Writer) -> None:
        settings = self._player.settings
        try:
            self._fill_gaps(store)
            if self._request.recheck:
                self._revisit(store, Purpose.RECHECK, to_recheck(store, self._stop, settings, self._request.sample))
            else:
                self._revisit(store, Purpose.RETRY, to_retry(store, self._stop, settings))
        except KeyboardInterrupt:
            self._count_stored(store)  # those deals are finished all the same
            raise
        self._count_stored(store)

    def _begin_work(self) -> None:
        """Make sure that this player may add to the store, and leave word there of how to resume this run."""
        store, request, settings = self._store, self._request, self._player.settings
        if not store or store.begun:
            return
        check_same_player(store, self._player, self._pool, self._progress)
        if self._stop > store.seeds.stop:
            store.begin(Plan(request.count, request.precision, request.confidence, settings))
        else:
            store.begin(store.plan if request.recheck else replace(store.plan, settings=settings))

    def _fill_gaps(self, store: Writer) -> None:
        gaps = [range(gap.start, min(gap.stop, self._stop)) for gap in store.gaps if gap.start < self._stop]
        if not gaps:
            return
        if self._request.recheck:  # whose settings are not meant for a first try
            raise BadInput("the store has lost deals to damage; resume the study without `recheck` first")
        self._begin_work()
        chunks = (chunk for gap in gaps for chunk in self._chunks(gap))
        with closing(self._pool.play(self._player, chunks)) as stream:
            for played in stream:
                with uninterrupted():
                    store.add(Purpose.PLAY, played)
                self._fresh.add(played)
                self._progress(Progress(Purpose.PLAY, self._fresh.tally.deals, sum(map(len, gaps))))
        store.save()

    def _revisit(self, store: Writer, purpose: Purpose, seeds: list[int]) -> None:
        if not seeds:
            return
        self._begin_work()
        # These are the hard deals, so each is a chunk of its own, and replaying every win costs next to nothing.
        chunks = (Chunk(range(seed, seed + 1), sample=[0]) for seed in seeds)
        with closing(self._pool.play(self._player, chunks)) as stream:
            self._progress(Progress(purpose, 0, len(seeds)))
            for done, played in enumerate(stream, 1):
                with uninterrupted():
                    store.add(purpose, played)
                self._progress(Progress(purpose, done, len(seeds)))

    def _count_stored(self, store: Writer) -> None:
        store.save()
        for played in store.read(self._stop):
            with uninterrupted():
                self._count(played)

    def _extend(self) -> Ending:
        self._begin_work()
        chunks = self._chunks(range(self._next_seed, self._stop))
        with closing(self._pool.play(self._player, chunks)) as stream:
            self._show_progress()
            for played in stream:
                with uninterrupted():  # or the store, the record and the count could disagree
                    if self._store:
                        self._store.add(Purpose.PLAY, played)
                    self._count(played)
                self._fresh.add(played)
                self._show_progress()
                if ending := self._ending():
                    return ending
        return Ending.COUNT  # the boards ran out

    def _chunks(self, seeds: range) -> Iterator[Chunk]:
        """Cut the seeds, or the boards that they number, into chunks that last about as long as the pool likes."""
        first, fresh, seed = self._request.first, self._fresh, seeds.start
        source = None if self._request.boards is None else iter(self._request.boards)
        while seed < seeds.stop:
            # Never more deals than the pace rests on, because a few easy deals say little about the next ones.
            size = int(fresh.tally.deals * self._pool.chunk_seconds / max(fresh.seconds, self._pool.chunk_seconds))
            stop = min(seed + max(size, 1), seeds.stop)
            if self._request.precision is not None:
                stop = min(stop, first + next_look(seed - first))
            boards: tuple[Board, ...] = ()
            if source is not None:
                boards = tuple(islice(source, stop - seed))
                if not boards:
                    return
                stop = seed + len(boards)
            yield Chunk(range(seed, stop), sample(range(seed, stop), first), boards)
            seed = stop

    def _count(self, played: Played) -> None:
        self._record(played)
        self._totals.add(played)

    def _ending(self) -> Ending | None:
        precision, confidence = self._request.precision, self._request.confidence
        reason = None if precision is None else reason_to_stop(self._totals.tally, precision, confidence)
        return reason or (Ending.COUNT if self._next_seed == self._stop else None)

    def _show_progress(self) -> None:
        tally = self._totals.tally
        self._progress(
            Progress(Purpose.PLAY, tally.deals, self._request.count, tally.interval(self._request.confidence))
        )
