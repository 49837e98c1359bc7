"""The stores in `stores/` were written by version 0.1.0, and the JSON and CSV beside them are its reports."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from solver import BadInput, Settings, Verdict, estimate, report
from solver.study.exports import report_json
from solver.study.store.files import open_writer
from solver.study.win_rate import Shortfall

STORES = Path(__file__).with_name("stores")


def expect_as_released(name, found, rows):
    released = json.loads((STORES / f"{name}.json").read_text())
    del released["low"], released["high"]  # which were Wilson's
    assert json.loads(report_json(found)).items() >= released.items()
    released_rows = csv.DictReader((STORES / f"{name}.csv").read_text().splitlines())
    assert all(row.items() >= old.items() for row, old in zip(rows, released_rows, strict=True))


@pytest.mark.parametrize(("name", "strength"), [("format-1", None), ("format-1-blind", "quick")])
def test_it_opens_whole_before_and_after_its_upgrade(store, tiny, rows_of, name, strength):
    shutil.copy(STORES / f"{name}.db", store)
    found, rows = rows_of(report, store)
    expect_as_released(name, found, rows)
    with pytest.raises(BadInput, match="another study"):
        estimate(tiny, 1, 2, strength=strength, store=store)
    estimate(tiny, 1, strength=strength, store=store)  # seed 1 is decided, so nothing is played
    assert store.read_bytes() == (STORES / f"{name}.db").read_bytes()
    with open_writer(store, found.player, 1, create=False) as writer:
        writer.begin(writer.plan)
    assert store.read_bytes() != (STORES / f"{name}.db").read_bytes()
    assert rows_of(report, store) == (found, rows)


def test_it_tells_limits_and_confirmed_losses(store):
    found = report(shutil.copy(STORES / "format-1.db", store))
    assert found.shortfalls == (Shortfall("budget", 30, 185),)
    assert len(set(found.confirmed_seeds) & set(found.seeds[Verdict.UNWINNABLE])) == 12


def test_this_version_tries_again_what_that_one_left_open(store, tiny, played):
    before = report(shutil.copy(STORES / "format-1.db", store))
    for _ in range(2):
        estimate(tiny, 750, settings=Settings(30), store=store)
    assert sorted(played) == [*before.seeds[Verdict.UNKNOWN], *range(701, 751)]
    shutil.copy(STORES / "format-1.db", store)
    played.clear()
    for _ in range(2):
        estimate(tiny, store=store, recheck=True, sample=20, settings=Settings(60, pruning=False))
    assert len(played) == len(set(played) - set(before.confirmed_seeds)) + 12 == 20


def test_the_store_alone_brings_its_limits_but_no_goal(store, capsys):
    found = estimate(store=shutil.copy(STORES / "format-1.db", store))
    assert (found.deals, found.player.settings.budget) == (700, 30)
    assert "does not say how far its study was to go" in capsys.readouterr().err


def test_a_blind_one_is_continued_only_by_a_player_that_gives_the_same_games(store, tiny, rows_of):
    """This holds whether or not today's player is still that of the release."""
    released, old = rows_of(report, shutil.copy(STORES / "format-1-blind.db", store))
    fresh, new = rows_of(estimate, tiny, 70, strength="quick")
    assert released.fingerprint == "f99d5836b7"
    if fresh.fingerprint == released.fingerprint and games(new[:60]) == games(old):
        assert games(rows_of(estimate, store=store, count=70)[1]) == games(new)
    else:
        expect_read_only(store)


def test_a_blind_one_is_left_as_it_is_by_new_networks(store, tmp_path, monkeypatch):
    monkeypatch.setattr("solver.study.version.BLIND", tmp_path)
    (tmp_path / "wisp.npz").write_bytes(b"better judgement")
    expect_read_only(shutil.copy(STORES / "format-1-blind.db", store))


def test_a_blind_one_is_left_as_it_is_by_a_new_search(store, watch):
    watch(lambda seeds, outcomes: outcomes.positions.fill(1))
    expect_read_only(shutil.copy(STORES / "format-1-blind.db", store))


def games(rows):
    return [(row["verdict"], row["positions"]) for row in rows]


def expect_read_only(store):
    """It must stay in format 1, or the release could not go on with it either."""
    with pytest.raises(BadInput, match=r"another blind player.*use spidersolve 0\.1\.0\+7b3ce887b2"):
        estimate(store=store, count=70)
    found = estimate(store=store)
    assert (found.won, found.deals, found.fingerprint) == (16, 60, "f99d5836b7")
    assert store.read_bytes() == (STORES / "format-1-blind.db").read_bytes()
