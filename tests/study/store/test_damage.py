"""Damage to a store is noticed and named, and a resume makes up for it."""

import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from solver import BadInput, Settings, estimate, report
from solver.study.store.pages import leaf_rows

RELEASED = Path(__file__).with_name("stores") / "format-1.db"
SECTOR, PAGE = 512, 4096


@pytest.fixture(scope="module")
def sound(tmp_path_factory, tiny, tight, rows_of):
    """The bytes of a store with several chunks, retries and rechecks, and its rows."""
    store = tmp_path_factory.mktemp("sound") / "study.db"
    estimate(tiny, 40, settings=tight, store=store)
    for count in (100, 1000, 1100):
        estimate(tiny, count, store=store)
    estimate(tiny, store=store, recheck=True, sample=10, settings=Settings(pruning=False))
    return store.read_bytes(), rows_of(report, store)[1]


def overwritten(contents, place, garbage):
    return contents[:place] + garbage + contents[place + len(garbage) :]


def damages(contents):
    """Each sector zeroed, then random bytes in the parts of the file that are in use, and the file cut short."""
    rng = random.Random(1)
    for place in range(0, len(contents), SECTOR):
        yield overwritten(contents, place, bytes(SECTOR))
    for place in rng.sample([place for place, byte in enumerate(contents) if byte], 40):
        yield overwritten(contents, place, rng.randbytes(rng.choice([16, SECTOR])))
    yield contents[: -PAGE - 100]


def verdicts(rows):
    return [(row["seed"], row["verdict"]) for row in rows]


def refusal_or_rows(store, rows_of):
    try:
        return rows_of(report, store)[1]
    except BadInput as refusal:
        return str(refusal)


@pytest.mark.slow
def test_any_damage_is_named_or_harmless_and_a_resume_mends_it(sound, store, tiny, rows_of):
    contents, rows = sound
    noticed = []
    for damaged in dict.fromkeys(damages(contents)):
        store.write_bytes(damaged)
        if (answer := refusal_or_rows(store, rows_of)) != rows:
            assert "is damaged" in answer
            assert store.read_bytes() == damaged
            if answer not in noticed:  # the same loss is mended in the same way
                assert verdicts(rows_of(estimate, tiny, len(rows), store=store, jobs=1)[1]) == verdicts(rows)
                assert report(store).deals == len(rows)
            noticed.append(answer)
    assert len(noticed) > 60


@pytest.mark.slow
def test_any_single_byte_is_named_or_harmless(sound, store, rows_of):
    contents, rows = sound
    rng = random.Random(2)
    for place in [*range(100), *rng.sample([place for place, byte in enumerate(contents) if byte], 200)]:
        store.write_bytes(overwritten(contents, place, bytes([contents[place] ^ rng.randrange(1, 256)])))
        answer = refusal_or_rows(store, rows_of)
        assert answer == rows or "is damaged" in answer


def lose_the_long_chunk(store, contents):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(contents)
        [(deal, count, results)] = database.execute("SELECT deal, count, results FROM chunks ORDER BY -count LIMIT 1")
    store.write_bytes(overwritten(contents, contents.index(results[-100:]), bytes(100)))
    return list(range(deal + 1, deal + count + 1))


def test_only_the_damaged_deals_are_played_again(sound, store, tiny, played, rows_of, capsys):
    lost = lose_the_long_chunk(store, sound[0])
    damaged = store.read_bytes()
    store.chmod(0o600)
    with pytest.raises(BadInput, match=f"is damaged: seeds {lost[0]} to {lost[-1]} are lost; resume"):
        report(store)
    assert rows_of(estimate, tiny, store=store)[1] == sound[1]
    assert sorted(played) == lost
    assert f"seeds {lost[0]} to {lost[-1]} are lost" in capsys.readouterr().err
    assert Path(f"{store}.damaged").read_bytes() == damaged
    assert store.stat().st_mode == Path(f"{store}.damaged").stat().st_mode


@pytest.mark.parametrize("page", range(3), ids=["header", "study", "passes"])
def test_no_deal_is_lost_with_one_of_the_first_pages(sound, store, tiny, played, rows_of, page):
    store.write_bytes(overwritten(sound[0], page * PAGE, bytes(PAGE)))
    assert rows_of(estimate, tiny, store=store)[1] == sound[1]
    assert not played


def test_a_half_mended_store_still_gives_no_figure(sound, store, tiny, rows_of):
    lost = lose_the_long_chunk(store, sound[0])
    assert estimate(tiny, lost[9], store=store).deals == lost[9]
    with pytest.raises(BadInput, match=f"seeds {lost[10]} to {lost[-1]} are lost"):
        report(store)
    with pytest.raises(BadInput, match="without `recheck` first"):
        estimate(tiny, store=store, recheck=True)
    assert rows_of(estimate, tiny, 1200, store=store)[1][:1100] == rows_of(report, store)[1][:1100] == sound[1]


def test_another_study_does_not_mend_it(sound, store, tiny):
    lose_the_long_chunk(store, sound[0])
    with pytest.raises(BadInput, match="holds another study"):
        estimate(tiny, 10, 2, store=store)
    assert list(store.parent.iterdir()) == [store]


@pytest.mark.parametrize(
    ("statement", "loss"),
    [
        ("DELETE FROM chunks WHERE deal >= 1000", "seeds 1001 to 1100 are lost"),
        ("DELETE FROM revisits WHERE rowid = (SELECT max(rowid) FROM revisits)", "1 of its retries and rechecks"),
        ("UPDATE revisits SET verdict = 1 WHERE verdict = 2", "of its retries and rechecks"),
        ("UPDATE study SET first_seed = '2'", "no result is lost"),
    ],
)
def test_rows_that_sqlite_finds_nothing_wrong_with(sound, store, statement, loss):
    store.write_bytes(sound[0])
    with closing(sqlite3.connect(store, isolation_level=None)) as database:
        database.execute(statement)
    with pytest.raises(BadInput, match=f"is damaged: .*{loss}"):
        report(store)


@pytest.mark.slow
def test_damage_to_a_format_1_store(store, tiny, rows_of):
    shutil.copy(RELEASED, store)
    rows, truth = rows_of(report, store)[1], verdicts(rows_of(estimate, tiny, 700)[1])
    noticed = []
    for damaged in dict.fromkeys(damages(RELEASED.read_bytes())):
        store.write_bytes(damaged)
        answer = refusal_or_rows(store, rows_of)
        if answer == rows or "no longer says which study" in answer:  # format 1 has no spare of that
            continue
        assert "is damaged" in answer
        if answer not in noticed:
            assert verdicts(rows_of(estimate, tiny, 700, store=store, jobs=1)[1]) == truth
        noticed.append(answer)
    assert len(noticed) > 40


def test_a_format_1_store_whose_last_chunk_is_damaged_keeps_its_range(store, tiny):
    contents = RELEASED.read_bytes()
    with closing(sqlite3.connect(shutil.copy(RELEASED, store))) as database:
        [(results,)] = database.execute("SELECT results FROM chunks ORDER BY -deal LIMIT 1")
    store.write_bytes(overwritten(contents, contents.index(results[-100:]), bytes(100)))
    with pytest.raises(BadInput, match=r"seeds \d+ to 700 are lost"):
        report(store)
    assert estimate(tiny, store=store).tally == estimate(tiny, 700).tally


def test_pages_give_the_rows_that_sqlite_gives(store):
    rng = random.Random(3)
    numbers = [0, 1, -1, 300, 2**20, -(2**30), 2**40, 2**60, 0.5, None, "é"]
    sizes = [*range(4040, 4070), *range(8130, 8160), 0, 100_000]  # where a row starts to overflow, in either way
    rows = [[7 * size, rng.choice(numbers), rng.randbytes(size)] for size in sorted(sizes)]
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("CREATE TABLE anything (key INTEGER PRIMARY KEY, one, other)")
        database.executemany("INSERT INTO anything VALUES (?, ?, ?)", rows)
    assert [values for _, values in sorted(leaf_rows(store))] == rows
