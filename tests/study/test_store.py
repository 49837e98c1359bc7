import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from benchmarks import processes
from benchmarks.study_kills import stored
from solver import BadInput, Settings, SolverError, Verdict, estimate, report
from solver.engine.player import Player
from solver.results.verdict import LOST, WON
from solver.study.store import open_writer
from solver.study.win_rate import Recheck
from tests.studies import BRISK, ENDLESS, TIGHT, TINY, played_seeds, rows_of, watch_sweeps


@pytest.fixture
def store(tmp_path):
    return tmp_path / "study.db"


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_a_larger_count_plays_only_new_seeds(store, monkeypatch):
    first = 10**19
    whole, rows = rows_of(estimate, TINY, 500, first, settings=TIGHT)
    estimate(TINY, 200, first, settings=TIGHT, store=store)
    played = played_seeds(monkeypatch)
    extended, same_rows = rows_of(estimate, TINY, 500, first, settings=TIGHT, store=store)
    assert sorted(played) == list(range(first + 200, first + 500))
    assert rows == same_rows == rows_of(report, store)[1]
    assert (extended.tally, extended.replayed) == (whole.tally, whole.replayed)


@pytest.mark.parametrize(("count", "deals"), [(300, 300), (None, 300), (123, 123)])
def test_a_finished_study_is_only_read(store, count, deals):
    _, rows = rows_of(estimate, TINY, 300, settings=TIGHT, store=store)
    before = store.read_bytes()
    assert rows_of(estimate, TINY, count, settings=TIGHT, store=store)[1] == rows[:deals]
    assert store.read_bytes() == before


def test_a_precision_resumes_to_the_same_end(store):
    estimate(TINY, 333, store=store)
    whole = estimate(TINY, precision=0.03)
    assert [estimate(TINY, precision=0.03, store=store).tally for _ in range(2)] == [whole.tally] * 2
    assert report(store).interval == whole.interval


def test_a_larger_budget_retries_only_the_unknown_deals_and_only_once(store, monkeypatch):
    truth = estimate(TINY, 300)
    estimate(TINY, 300, settings=TIGHT, store=store)
    played = played_seeds(monkeypatch)
    for budget in (30, 10**6):
        unknown = report(store).seeds[Verdict.UNKNOWN]
        played.clear()
        for again in (budget, budget, budget - 1):
            found = estimate(TINY, 300, settings=Settings(again), store=store)
        assert sorted(played) == unknown != []
    assert found.tally == report(store).tally == truth.tally
    assert [(one.purpose, one.settings.budget) for one in report(store).passes] == [
        ("play", 20),
        ("retry", 30),
        ("retry", 10**6),
    ]


def test_a_recheck_confirms_true_losses_and_corrects_false_ones(store, monkeypatch):
    truth, rows = rows_of(estimate, TINY, 200)
    slandered = [int(row["seed"]) for row in rows if row["verdict"] == "winnable"][::20]

    def slander(seeds, sweep):
        sweep.verdicts[[seed in slandered for seed in seeds]] = LOST

    with monkeypatch.context() as patch:
        watch_sweeps(patch, slander)
        assert estimate(TINY, 200, store=store).unwinnable == truth.unwinnable + len(slandered)
    found = estimate(TINY, store=store, recheck=True, settings=Settings(pruning=False))
    assert found.rechecks == report(store).rechecks == (Recheck(False, truth.unwinnable, 0, tuple(slandered)),)
    assert found.tally == report(store).tally == truth.tally


def test_a_loss_too_large_to_recheck_stays_a_loss(store, monkeypatch):
    first, rows = rows_of(estimate, TINY, 200, store=store)
    found, same_rows = rows_of(estimate, TINY, store=store, recheck=True, settings=Settings(2, pruning=False))
    [(_, confirmed, too_large, corrected)] = found.rechecks
    assert (same_rows, confirmed + too_large, corrected) == (rows, first.unwinnable, ())
    played = played_seeds(monkeypatch)
    found = estimate(TINY, store=store, recheck=True, settings=Settings(pruning=False))
    assert len(played) == too_large > 0
    assert found.rechecks == (Recheck(False, first.unwinnable, 0, ()),)


def test_a_sample_of_losses_is_spread_out_and_grows_without_repeats(store, monkeypatch):
    estimate(TINY, 400, store=store)
    losses = report(store).seeds[Verdict.UNWINNABLE]
    played = played_seeds(monkeypatch)
    for size in (10, 10, 30):
        assert estimate(TINY, store=store, recheck=True, sample=size).rechecks == (Recheck(True, size, 0, ()),)
        assert len(played) == size
    assert set(played) < set(losses)
    assert min(played) < 100 < 300 < max(played)


def test_a_retried_win_is_replayed_before_it_is_stored(store, monkeypatch):
    before = estimate(TINY, 100, settings=TIGHT, store=store)
    watch_sweeps(monkeypatch, lambda seeds, sweep: (sweep.verdicts.fill(WON), sweep.lines.update({0: ()})))
    with pytest.raises(SolverError, match="referee rejected"):
        estimate(TINY, 100, store=store)
    assert report(store).tally == before.tally


def refused(store, cause, game=TINY, seed=1):
    before = store.read_bytes()
    with pytest.raises(BadInput, match=cause):
        estimate(game, 50, seed, store=store)
    return store.read_bytes() == before and list(store.parent.iterdir()) == [store]


def test_another_study_is_refused(store):
    estimate(TINY, 10, store=store)
    assert refused(store, "game tiny, not wisp", game="wisp")
    assert refused(store, "deal_on_empty False, not True", game=replace(TINY, deal_on_empty=True))
    assert refused(store, "first seed 1, not 5", seed=5)


def test_another_players_study_is_refused(store):
    with open_writer(store, Player(TINY, strength="quick"), 1, create=True):
        pass
    assert refused(store, "player blind, not all-knowing")
    assert list(report(store).counts) == [Verdict.UNKNOWN, Verdict.WON, Verdict.RESIGNED]


@pytest.mark.parametrize("text", ["x", "seed,verdict\n" * 100])
def test_a_file_that_is_no_database_is_refused(store, text):
    store.write_text(text)
    assert refused(store, "not a spidersolve store")


def test_another_programs_database_is_refused(store):
    execute(store, "CREATE TABLE study (topic)")
    assert refused(store, "not a spidersolve store")


def test_a_newer_format_is_refused(store):
    estimate(TINY, 10, store=store)
    execute(store, "PRAGMA user_version = 2")
    assert refused(store, "format 2")


@pytest.mark.parametrize("damage", ["DELETE FROM chunks WHERE deal = 0", "UPDATE chunks SET results = x'00'"])
def test_a_damaged_store_is_refused(store, damage):
    for count in (10, 20):
        estimate(TINY, count, store=store)
    execute(store, damage)
    assert refused(store, "damaged")


def test_a_running_study_can_be_read_but_not_written(store):
    with processes.estimating(*ENDLESS, "--store", store) as first:
        processes.wait_until(lambda: stored(store))
        with pytest.raises(BadInput, match="in use by another run"):
            estimate("tarantula", 10, store=store)
        deals = stored(store)
        processes.wait_until(lambda: stored(store) > deals or first.poll() is not None)
        assert first.poll() is None


def test_a_killed_study_resumes_row_for_row(store):
    deals = 0
    for _ in range(3):
        with processes.estimating(*ENDLESS, "--jobs", 1, "--store", store):
            processes.wait_until(lambda before=deals: stored(store) > before)
        deals = stored(store)
    resumed, whole = (
        rows_of(estimate, "tarantula", deals + 1000, settings=BRISK, store=path) for path in (store, None)
    )
    assert resumed[1] == whole[1]
    assert store.stat().st_size < 40 * deals + 50_000


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_loses_nothing_stored(store):
    import resource

    before = estimate("tarantula", 1000, settings=BRISK, store=store)
    room = store.stat().st_size + 10_000
    fill_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    with processes.estimating(*ENDLESS, "--store", store, stderr=subprocess.PIPE, preexec_fn=fill_disk) as process:
        output, complaint = process.communicate()
    assert (process.returncode, output, len(complaint.splitlines())) == (1, "", 1)
    assert "What is stored is safe" in complaint
    assert report(store).deals >= before.deals
    resumed, whole = (estimate("tarantula", 5000, settings=BRISK, store=path) for path in (store, None))
    assert resumed.tally == whole.tally
