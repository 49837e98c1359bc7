"""A study's results in one SQLite file. Rows are only ever added, so the file is also the study's audit trail."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np

from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.errors import BadInput, SolverError
from solver.game.rules import Rules
from solver.results.verdict import WON
from solver.study.chunks import ROW, Played
from solver.study.version import solver_version
from solver.study.win_rate import Pass, Purpose

APPLICATION_ID = int.from_bytes(b"SPDR")
FORMAT = 1

WAIT_SECONDS = 10  # for a commit and a reader to let each other finish
COMMIT_SECONDS = 0.5
COMMIT_CPU_SECONDS = 10  # for results that arrive in a burst, after a slow deal held them up

# Seeds outgrow SQLite's integers, so `deal` counts from 0 at the study's first seed.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE study (rules TEXT, player TEXT, strength TEXT, first_seed TEXT);
CREATE TABLE passes (
    pass INTEGER PRIMARY KEY, purpose TEXT, version TEXT,
    budget INTEGER, time_limit REAL, memory INTEGER, engine TEXT, pruning INTEGER
);
CREATE TABLE chunks (deal INTEGER PRIMARY KEY, count INTEGER, pass INTEGER, seconds REAL, results BLOB);
CREATE TABLE revisits (deal INTEGER, pass INTEGER, seconds REAL, verdict INTEGER, positions INTEGER);
CREATE INDEX revisits_by_deal ON revisits (deal)
"""


class Store:
    """A store, open for reading. Each query is short, so a reader does not hold up a running study."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        [(rules, strength, first)] = database.execute("SELECT rules, strength, first_seed FROM study")
        self.player = Player(Rules(**json.loads(rules)), strength=strength)
        self._first = int(first)
        [(count,)] = database.execute("SELECT coalesce(sum(count), 0) FROM chunks")
        self.seeds = range(self._first, self._first + count)  # as of opening

    def read(self, stop: int) -> Iterator[Played]:
        """The best that is known of each stored seed below `stop`."""
        seed = self._first
        while seed < min(stop, self.seeds.stop):
            results = self._chunk(seed - self._first, stop - seed)
            yield results
            seed += len(results.rows)

    def passes(self) -> dict[int, Pass]:
        """Every pass by its number, oldest first."""
        found = self._database.execute(
            "SELECT pass, purpose, version, budget, time_limit, memory, engine, pruning, sum(count), sum(seconds)"
            " FROM (SELECT pass, count, seconds FROM chunks UNION ALL SELECT pass, 1, seconds FROM revisits)"
            " JOIN passes USING (pass) GROUP BY pass ORDER BY pass"
        )
        return {
            number: Pass(Purpose(purpose), version, Settings(budget, limit, memory, engine, bool(pruning)), *work)
            for number, purpose, version, budget, limit, memory, engine, pruning, *work in found.fetchall()
        }

    def first_pass(self, seed: int) -> int:
        """The pass that first played a seed."""
        query = "SELECT pass FROM chunks WHERE deal <= ? ORDER BY deal DESC LIMIT 1"
        [(number,)] = self._database.execute(query, (seed - self._first,))
        return int(number)

    def revisits(self, number: int) -> dict[int, int]:
        """How each seed ended in one pass of retries or rechecks."""
        found = self._database.execute("SELECT deal, verdict FROM revisits WHERE pass = ?", (number,))
        return {self._first + deal: verdict for deal, verdict in found.fetchall()}

    def _chunk(self, start: int, most: int) -> Played:
        query = "SELECT results, seconds FROM chunks WHERE deal = ? AND length(results) = count * ?"
        found = self._database.execute(query, (start, ROW.itemsize)).fetchall()
        if not found:
            raise BadInput(f"the store is damaged: the chunk at seed {self._first + start} is missing or cut short")
        [(blob, seconds)] = found
        first, rows, seconds = Played(self._first + start, np.frombuffer(blob, ROW).copy(), seconds).head(most)
        revisits = self._database.execute(
            "SELECT deal, purpose, seconds, verdict, positions FROM revisits JOIN passes USING (pass)"
            " WHERE deal >= ? AND deal < ? ORDER BY revisits.rowid",
            (start, start + len(rows)),
        )
        for deal, purpose, spent, verdict, positions in revisits.fetchall():
            if purpose == Purpose.RETRY:
                seconds += spent
            # A recheck that meets a limit says nothing against the first proof. Only a win does.
            if purpose == Purpose.RETRY or verdict == WON:
                rows[deal - start] = verdict, verdict == WON, positions
        return Played(first, rows, seconds)


class Writer(Store):
    """A store that one run adds to. It always holds an open write transaction, which keeps other writers out."""

    def __init__(self, database: sqlite3.Connection, settings: Settings) -> None:
        super().__init__(database)
        self._settings = settings
        self._unsaved: list[tuple[Purpose, Played]] = []
        self._unsaved_seconds = 0.0
        self._saved_at = time.monotonic()

    def add(self, purpose: Purpose, results: Played) -> None:
        """Keep the next seeds of the range, or one seed that was played again and replayed if won."""
        self._unsaved.append((purpose, results))
        self._unsaved_seconds += results.seconds
        if time.monotonic() - self._saved_at > COMMIT_SECONDS or self._unsaved_seconds > COMMIT_CPU_SECONDS:
            self.commit()

    def commit(self) -> None:
        unsaved, self._unsaved, self._unsaved_seconds = self._unsaved, [], 0.0
        if not unsaved:
            return
        for purpose, (seed, rows, seconds) in unsaved:
            if purpose is not Purpose.PLAY:
                verdict, _, positions = rows.item()
                self._insert("revisits", seed - self._first, self._pass(purpose), seconds, verdict, positions)
        if new := [results for purpose, results in unsaved if purpose is Purpose.PLAY]:
            blob, seconds = b"".join(part.rows.tobytes() for part in new), sum(part.seconds for part in new)
            start, count = new[0].first - self._first, len(blob) // ROW.itemsize
            self._insert("chunks", start, count, self._pass(Purpose.PLAY), seconds, blob)
        _commit(self._database)
        self._saved_at = time.monotonic()

    def _pass(self, purpose: Purpose) -> int:
        """The number of this run's pass, which a resumed run shares."""
        settings = self._settings
        values = purpose, solver_version(), settings.budget, settings.time_limit, settings.memory, settings.engine
        query = (
            "SELECT pass FROM passes"
            " WHERE (purpose, version, budget, time_limit, memory, engine, pruning) IS (?, ?, ?, ?, ?, ?, ?)"
        )
        found = self._database.execute(query, (*values, settings.pruning)).fetchall()
        return int(found[0][0]) if found else self._insert("passes", None, *values, settings.pruning)

    def _insert(self, table: str, *values: object) -> int:
        return (
            self._database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values).lastrowid or 0
        )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open a store to read it, even while a study writes to it."""
    with _connect(path, create=False) as database:
        _check_format(database, path)
        yield Store(database)


@contextmanager
def open_writer(path: Path, player: Player, first_seed: int, create: bool) -> Iterator[Writer]:
    """Open the store of this study for adding to it. A refusal changes nothing, and any exit saves what was added."""
    with _connect(path, create) as database:
        _lock(database)
        if create and path.stat().st_size == 0:
            for statement in SCHEMA.split(";"):
                database.execute(statement)
            study = json.dumps(asdict(player.rules)), player.name, player.strength, str(first_seed)
            database.execute("INSERT INTO study VALUES (?, ?, ?, ?)", study)
            _commit(database)
        _check_format(database, path)
        store = Writer(database, player.settings)
        if difference := _difference(store, player, first_seed):
            raise BadInput(f"{path} holds another study, {difference}; match it, or name another --store")
        try:
            yield store
        finally:
            store.commit()


@contextmanager
def _connect(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    """Connect, and put into plain words whatever SQLite raises until the block ends."""
    if not create and not path.exists():
        raise BadInput(f"there is no store at {path}")
    try:
        # The path is made absolute so that a name such as ":memory:" means a file like any other.
        with closing(sqlite3.connect(path.absolute(), timeout=WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # errors of the Python module have no code
            case sqlite3.SQLITE_NOTADB:
                raise BadInput(f"{path} is not a spidersolve store") from None
            case sqlite3.SQLITE_BUSY:
                raise BadInput(f"{path} is in use by another run or program; wait for it to end") from None
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                advice = "What is stored is safe: check the disk's free space, and the same command resumes"
                raise SolverError(f"cannot use {path}: {error}. {advice}") from None
            case _:
                raise BadInput(f"cannot use {path} as a store: {error}") from None


def _lock(database: sqlite3.Connection) -> None:
    """Become the only writer, or fail at once. Another writer lets go for an instant at each commit, so ask twice."""
    database.execute("PRAGMA busy_timeout = 0")
    database.execute("BEGIN IMMEDIATE")
    database.rollback()
    time.sleep(0.02)
    database.execute("BEGIN IMMEDIATE")
    database.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")


def _commit(database: sqlite3.Connection) -> None:
    database.commit()
    database.execute("BEGIN IMMEDIATE")


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    [(application, version)] = database.execute("SELECT * FROM pragma_application_id, pragma_user_version")
    if application != APPLICATION_ID:
        raise BadInput(f"{path} is not a spidersolve store")
    if version > FORMAT:
        raise BadInput(f"{path} is in store format {version}, and this spidersolve reads format {FORMAT}; upgrade it")


def _difference(store: Store, player: Player, first_seed: int) -> str | None:
    """The first thing that sets the stored study apart from this one."""

    def traits(who: Player, seed: int) -> dict[str, object]:
        rules = asdict(who.rules)
        return {"game": rules.pop("name"), **rules, "player": who.name, "strength": who.strength, "first seed": seed}

    stored, wanted = traits(store.player, store.seeds.start), traits(player, first_seed)
    return next((f"with {key} {stored[key]}, not {wanted[key]}" for key in stored if stored[key] != wanted[key]), None)
