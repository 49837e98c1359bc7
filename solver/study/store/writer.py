"""Add to a store."""

import sqlite3
import sys
import time
from math import inf

import numpy as np

from solver.engine.settings import Settings
from solver.runtime.interrupts import uninterrupted
from solver.study.chunks import Played
from solver.study.request import Plan
from solver.study.store.layout import FORMAT, ChunkRow, PassRow, PlanRow, RevisitRow, TotalsRow, insert, search_columns
from solver.study.store.reader import Store
from solver.study.version import solver_version
from solver.study.win_rate import Purpose

COMMIT_SECONDS = 0.5
COMMIT_CPU_SECONDS = 10  # for results that arrive in a burst, after a slow deal held them up
READER_SECONDS = 2  # how long a commit waits for a reader before the study goes on without it
RETRY_SECONDS = 0.02


class Writer(Store):
    """A store that one run adds to. It always holds an open write transaction, which keeps other writers out.

    Nothing is committed until `begin`, not even an upgrade, so a run that adds nothing leaves the file as it was.
    """

    def __init__(self, database: sqlite3.Connection, settings: Settings) -> None:
        super().__init__(database, FORMAT)
        self._settings = settings
        self._unsaved: list[tuple[Purpose, Played]] = []
        self._unsaved_seconds = 0.0
        self._saved_at = time.monotonic()
        self._held_up = False  # by a reader, at the last commit
        self.begun = False

    def begin(self, plan: Plan) -> None:
        """Start adding to the store, by this plan."""
        self.begun, self.plan = True, plan
        insert(self._database, PlanRow.of(plan))
        self.save()

    def add(self, purpose: Purpose, played: Played) -> None:
        """Keep seeds that the store lacks, or one seed that was played again and replayed if won."""
        assert self.begun
        self._unsaved.append((purpose, played))
        self._unsaved_seconds += played.seconds
        if time.monotonic() - self._saved_at > COMMIT_SECONDS or self._unsaved_seconds > COMMIT_CPU_SECONDS:
            self.save()

    def save(self) -> None:
        if self.begun:
            self.commit()

    @uninterrupted()
    def commit(self) -> None:
        """If a reader is in the way, what was added stays in the transaction for the next commit."""
        self.write()
        if self._attempt("COMMIT", 0 if self._held_up else READER_SECONDS):
            self._held_up = False
            self._attempt("BEGIN IMMEDIATE", READER_SECONDS, required=True)
        elif not self._held_up:
            self._held_up = True
            print("Another program is reading the store. Results are saved once it lets go.", file=sys.stderr)
        self._saved_at = time.monotonic()

    def finish(self) -> None:
        """Commit what is left, however long a reader takes."""
        if self._database.in_transaction:  # a full disk ends it
            self.save()
            if self._held_up:
                self._attempt("COMMIT", inf)

    def _attempt(self, statement: str, seconds: float, required: bool = False) -> bool:
        """Try for so long. SQLite's own waiting would be deaf to Ctrl-C."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                self._database.execute(statement)
            except sqlite3.OperationalError as error:
                late = time.monotonic() >= deadline
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or (late and required):
                    raise
                if late:
                    return False
                time.sleep(RETRY_SECONDS)
            else:
                return True

    def write(self) -> None:
        """Put what was added into the open transaction."""
        unsaved, self._unsaved, self._unsaved_seconds = self._unsaved, [], 0.0
        if not unsaved:
            return
        try:
            stretches: list[list[Played]] = []  # of consecutive seeds
            for purpose, played in unsaved:
                if purpose is not Purpose.PLAY:
                    self._write_revisit(purpose, played)
                elif stretches and stretches[-1][-1].stop == played.first:
                    stretches[-1].append(played)
                else:
                    stretches.append([played])
            for stretch in stretches:
                self._write_chunk(stretch)
            insert(self._database, TotalsRow(self._deals, len(self._revisits)))
        except BaseException:
            self._database.rollback()  # rows without their totals would look like damage
            raise

    def _write_chunk(self, parts: list[Played]) -> None:
        rows, seconds = np.concatenate([part.rows for part in parts]), sum(part.seconds for part in parts)
        chunk = ChunkRow.of(parts[0].first - self._first, self._pass(Purpose.PLAY), seconds, rows)
        insert(self._database, chunk)
        self._count_work(chunk.pass_number, chunk.size, seconds)
        self._deals = max(self._deals, chunk.span.stop)

    def _write_revisit(self, purpose: Purpose, played: Played) -> None:
        outcome = played.rows[["verdict", "positions", "limit"]].item()
        revisit = RevisitRow(played.first - self._first, self._pass(purpose), played.seconds, *outcome)
        insert(self._database, revisit)
        self._count_work(revisit.pass_number, 1, played.seconds)
        self._revisits.append(revisit)

    def _pass(self, purpose: Purpose) -> int:
        """The number of this run's pass, which a resumed run shares."""
        new = PassRow(max(self._passes, default=0) + 1, purpose, solver_version(), *search_columns(self._settings))
        for row in self._passes.values():
            if row._replace(number=new.number) == new:
                return row.number
        insert(self._database, new)
        self._passes[new.number] = new
        return new.number
