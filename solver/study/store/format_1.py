"""Stores of format 1. They have no checksums, so their rows are held to what a study could have written."""

import math
import sqlite3
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from solver.game.rules import check_seeds
from solver.results.verdict import LIMITS, LOST, UNKNOWN, WON
from solver.study.store.layout import (
    FORMAT_2_CHANGES,
    RESULT,
    AnyRow,
    ChunkRow,
    Decoder,
    PassRow,
    RevisitRow,
    Row,
    StudyRow,
    TotalsRow,
    execute_all,
    insert,
)
from solver.study.win_rate import Purpose

_BUDGET, _UNRECORDED = LIMITS.index("budget"), LIMITS.index(None)
_OVERSHOOT = 2**32  # a blind game ignores the budget, but never takes this many positions
# The blind players of version 0.1.0, the only one to write this format. These never change.
FINGERPRINTS = {"greedy": "e9e392c634", "quick": "f99d5836b7", "normal": "43b3cb99cf", "strong": "c2dc43bdd1"}


class Format1Decoder(Decoder):
    """It must see the study first, and then the passes, because they say what is possible in the other rows."""

    def __init__(self) -> None:
        self._blind = False
        self._passes: dict[int, PassRow] = {}

    def decode(self, kind: type[AnyRow], values: Sequence[Any]) -> AnyRow | None:
        readers: dict[type, Any]
        readers = {StudyRow: self._study, PassRow: self._pass, ChunkRow: self._chunk, RevisitRow: self._revisit}
        try:
            return cast("AnyRow | None", readers[kind](*values))
        except (ValueError, TypeError, LookupError, OverflowError):  # damage can put any value in any column
            return None

    def _study(self, rules: str, name: str, strength: str | None, first_seed: str) -> StudyRow | None:
        row = StudyRow(rules, name, strength, first_seed, None if strength is None else FINGERPRINTS[strength])
        self._blind = strength is not None
        check_seeds(int(first_seed))
        return row if row.player.name == name else None

    def _pass(self, *values: Any) -> PassRow | None:
        row = PassRow(*values)
        if row.purpose in list(Purpose) and str.isprintable(row.version) and row.settings.budget:
            return self._passes.setdefault(row.number, row)
        return None

    def _chunk(self, deal: int, size: int, number: int, seconds: float, results: bytes) -> ChunkRow | None:
        rows, played_in = np.frombuffer(results, RESULT), self._passes[number]
        if played_in.purpose != Purpose.PLAY or len(rows) != size or not self._possible(deal, seconds, rows, played_in):
            return None
        return ChunkRow(deal, len(rows), number, seconds, results, _ran_out(rows, played_in).tobytes())

    def _revisit(self, deal: int, number: int, seconds: float, verdict: int, positions: int) -> RevisitRow | None:
        rows, played_in = np.array([(verdict, 0, positions)], RESULT), self._passes[number]
        if played_in.purpose == Purpose.PLAY or not self._possible(deal, seconds, rows, played_in):
            return None
        verdict, _, positions = rows.item()
        return RevisitRow(deal, number, seconds, verdict, positions, int(_ran_out(rows, played_in).sum()))

    def _possible(self, deal: int, seconds: float, rows: NDArray[np.void], played_in: PassRow) -> bool:
        verdicts, positions = rows["verdict"], rows["positions"]
        impossible = (verdicts > LOST) | (rows["replayed"] > (verdicts == WON))
        impossible |= (positions < 0) | (positions > (played_in.settings.budget or 0) + _OVERSHOOT)
        # Zeroed bytes read as deals that were given up unsearched. That takes a clock, and no opening search.
        if not (played_in.time_limit and played_in.engine == "dfs"):
            impossible |= (verdicts == UNKNOWN) & ((positions == 0) | self._blind)
        return isinstance(deal, int) and deal >= 0 and 0 <= seconds < math.inf and not impossible.any()


def claimed_span(values: Sequence[Any]) -> range | None:
    """The deals that a chunk held, even if its results are damaged. Nothing else tells how far the study got."""
    match values:
        case [int(deal), int(size), _, _, bytes(results)] if len(results) == size * RESULT.itemsize > 0:
            return range(deal, deal + size)
    return None


def _ran_out(rows: NDArray[np.void], played_in: PassRow) -> NDArray[np.uint8]:
    """The limit of each unknown deal. It was not kept, so only a spent budget shows."""
    spent = rows["positions"][rows["verdict"] == UNKNOWN] >= (played_in.settings.budget or 0)
    return np.where(spent, _BUDGET, _UNRECORDED).astype(np.uint8)


def upgrade(database: sqlite3.Connection) -> None:
    """Turn a sound store into format 2, inside the open transaction."""
    decoder = Format1Decoder()

    def rows(kind: type[AnyRow], query: str, *arguments: int) -> list[AnyRow]:
        return [row for values in database.execute(query, arguments) if (row := decoder.decode(kind, values))]

    revised: list[Row] = [*rows(StudyRow, "SELECT * FROM study"), *rows(PassRow, "SELECT * FROM passes")]
    revisits = rows(RevisitRow, "SELECT * FROM revisits ORDER BY rowid")
    execute_all(database, f"DELETE FROM study; DELETE FROM revisits; {FORMAT_2_CHANGES}")
    deals = 0
    while chunks := rows(ChunkRow, "SELECT deal, count, pass, seconds, results FROM chunks WHERE deal = ?", deals):
        insert(database, chunks[0])
        deals = chunks[0].span.stop
    for row in [*revised, *revisits, TotalsRow(deals, len(revisits))]:
        insert(database, row)
