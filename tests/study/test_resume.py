"""A store knows its study, and who may go on with it."""

import json
import signal
from dataclasses import replace

import pytest

from solver import BadInput, Ending, Interrupted, Settings, estimate, report
from solver.engine.blind.strengths import STRENGTHS
from solver.results.verdict import LOST, WON
from solver.study import chunks, version
from solver.study.summary import estimate_text, report_text
from tests.support.commands import refusal, run, run_json


def interrupt(*arguments, **options):
    def press_ctrl_c(progress):
        if progress.done >= 5:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(Interrupted):
        estimate(*arguments, progress=press_ctrl_c, jobs=1, **options)


@pytest.fixture
def upgrade(monkeypatch):
    """Makes this solver a later one, and gives its version."""

    def to_later_version():
        monkeypatch.setattr("solver.__version__", "9.9")
        version.solver_version.cache_clear()
        return version.solver_version()

    yield to_later_version
    version.solver_version.cache_clear()


@pytest.mark.parametrize("goal", [{"count": 600}, {"precision": 0.04, "confidence": 0.9}], ids=["count", "precision"])
@pytest.mark.parametrize("strength", [None, "greedy"])
def test_the_store_alone_finishes_the_study(store, tiny, budget_for, rows_of, goal, strength):
    study = {"game": replace(tiny, deal_on_empty=True), "seed": "ms40000", "strength": strength, **goal}
    study["settings"] = None if strength else budget_for(0.98)
    whole, rows = rows_of(estimate, **study)
    interrupt(**study, store=store)
    assert report(store).deals < whole.deals
    [found] = run_json(f"estimate --store {store}")
    assert (found["deals"], found["low"], found["ending"]) == (whole.deals, whole.low, whole.ending)
    finished = store.read_bytes()
    assert rows_of(estimate, store=store)[1] == rows
    assert store.read_bytes() == finished


def test_what_is_typed_changes_only_that(store, tiny):
    estimate(tiny, 10, settings=Settings(50, memory=1 << 30, pruning=False), confidence=0.9, store=store)
    names = "deals", "budget", "memory", "pruning", "confidence"
    for typed, expected in {
        "--count 20": (20, 50, 1 << 30, False, 0.9),
        "--count 5 --budget 7": (5, 7, 1 << 30, False, 0.9),  # which only looks
        "--recheck --budget 999": (20, 999, 1 << 30, False, 0.9),
        "--count 30 --memory 4G --pruning --confidence 95%": (30, 50, 4 << 30, True, 0.95),
        "--budget 1e6": (30, 10**6, 4 << 30, True, 0.95),
        "": (30, 10**6, 4 << 30, True, 0.95),
    }.items():
        [found] = run_json(f"estimate --store {store} {typed}")
        assert tuple(found[name] for name in names) == expected, typed


def test_with_the_game_named_it_stays_in_the_stored_range_and_keeps_the_goal(store, tiny, tight):
    interrupt(tiny, 600, settings=tight, store=store)
    deals = report(store).deals
    assert estimate(tiny, store=store).deals == deals < 600
    found = estimate(store=store)
    assert (found.deals, found.unknown, found.ending) == (600, 0, Ending.COUNT)


def test_the_store_alone_mends_it(store, tiny, tight):
    interrupt(tiny, 300, 7, settings=tight, store=store)
    store.write_bytes(bytes(4096) + store.read_bytes()[4096:])
    assert estimate(store=store).tally == estimate(tiny, 300, 7, settings=tight).tally


def test_what_contradicts_the_store_is_refused(store, tiny):
    assert "to resume; name a game" in refusal(f"estimate --store {store} --count 5")
    estimate(tiny, 10, strength="quick", store=store)
    assert "first seed 1, not 2" in refusal(f"estimate --store {store} --seed 2")
    assert "player blind, not all-knowing" in refusal(f"estimate --store {store} --player all-knowing")
    assert "strength quick, not greedy" in refusal(f"estimate --store {store} --strength greedy")
    assert "name a game" in refusal(f"estimate --store {store} --deal-on-empty")
    assert run_json(f"estimate --store {store} --player blind")[0]["strength"] == "quick"


def new_networks(monkeypatch, tmp_path):
    (tmp_path / "wisp.npz").write_bytes(b"better judgement")
    monkeypatch.setattr(version, "BLIND", tmp_path)


def new_strength(monkeypatch, tmp_path):
    monkeypatch.setitem(STRENGTHS, "quick", STRENGTHS["quick"]._replace(budget=STRENGTHS["quick"].budget + 1))


@pytest.mark.parametrize("change", [new_networks, new_strength])
def test_another_blind_player_reads_the_study_but_does_not_continue_it(store, tiny, tmp_path, monkeypatch, change):
    first = estimate(tiny, 30, strength="quick", store=store)
    before = store.read_bytes()
    change(monkeypatch, tmp_path)
    assert estimate(tiny, 1, strength="quick").fingerprint != first.fingerprint
    assert f"another blind player: its fingerprint is {first.fingerprint}" in refusal(
        f"estimate --store {store} --count 31"
    )
    for command in (f"report {store}", f"estimate --store {store}"):
        assert first.fingerprint in run(command).stdout
        assert json.loads(run(f"{command} --format json").stdout)["fingerprint"] == first.fingerprint
    assert run(f"report {store} --format csv").stdout.count(f",quick,{first.fingerprint},") == 30
    assert store.read_bytes() == before


@pytest.mark.parametrize("field", ["verdicts", "positions"])
def test_a_later_version_must_show_that_it_plays_alike(store, tiny, upgrade, watch, field):
    def play_one_game_differently(seeds, outcomes):
        if 25 in seeds:
            values = getattr(outcomes, field)
            values[25 - seeds.start] = WON + LOST - values[25 - seeds.start]

    first = estimate(tiny, 30, strength="quick", store=store)
    before, later = store.read_bytes(), upgrade()
    watch(play_one_game_differently)
    with pytest.raises(BadInput, match="another blind player: this one plays seed 25 differently"):
        estimate(store=store, count=40)
    assert store.read_bytes() == before
    watch(lambda seeds, outcomes: None)
    found = estimate(store=store, count=40)
    assert (found.deals, found.fingerprint, found.versions) == (40, first.fingerprint, (*first.versions, later))


def test_each_verdict_keeps_the_engine_and_the_budget_that_gave_it(store, tiny, tight, roomier, rows_of, upgrade):
    first, before = rows_of(estimate, tiny, 100, settings=tight, store=store)
    assert "verdicts come from" not in estimate_text(first)
    earlier, later = chunks.solver_version(), upgrade()
    assert f"The verdicts come from spidersolve {earlier}." in report_text(report(store))
    found, rows = rows_of(estimate, store=store, count=150, settings=roomier)
    decided = {row["seed"] for row in before if row["verdict"] != "unknown"}
    assert [(row["version"], int(row["budget"])) for row in rows] == [
        (earlier, tight.budget) if row["seed"] in decided else (later, roomier.budget) for row in rows
    ]
    assert rows_of(estimate, store=store, recheck=True, settings=Settings(777))[1] == rows == rows_of(report, store)[1]
    assert set(found.versions) == set(report(store).versions) == {earlier, later}
    assert "counts positions, and so budgets, in its own way" in " ".join(estimate_text(found).split())
