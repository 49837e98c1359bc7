"""The tables of a store and the rows that they hold. Each row ends in a checksum, because SQLite has none."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from solver.engine.player import Player
from solver.engine.settings import Settings
from solver.game.rules import Rules
from solver.results.verdict import UNKNOWN
from solver.study.chunks import DEAL
from solver.study.request import Plan
from solver.study.version import fingerprint
from solver.study.win_rate import Purpose

APPLICATION_ID = int.from_bytes(b"SPDR")
FORMAT = 2
PAGE_SIZE = 4096

# Seeds outgrow SQLite's integers, so `deal` counts from 0 at the study's first seed.
FORMAT_1_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE study (rules TEXT, player TEXT, strength TEXT, first_seed TEXT);
CREATE TABLE passes (
    pass INTEGER PRIMARY KEY, purpose TEXT, version TEXT,
    budget INTEGER, time_limit REAL, memory INTEGER, engine TEXT, pruning INTEGER
);
CREATE TABLE chunks (deal INTEGER PRIMARY KEY, count INTEGER, pass INTEGER, seconds REAL, results BLOB);
CREATE TABLE revisits (deal INTEGER, pass INTEGER, seconds REAL, verdict INTEGER, positions INTEGER);
CREATE INDEX revisits_by_deal ON revisits (deal)
"""
# No deal makes sense without its study and its pass, so those have spares, on other pages.
FORMAT_2_CHANGES = f"""
PRAGMA user_version = {FORMAT};
ALTER TABLE study ADD COLUMN fingerprint TEXT;
ALTER TABLE study ADD COLUMN checksum INTEGER;
ALTER TABLE passes ADD COLUMN checksum INTEGER;
ALTER TABLE chunks ADD COLUMN ran_out BLOB;
ALTER TABLE chunks ADD COLUMN checksum INTEGER;
ALTER TABLE revisits ADD COLUMN ran_out INTEGER;
ALTER TABLE revisits ADD COLUMN checksum INTEGER;
CREATE TABLE totals (deals INTEGER, revisits INTEGER, checksum INTEGER);
CREATE TABLE plan (
    count TEXT, precision REAL, confidence REAL,
    budget INTEGER, time_limit REAL, memory INTEGER, engine TEXT, pruning INTEGER, checksum INTEGER
);
CREATE TABLE spare_study AS SELECT * FROM study WHERE 0;
CREATE TABLE spare_passes AS SELECT * FROM passes WHERE 0
"""

RESULT = np.dtype([("verdict", "u1"), ("replayed", "u1"), ("positions", "<i8")])  # one deal in a chunk's `results`


class StudyRow(NamedTuple):
    rules: str
    player_name: str
    strength: str | None
    first_seed: str
    fingerprint: str | None

    @classmethod
    def of(cls, player: Player, first_seed: int) -> "StudyRow":
        return cls(json.dumps(asdict(player.rules)), player.name, player.strength, str(first_seed), fingerprint(player))

    @property
    def player(self) -> Player:
        return Player(Rules(**json.loads(self.rules)), strength=self.strength)


class PassRow(NamedTuple):
    number: int
    purpose: str
    version: str
    budget: int | None
    time_limit: float | None
    memory: int
    engine: Any
    pruning: int

    @property
    def settings(self) -> Settings:
        return Settings(self.budget, self.time_limit, self.memory, self.engine, bool(self.pruning))


class ChunkRow(NamedTuple):
    """Consecutive deals. `ran_out` has a byte for each unknown one, which indexes LIMITS."""

    deal: int
    size: int
    pass_number: int
    seconds: float
    results: bytes
    ran_out: bytes

    @classmethod
    def of(cls, deal: int, pass_number: int, seconds: float, rows: NDArray[np.void]) -> "ChunkRow":
        results = rows[list(RESULT.names or ())].astype(RESULT).tobytes()
        return cls(deal, len(rows), pass_number, seconds, results, rows["limit"][rows["verdict"] == UNKNOWN].tobytes())

    @property
    def span(self) -> range:
        return range(self.deal, self.deal + self.size)

    def unpack(self) -> NDArray[np.void]:
        rows = np.zeros(self.size, DEAL)
        rows[list(RESULT.names or ())] = np.frombuffer(self.results, RESULT)
        rows["limit"][rows["verdict"] == UNKNOWN] = np.frombuffer(self.ran_out, np.uint8)
        return rows


class RevisitRow(NamedTuple):
    """One retry or recheck."""

    deal: int
    pass_number: int
    seconds: float
    verdict: int
    positions: int
    ran_out: int


class TotalsRow(NamedTuple):
    """What the store should hold, so that a row cannot vanish unnoticed."""

    deals: int
    revisits: int


class PlanRow(NamedTuple):
    deals: str | None
    precision: float | None
    confidence: float
    budget: int | None
    time_limit: float | None
    memory: int
    engine: Any
    pruning: int

    @classmethod
    def of(cls, plan: Plan) -> "PlanRow":
        deals = None if plan.count is None else str(plan.count)
        precision = None if plan.precision is None else float(plan.precision)
        return cls(deals, precision, float(plan.confidence), *search_columns(plan.settings))

    @property
    def plan(self) -> Plan:
        settings = Settings(self.budget, self.time_limit, self.memory, self.engine, bool(self.pruning))
        return Plan(None if self.deals is None else int(self.deals), self.precision, self.confidence, settings)


def search_columns(settings: Settings) -> tuple[int | None, float | None, int, str, int]:
    return settings.budget, settings.time_limit, settings.memory, settings.engine, settings.pruning


def plan_in(plans: Sequence[PlanRow], passes: Iterable[PassRow]) -> Plan:
    """The plan on record. Without one, the limits are still known: they are the last that were played with."""
    if plans:
        return plans[-1].plan
    played = [row for row in passes if row.purpose != Purpose.RECHECK]
    return Plan(settings=max(played).settings) if played else Plan()


Row = StudyRow | PassRow | ChunkRow | RevisitRow | TotalsRow | PlanRow
AnyRow = TypeVar("AnyRow", bound=Row)

TABLES: dict[type, tuple[str, ...]] = {
    StudyRow: ("study", "spare_study"),
    PassRow: ("passes", "spare_passes"),
    ChunkRow: ("chunks",),
    RevisitRow: ("revisits",),
    TotalsRow: ("totals",),
    PlanRow: ("plan",),
}


class Decoder:
    """Tells sound rows from damaged ones."""

    def decode(self, kind: type[AnyRow], values: Sequence[Any]) -> AnyRow | None:
        """The row of this kind that the values make, if they make a sound one."""
        if len(values) == len(kind._fields) + 1 and values[-1] == _checksum(kind, values[:-1]):
            return kind(*values[:-1])
        return None


def _checksum(kind: type, values: Sequence[object]) -> int:
    checksum = 0
    for value in (TABLES[kind][0], *values):
        if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
            value = int(value)  # SQLite may hand back either type
        checksum = zlib.crc32(b"\0", zlib.crc32(value if isinstance(value, bytes) else str(value).encode(), checksum))
    return checksum


def insert(database: sqlite3.Connection, row: Row) -> None:
    """Add a row. It replaces the same chunk or pass, and any earlier totals or plan."""
    for table in TABLES[type(row)]:
        if isinstance(row, TotalsRow | PlanRow):
            database.execute(f"DELETE FROM {table}")
        database.execute(f"REPLACE INTO {table} VALUES ({'?, ' * len(row)}?)", (*row, _checksum(type(row), row)))


def execute_all(database: sqlite3.Connection, statements: str) -> None:
    """Unlike `executescript`, this stays inside the open transaction."""
    for statement in statements.split(";"):
        database.execute(statement)


def create_tables(database: sqlite3.Connection) -> None:
    execute_all(database, FORMAT_1_SCHEMA)
    execute_all(database, FORMAT_2_CHANGES)
