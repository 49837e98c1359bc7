"""Read a store, after checking all of it."""

import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.chunks import Played, note_try
from solver.study.store.format_1 import Format1Decoder
from solver.study.store.layout import (
    FORMAT,
    RESULT,
    TABLES,
    AnyRow,
    ChunkRow,
    Decoder,
    PassRow,
    PlanRow,
    RevisitRow,
    StudyRow,
    TotalsRow,
    create_tables,
    plan_in,
)
from solver.study.win_rate import Pass, Purpose


class Damaged(Exception):
    """The file is not as a study left it."""


class Store:
    """A store as of its opening. From then on each query is short, so a reader does not hold up a running study.

    `gaps` are the stored seeds that damage took, and that no run has played again yet.
    """

    def __init__(self, database: sqlite3.Connection, version: int) -> None:
        self._database = database
        self._decoder = Decoder() if version == FORMAT else Format1Decoder()
        _expect(database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
        studies = list(self._all(StudyRow))
        _expect(len(studies) == 1)
        self.player, self._first = studies[0].player, int(studies[0].first_seed)
        self.fingerprint = studies[0].fingerprint
        self._passes = {row.number: row for row in self._all(PassRow)}
        self.plan = plan_in(list(self._all(PlanRow)) if version == FORMAT else [], self._passes.values())
        self._work: dict[int, tuple[int, float]] = defaultdict(lambda: (0, 0.0))  # deals and seconds of each pass
        self._revisits = list(self._all(RevisitRow))
        for revisit in self._revisits:
            self._count_work(revisit.pass_number, 1, revisit.seconds)
        spans: list[range] = []
        for chunk in self._all(ChunkRow):
            self._count_work(chunk.pass_number, chunk.size, chunk.seconds)
            if spans and spans[-1].stop == chunk.deal:
                spans.append(range(spans.pop().start, chunk.span.stop))
            else:
                spans.append(chunk.span)
        self._deals = spans[-1].stop if spans else 0
        if version == FORMAT:
            self._check_safeguards(studies)
        else:
            _expect(spans in ([], [range(self._deals)]))
        _expect(all(revisit.deal < self._deals for revisit in self._revisits))
        self.seeds = range(self._first, self._first + self._deals)
        self.gaps = missing(self.seeds, spans)

    @property
    def versions(self) -> tuple[str, ...]:
        """The versions of the solver that played or retried deals, oldest first."""
        return tuple({one.version: None for one in self.passes().values() if one.purpose is not Purpose.RECHECK})

    def read(self, stop: int, start: int | None = None) -> Iterator[Played]:
        """The best that is known of each stored seed below `stop`, as far as a gap. It may `start` at a gap's end."""
        deal, end = (start or self._first) - self._first, min(stop, self.seeds.stop) - self._first
        revisits = self._revisits_from(deal)
        while deal < end:
            chunk = self._chunk(deal)
            if chunk is None:
                _expect(any(self._first + deal in gap for gap in self.gaps))
                return
            first, rows, seconds, _ = Played(self._first + deal, chunk.unpack(), chunk.seconds).head(end - deal)
            made_in = self._passes[chunk.pass_number]
            note_try(rows, made_in.version, made_in.settings)
            while revisits and revisits[0].deal < deal + len(rows):
                revisit = revisits.popleft()
                self._amend(rows[revisit.deal - deal :][:1], revisit)
                if self._passes[revisit.pass_number].purpose == Purpose.RETRY:
                    seconds += revisit.seconds
            yield Played(first, rows, seconds)
            deal += len(rows)

    def verdicts(self, seeds: range, block: int) -> Iterator[NDArray[np.uint8]]:
        """The verdicts that `read` gives, so many seeds at a time. It is fast however small the stored chunks are."""
        revisits = self._revisits_from(seeds.start - self._first)
        query = """SELECT deal, results FROM chunks
            WHERE deal >= (SELECT max(deal) FROM chunks WHERE deal <= ?) AND deal < ? ORDER BY deal"""
        for seed in seeds[::block]:
            start, stop = seed - self._first, min(seed + block, seeds.stop) - self._first
            chunks = self._database.execute(query, (start, stop)).fetchall()
            _expect(bool(chunks))
            stored = np.frombuffer(b"".join(results for _, results in chunks), RESULT)
            verdicts = stored["verdict"][start - chunks[0][0] : stop - chunks[0][0]].copy()
            _expect(len(verdicts) == stop - start and verdicts.max() <= LOST)
            while revisits and revisits[0].deal < stop:
                revisit = revisits.popleft()
                if self._replaces(revisit, verdicts[revisit.deal - start]):
                    verdicts[revisit.deal - start] = revisit.verdict
            yield verdicts

    def passes(self) -> dict[int, Pass]:
        """Every pass by its number, oldest first."""
        return {
            number: Pass(Purpose(row.purpose), row.version, row.settings, *self._work[number])
            for number, row in self._passes.items()
            if number in self._work
        }

    def first_pass(self, seed: int) -> int:
        """The pass that first played a seed."""
        query = "SELECT pass FROM chunks WHERE deal <= ? ORDER BY deal DESC LIMIT 1"
        [(number,)] = self._database.execute(query, (seed - self._first,))
        return int(number)

    def revisits(self, number: int) -> dict[int, int]:
        """How each seed ended in one pass of retries or rechecks."""
        return {self._first + row.deal: row.verdict for row in self._revisits if row.pass_number == number}

    def _revisits_from(self, deal: int) -> deque[RevisitRow]:
        return deque(sorted((row for row in self._revisits if row.deal >= deal), key=lambda row: row.deal))

    def _replaces(self, revisit: RevisitRow, verdict: int) -> bool:
        """A recheck that meets a limit says nothing against the first proof. Only a win does."""
        retried = self._passes[revisit.pass_number].purpose == Purpose.RETRY
        return revisit.verdict == WON or (verdict == UNKNOWN and (revisit.verdict == LOST or retried))

    def _amend(self, row: np.ndarray[Any, Any], revisit: RevisitRow) -> None:
        made_in = self._passes[revisit.pass_number]
        if self._replaces(revisit, row["verdict"].item()):
            row.fill(0)
            row["verdict"], row["positions"], row["limit"] = revisit.verdict, revisit.positions, revisit.ran_out
            row["replayed"] = revisit.verdict == WON
            note_try(row, made_in.version, made_in.settings)
        if made_in.purpose == Purpose.RECHECK and not made_in.pruning and row["verdict"] == revisit.verdict == LOST:
            row["confirmed"] = True

    def _count_work(self, number: int, deals: int, seconds: float) -> None:
        _expect(number in self._passes)
        deals_before, seconds_before = self._work[number]
        self._work[number] = deals_before + deals, seconds_before + seconds

    def _check_safeguards(self, studies: list[StudyRow]) -> None:
        with closing(sqlite3.connect(":memory:")) as model:
            create_tables(model)
            _expect(_columns(self._database) == _columns(model))
        _expect(list(self._all(StudyRow, spare=True)) == studies)
        _expect(sorted(self._all(PassRow, spare=True)) == list(self._passes.values()))
        totals = list(self._all(TotalsRow))
        _expect(len(totals) == 1 and totals[0].deals >= self._deals and totals[0].revisits == len(self._revisits))
        self._deals = totals[0].deals

    def _chunk(self, deal: int) -> ChunkRow | None:
        found = self._database.execute("SELECT * FROM chunks WHERE deal = ?", (deal,)).fetchall()
        if not found:
            return None
        # A run may have upgraded the store since it was opened.
        return Decoder().decode(ChunkRow, found[0]) or self._decode(ChunkRow, found[0])

    def _all(self, kind: type[AnyRow], spare: bool = False) -> Iterator[AnyRow]:
        with closing(self._database.execute(f"SELECT * FROM {TABLES[kind][spare]} ORDER BY rowid")) as found:
            yield from (self._decode(kind, values) for values in found)

    def _decode(self, kind: type[AnyRow], values: Sequence[Any]) -> AnyRow:
        row = self._decoder.decode(kind, values)
        if row is None:
            raise Damaged
        return row


def missing(seeds: range, spans: Iterable[range]) -> list[range]:
    """The seeds that no span covers. Spans are in order, and count deals from 0."""
    gaps, covered = [], 0
    for span in spans:
        gaps.append(seeds[covered : span.start])
        covered = span.stop
    return [gap for gap in (*gaps, seeds[covered:]) if gap]


def _columns(database: sqlite3.Connection) -> list[Any]:
    return [database.execute(f"PRAGMA table_info({name})").fetchall() for names in TABLES.values() for name in names]


def _expect(sound: bool) -> None:
    if not sound:
        raise Damaged
