"""Open a store's file, and say in plain words what is wrong with it."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from solver.engine.player import Player
from solver.formats.numbers import format_seed
from solver.formats.words import plural
from solver.game.errors import BadInput, SolverError
from solver.study.request import Plan
from solver.study.store.format_1 import upgrade
from solver.study.store.layout import APPLICATION_ID, FORMAT, PAGE_SIZE, StudyRow, TotalsRow, create_tables, insert
from solver.study.store.reader import Damaged, Store
from solver.study.store.salvage import Salvage
from solver.study.store.writer import Writer

WAIT_SECONDS = 10  # for a commit to let a reader in
LAST_FORMAT = 255  # a higher number is damage
GAPS_SHOWN = 5
_REMEDY = "resume the study with 'spidersolve estimate', which mends the store and plays what was lost again"


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open a store to read it, even while a study writes to it. A damaged one is refused."""
    try:
        with _connect(path, create=False) as database:
            store = _read(database, path)
            if store.gaps:
                raise BadInput(f"{path} is damaged: {_describe_gaps(store.gaps)}; {_REMEDY}")
            yield store
    except Damaged:
        raise BadInput(f"{path} is damaged: {_describe_loss(_salvage(path))}; {_REMEDY}") from None


def stored_study(path: Path) -> tuple[Player, int, Plan]:
    """A store's player, first seed and plan, even if it is damaged."""
    try:
        with _connect(path, create=False) as database:
            store = _read(database, path)
            return store.player, store.seeds.start, store.plan
    except Damaged:
        salvage = _salvage(path)
        return salvage.study.player, salvage.seeds.start, salvage.plan


def _read(database: sqlite3.Connection, path: Path) -> Store:
    database.execute("BEGIN")
    store = Store(database, _format(database, path))
    database.rollback()
    return store


@contextmanager
def open_writer(path: Path, player: Player, first_seed: int, create: bool) -> Iterator[Writer]:
    """Open the store of this study for adding to it, mended and upgraded if need be.

    A refusal changes nothing, and any exit saves what was added.
    """
    try:
        with ExitStack() as stack:
            try:
                store = stack.enter_context(_open_sound(path, player, first_seed, create))
            except Damaged:
                _mend(path, player, first_seed)
                store = stack.enter_context(_open_sound(path, player, first_seed, create))
            else:
                if store.gaps:
                    print(f"{path} is damaged: {_describe_gaps(store.gaps)}.", file=sys.stderr)
            yield store
    except Damaged:
        raise SolverError(f"{path} was damaged during the run; {_REMEDY}") from None


@contextmanager
def _open_sound(path: Path, player: Player, first_seed: int, create: bool) -> Iterator[Writer]:
    # On a Mac's exFAT drive, SQLite writes the header's first byte into an empty file.
    if path.is_file() and path.stat().st_size == 1 and path.read_bytes() != b"S":
        raise Damaged
    with _connect(path, create) as database:
        database.execute("PRAGMA busy_timeout = 0")  # a Writer does its own waiting
        if create:
            database.execute(f"PRAGMA page_size = {PAGE_SIZE}")
        _lock(database)
        if new := create and path.stat().st_size <= 1:
            create_tables(database)
            insert(database, StudyRow.of(player, first_seed))
            insert(database, TotalsRow(0, 0))
        if (version := _format(database, path)) < FORMAT:
            Store(database, version)  # or damage would get a checksum
            upgrade(database)
        store = Writer(database, player.settings)
        _check_same_study(path, store.player, store.seeds.start, player, first_seed)
        try:
            if new:
                store.commit()
            yield store
        finally:
            store.finish()


def _mend(path: Path, player: Player, first_seed: int) -> None:
    salvage = _salvage(path)
    _check_same_study(path, salvage.study.player, salvage.seeds.start, player, first_seed)
    with _explained(path):
        kept = salvage.rebuild()
    loss = _describe_loss(salvage)
    print(f"{path} was damaged: {loss}. It is mended, and the damaged file is kept as {kept.name}.", file=sys.stderr)


def _salvage(path: Path) -> Salvage:
    with path.open("rb") as file:
        start = file.read(72)
    marked = int.from_bytes(start[68:]) == APPLICATION_ID  # where SQLite's header keeps it
    if salvage := Salvage.of(path, marked):
        return salvage
    if marked:
        raise BadInput(f"{path} is damaged, and no longer says which study it holds; start again with another `store`")
    if b"verdict" in start:
        raise BadInput(
            f"{path} is a table of results, not a spidersolve store. Studies of seeds are kept by "
            "'spidersolve estimate --store FILE', and studies of boards cannot be"
        )
    raise BadInput(f"{path} is not a spidersolve store, or is damaged beyond recognition")


@contextmanager
def _connect(path: Path, create: bool) -> Iterator[sqlite3.Connection]:
    if not create and not path.exists():
        raise BadInput(f"there is no store at {path}")
    # The path is made absolute so that a name such as ":memory:" means a file like any other.
    with _explained(path), closing(sqlite3.connect(path.absolute(), WAIT_SECONDS, isolation_level=None)) as database:
        yield database


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Put into plain words whatever SQLite raises until the block ends."""
    try:
        yield
    except UnicodeDecodeError:  # of a garbled name in the schema
        raise Damaged from None
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)  # text that cannot be decoded has no code
        if code == sqlite3.SQLITE_READONLY and os.access(path, os.W_OK):  # it is the header that says so
            raise Damaged from None
        match code & 0xFF:
            case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR | sqlite3.SQLITE_TOOBIG:
                raise Damaged from None
            case sqlite3.SQLITE_BUSY:
                raise BadInput(f"{path} is in use by another run or program; wait for it to end") from None
            case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                advice = "What is stored is safe: check the disk's free space, and the same command resumes"
                raise SolverError(f"cannot use {path}: {error}. {advice}") from None
            case _:
                raise BadInput(f"cannot use {path} as a store: {error}") from None


def _lock(database: sqlite3.Connection) -> None:
    """Become the only writer, or fail at once. Another writer lets go for an instant at each commit, so ask twice."""
    database.execute("BEGIN IMMEDIATE")
    database.rollback()
    time.sleep(0.02)
    database.execute("BEGIN IMMEDIATE")


def _format(database: sqlite3.Connection, path: Path) -> int:
    [(application, version)] = database.execute("SELECT * FROM pragma_application_id, pragma_user_version")
    if application != APPLICATION_ID or not 1 <= version <= LAST_FORMAT:
        raise Damaged  # or another program's, which a salvage tells
    if version > FORMAT:
        raise BadInput(
            f"{path} is in store format {version}, unless it is damaged, "
            f"and this spidersolve reads format {FORMAT}; upgrade it"
        )
    return int(version)


def _describe_loss(salvage: Salvage) -> str:
    losses = [_describe_gaps(salvage.gaps)] if salvage.gaps else []
    if salvage.lost_revisits:
        losses.append(f"{salvage.lost_revisits:,} of its retries and rechecks are lost")
    if not salvage.knows_its_size:
        losses.append(f"any seeds that it held from {format_seed(salvage.seeds.stop)} on are lost")
    return ", and ".join(losses) or "no result is lost"


def _describe_gaps(gaps: list[range]) -> str:
    shown = ", ".join(f"{format_seed(gap[0])} to {format_seed(gap[-1])}" for gap in gaps[:GAPS_SHOWN])
    rest = f" and {plural(len(gaps) - GAPS_SHOWN, 'more range')}" if gaps[GAPS_SHOWN:] else ""
    return f"seeds {shown}{rest} are lost"


def _check_same_study(path: Path, stored_player: Player, stored_seed: int, player: Player, first_seed: int) -> None:
    def traits(who: Player, seed: int) -> dict[str, object]:
        rules = asdict(who.rules)
        about = {"player": who.name, "strength": who.strength, "first seed": format_seed(seed)}
        return {"game": rules.pop("name"), **rules, **about}

    stored, wanted = traits(stored_player, stored_seed), traits(player, first_seed)
    for key in stored:
        if stored[key] != wanted[key]:
            difference = f"with {key} {stored[key]}, not {wanted[key]}"
            raise BadInput(f"{path} holds another study, {difference}; match it, or name another `store`")
