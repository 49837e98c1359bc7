"""What is left of a damaged store, and a sound store made from that."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import count
from pathlib import Path

from solver.runtime.interrupts import uninterrupted
from solver.study.store.format_1 import Format1Decoder, claimed_span
from solver.study.store.layout import (
    AnyRow,
    ChunkRow,
    Decoder,
    PassRow,
    PlanRow,
    RevisitRow,
    Row,
    StudyRow,
    TotalsRow,
    create_tables,
    insert,
    plan_in,
)
from solver.study.store.pages import leaf_rows
from solver.study.store.reader import missing

FIRST_PAGES = 16  # of a file that may be anything, only so many are searched for a study


class Salvage:
    """The sound rows of a damaged file. `gaps` are the seeds that it has lost, and `lost_revisits` counts the rest."""

    def __init__(self, path: Path, decoder: Decoder, study: StudyRow) -> None:
        self._path, self._decoder, self.study = path, decoder, study
        self._passes = {row.number: row for _, row in self._find(PassRow)}
        self.plan = plan_in([row for _, row in self._find(PlanRow)], self._passes.values())
        # Whether each chunk that was found can be kept.
        found = {chunk.span: chunk.pass_number in self._passes for _, chunk in self._find(ChunkRow)}
        checksummed = not isinstance(decoder, Format1Decoder)
        if not checksummed:
            found = {span: False for _, values in leaf_rows(path) if (span := claimed_span(values))} | found
        spans = _in_line(list(found), checksummed)
        revisits = dict(self._find(RevisitRow))
        totals = max((row for _, row in self._find(TotalsRow)), default=TotalsRow(0, 0))
        self._deals = max(totals.deals, spans[-1].stop if spans else 0)
        self._spans = [span for span in spans if found[span]]
        self._revisits = [
            row for _, row in sorted(revisits.items()) if row.pass_number in self._passes and row.deal < self._deals
        ]
        self.seeds = range(int(study.first_seed), int(study.first_seed) + self._deals)
        self.gaps = missing(self.seeds, self._spans)
        self.lost_revisits = max(totals.revisits, *revisits, 0) - len(self._revisits)
        self.knows_its_size = totals.deals > 0

    @classmethod
    def of(cls, path: Path, marked: bool) -> "Salvage | None":
        """None if no study can be found in the file. One that is `marked` as a store is searched to its end."""
        for decoder in (Decoder(), Format1Decoder()):
            for _, values in leaf_rows(path, None if marked else FIRST_PAGES):
                if study := decoder.decode(StudyRow, values):
                    return cls(path, decoder, study)
        return None

    def rebuild(self) -> Path:
        """Put a sound store in the file's place. Returns the name under which the damaged one is kept."""
        path = self._path.resolve()
        draft = path.with_name(f"{path.name}.mending")
        names = (path.with_name(f"{path.name}.damaged{number if number > 1 else ''}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        draft.write_bytes(b"")  # a killed run may have left one
        try:
            shutil.copymode(path, draft)
            with closing(sqlite3.connect(draft, isolation_level=None)) as database:
                self._fill(database)
            with uninterrupted():
                path.rename(kept)
                draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
        return kept

    def _fill(self, database: sqlite3.Connection) -> None:
        database.execute("BEGIN")
        create_tables(database)
        rows: list[Row] = [self.study, PlanRow.of(self.plan), *self._passes.values(), *self._revisits]
        rows.append(TotalsRow(self._deals, len(self._revisits)))
        for row in rows:
            insert(database, row)
        wanted = set(self._spans)
        for _, chunk in self._find(ChunkRow):
            if chunk.span in wanted:
                insert(database, chunk)
        database.commit()

    def _find(self, kind: type[AnyRow]) -> Iterator[tuple[int, AnyRow]]:
        for rowid, values in leaf_rows(self._path):
            if row := self._decoder.decode(kind, values):
                yield rowid, row


def _in_line(spans: list[range], checksummed: bool) -> list[range]:
    """The spans in order, with no overlap. Without a checksum, only a neighbour shows that a span is in its place."""
    starts, stops = {span.start for span in spans}, {0, *(span.stop for span in spans)}
    kept: list[range] = []
    for span in sorted(spans, key=lambda span: span.start):
        if (checksummed or span.start in stops or span.stop in starts) and (not kept or span.start >= kept[-1].stop):
            kept.append(span)
    return kept
