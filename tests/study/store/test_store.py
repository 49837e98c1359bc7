import json
import sqlite3
import sys
import threading
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from solver import BadInput, Settings, SolverError, Verdict, estimate, report
from solver.engine.player import Player
from solver.results.verdict import LIMITS, LOST, UNKNOWN, WON
from solver.study.exports import report_json
from solver.study.store import writer
from solver.study.store.files import open_writer
from solver.study.summary import estimate_text, report_text
from solver.study.win_rate import Recheck, Shortfall


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def test_a_larger_count_plays_only_new_seeds(store, tiny, tight, rows_of, played):
    first = 10**19
    whole, rows = rows_of(estimate, tiny, 500, first, settings=tight)
    estimate(tiny, 200, first, settings=tight, store=store)
    played.clear()
    extended, same_rows = rows_of(estimate, tiny, 500, first, settings=tight, store=store)
    assert sorted(played) == list(range(first + 200, first + 500))
    assert rows == same_rows == rows_of(report, store)[1]
    assert (extended.tally, extended.replayed) == (whole.tally, whole.replayed)


@pytest.mark.parametrize(("count", "deals"), [(300, 300), (None, 300), (123, 123)])
def test_a_finished_study_is_only_read(store, count, deals, tiny, tight, rows_of):
    _, rows = rows_of(estimate, tiny, 300, settings=tight, store=store)
    before = store.read_bytes()
    assert rows_of(estimate, tiny, count, settings=tight, store=store)[1] == rows[:deals]
    assert store.read_bytes() == before


@pytest.mark.slow
def test_a_precision_resumes_to_the_same_end(store, tiny):
    estimate(tiny, 333, store=store)
    whole = estimate(tiny, precision=0.03)
    assert [estimate(tiny, precision=0.03, store=store).tally for _ in range(2)] == [whole.tally] * 2
    assert report(store).interval == whole.interval


def test_a_larger_budget_retries_only_the_unknown_deals_and_only_once(store, tiny, tight, roomier, played):
    truth = estimate(tiny, 300)
    estimate(tiny, 300, settings=tight, store=store)
    for budget in (roomier.budget, 10**6):
        unknown = report(store).seeds[Verdict.UNKNOWN]
        played.clear()
        for again in (budget, budget, budget - 1):
            found = estimate(tiny, 300, settings=Settings(again), store=store)
        assert sorted(played) == unknown != []
    assert found.tally == report(store).tally == truth.tally
    assert [(one.purpose, one.settings.budget) for one in report(store).passes] == [
        ("play", tight.budget),
        ("retry", roomier.budget),
        ("retry", 10**6),
    ]


def test_a_recheck_confirms_true_losses_and_corrects_false_ones(store, tiny, rows_of, watch):
    truth, rows = rows_of(estimate, tiny, 200)
    slandered = [int(row["seed"]) for row in rows if row["verdict"] == "winnable"][::20]

    def slander(seeds, outcomes):
        outcomes.verdicts[[seed in slandered for seed in seeds]] = LOST

    watch(slander)
    assert estimate(tiny, 200, store=store).unwinnable == truth.unwinnable + len(slandered)
    watch(lambda seeds, outcomes: None)
    found = estimate(tiny, store=store, recheck=True, settings=Settings(pruning=False))
    assert found.rechecks == report(store).rechecks == (Recheck(False, truth.unwinnable, 0, tuple(slandered)),)
    assert found.tally == report(store).tally == truth.tally


def test_a_loss_too_large_to_recheck_stays_a_loss(store, tiny, rows_of, played):
    first, rows = rows_of(estimate, tiny, 200, store=store)
    found, same_rows = rows_of(estimate, tiny, store=store, recheck=True, settings=Settings(2, pruning=False))
    [(_, confirmed, too_large, corrected)] = found.rechecks
    assert (same_rows, confirmed + too_large, corrected) == (rows, first.unwinnable, ())
    played.clear()
    found = estimate(tiny, store=store, recheck=True, settings=Settings(pruning=False))
    assert len(played) == too_large > 0
    assert found.rechecks == (Recheck(False, first.unwinnable, 0, ()),)


def test_a_sample_of_losses_is_spread_out_and_grows_without_repeats(store, tiny, played):
    estimate(tiny, 400, store=store)
    losses = report(store).seeds[Verdict.UNWINNABLE]
    played.clear()
    for size in (10, 10, 30):
        assert estimate(tiny, store=store, recheck=True, sample=size).rechecks == (Recheck(True, size, 0, ()),)
        assert len(played) == size
    assert set(played) < set(losses)
    assert report(store).confirmed_seeds == ()  # these rechecks trusted the cuts
    assert min(played) < 100 < 300 < max(played)


def test_a_retried_win_is_replayed_before_it_is_stored(store, tiny, tight, watch):
    before = estimate(tiny, 100, settings=tight, store=store)
    watch(lambda seeds, outcomes: (outcomes.verdicts.fill(WON), outcomes.lines.update({0: ()})))
    with pytest.raises(SolverError, match="referee rejected"):
        estimate(tiny, 100, store=store)
    assert report(store).tally == before.tally


def refused(store, cause, game, seed=1):
    before = store.read_bytes()
    with pytest.raises(BadInput, match=cause):
        estimate(game, 50, seed, store=store)
    return store.read_bytes() == before and list(store.parent.iterdir()) == [store]


def test_another_study_is_refused(store, tiny):
    estimate(tiny, 10, store=store)
    assert refused(store, "game tiny, not wisp", "wisp")
    assert refused(store, "deal_on_empty False, not True", replace(tiny, deal_on_empty=True))
    assert refused(store, "first seed 1, not 5", tiny, seed=5)


def test_another_players_study_is_refused(store, tiny):
    with open_writer(store, Player(tiny, strength="quick"), 1, create=True):
        pass
    assert refused(store, "player blind, not all-knowing", tiny)
    assert list(report(store).counts) == [Verdict.UNKNOWN, Verdict.WON, Verdict.RESIGNED]


@pytest.mark.parametrize("text", ["x", "seed,verdict\n" * 100])
def test_a_file_that_is_no_database_is_refused(store, text, tiny):
    store.write_text(text)
    assert refused(store, "not a spidersolve store", tiny)


def test_another_programs_database_is_refused(store, tiny):
    execute(store, "CREATE TABLE study (topic)")
    assert refused(store, "not a spidersolve store", tiny)


def test_a_newer_format_is_refused(store, tiny):
    estimate(tiny, 10, store=store)
    execute(store, "PRAGMA user_version = 3")
    assert refused(store, "format 3", tiny)


@pytest.mark.parametrize("contents", [b"", b"S"], ids=["empty", "as SQLite leaves it on exFAT"])
def test_a_blank_file_becomes_a_store(store, contents, tiny):
    store.write_bytes(contents)
    assert estimate(tiny, 10, store=store).tally == report(store).tally


def test_unknown_deals_keep_the_limit_that_they_met(store, tiny, rows_of, watch):
    def run_out(seeds, outcomes):
        outcomes.verdicts[:] = UNKNOWN
        outcomes.limits[:] = [LIMITS.index("memory" if seed % 3 else "time-limit") for seed in seeds]

    watch(run_out)
    found, rows = rows_of(estimate, tiny, 6, settings=Settings(time_limit=2.5, memory=1 << 30), store=store)
    assert (
        found.shortfalls
        == report(store).shortfalls
        == (Shortfall("time-limit", 2.5, 2), Shortfall("memory", 1 << 30, 4))
    )
    assert [row["limit"] for row in rows] == ["memory", "memory", "time-limit"] * 2
    text = " ".join(report_text(report(store)).split())
    assert "2 unknown deals ran out of a time limit of 2.5 s; raise it with --time-limit." in text
    assert "4 unknown deals ran out of 1024M of memory; raise it with --memory." in text
    assert "--budget" not in text


def test_unknown_deals_are_quoted_with_the_budget_that_they_had(store, tiny, tight, roomier, rows_of):
    estimate(tiny, 200, settings=tight, store=store)
    estimate(tiny, 100, settings=roomier, store=store)
    found, rows = rows_of(estimate, tiny, store=store, recheck=True, settings=Settings(777))
    early, late = (sum(row["verdict"] == "unknown" for row in half) for half in (rows[:100], rows[100:]))
    assert found.shortfalls == (Shortfall("budget", tight.budget, late), Shortfall("budget", roomier.budget, early))
    assert "777" not in estimate_text(found)


def test_ms_seeds_are_written_as_they_are_typed(store, tiny, rows_of):
    estimate(tiny, 10, "ms40000", store=store)
    found, rows = rows_of(estimate, tiny, 20, "#ms40000", store=store)
    assert [row["seed"] for row in rows] == [f"ms{number}" for number in range(40000, 40020)]
    assert "seeds ms40000 to ms40019" in estimate_text(found)
    record = json.loads(report_json(report(store)))
    assert record["unwinnable_seeds"] == [row["seed"] for row in rows if row["verdict"] == "unwinnable"] != []
    assert (record["first_seed"], record["last_seed"]) == ("ms40000", "ms40019")
    assert refused(store, "first seed ms40000, not 40000", tiny, seed=40000)
    assert estimate(tiny, seed=f"ms{2**33 - 3}", precision=0.01).deals == 3


def test_a_study_outlasts_an_outside_reader(store, monkeypatch, capsys, tiny, played):
    monkeypatch.setattr(writer, "READER_SECONDS", 0.01)
    monkeypatch.setattr(writer, "COMMIT_SECONDS", 0)
    estimate(tiny, 10, store=store)
    with closing(sqlite3.connect(store, isolation_level=None, check_same_thread=False)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM chunks").fetchall()
        letting_go = threading.Timer(0.3, reader.rollback)
        # The reader holds on until every deal is played, and then a while longer.
        found = estimate(tiny, 300, store=store, progress=lambda progress: progress.done == 300 and letting_go.start())
        letting_go.join()
    assert found.tally == report(store).tally == estimate(tiny, 300).tally
    assert capsys.readouterr().err.count("Another program is reading") == 1


@pytest.mark.slow
def test_a_running_study_can_be_read_but_not_written(store, long_study, estimating, wait_until, stored):
    first = estimating(*long_study, "--store", store)
    wait_until(stored)
    with pytest.raises(BadInput, match="in use by another run"):
        estimate("tarantula", 10, store=store)
    deals = stored()
    wait_until(lambda: stored() > deals or first.poll() is not None)
    assert first.poll() is None


@pytest.mark.slow
def test_a_killed_study_resumes_row_for_row(store, brisk, long_study, rows_of, estimating, wait_until, stored):
    deals = 0
    for _ in range(3):
        process = estimating(*long_study, "--jobs", 1, "--store", store)
        wait_until(lambda before=deals: stored() > before)
        process.kill()
        process.wait()
        deals = stored()
    resumed, whole = (
        rows_of(estimate, "tarantula", deals + 1000, settings=brisk, store=path) for path in (store, None)
    )
    assert resumed[1] == whole[1]
    assert store.stat().st_size < 40 * deals + 50_000


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_loses_nothing_stored(store, brisk, long_study, estimating):
    import resource

    before = estimate("tarantula", 1000, settings=brisk, store=store)
    room = store.stat().st_size + 10_000
    fill_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    process = estimating(*long_study, "--store", store, prepare=fill_disk)
    output, complaint = process.communicate()
    assert (process.returncode, output, len(complaint.splitlines())) == (1, "", 1)
    assert "What is stored is safe" in complaint
    assert report(store).deals >= before.deals
    resumed, whole = (estimate("tarantula", 5000, settings=brisk, store=path) for path in (store, None))
    assert resumed.tally == whole.tally
