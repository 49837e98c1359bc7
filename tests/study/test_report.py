import csv
import json
import statistics
import sys

import pytest

from solver import Settings, estimate, report
from solver.engine.player import Player
from solver.study.statistics import Tally
from solver.study.store.files import open_writer
from solver.study.version import solver_version
from tests.support.commands import refusal, run


@pytest.fixture(scope="module")
def study(tmp_path_factory, tiny, tight, roomier, rows_of):
    """A store that was extended, retried and rechecked, and its rows."""
    store = tmp_path_factory.mktemp("report") / "study.db"
    estimate(tiny, 250, settings=tight, store=store)
    estimate(tiny, 700, settings=roomier, store=store)
    return store, rows_of(estimate, tiny, store=store, recheck=True, sample=5, settings=Settings(pruning=False))[1]


def column(rows, name, verdict):
    return [row[name] for row in rows if row["verdict"] == verdict]


def test_json_has_all_that_a_published_study_needs(study, tight, roomier):
    store, rows = study
    found = json.loads(run(f"report {store} --format json --confidence 0.9").stdout)
    assert (found["game"], found["rules"]["ranks"], found["player"]) == ("tiny", 5, "all-knowing")
    assert (found["first_seed"], found["last_seed"], found["deals"]) == ("1", "700", 700)
    for verdict in ("unwinnable", "unknown"):
        assert found[f"{verdict}_seeds"] == column(rows, "seed", verdict) != []
        assert found[verdict] == len(found[f"{verdict}_seeds"])
    assert (found["low"], found["high"]) == Tally(found["unknown"], found["winnable"], found["unwinnable"]).interval(
        0.9
    )
    positions = list(map(int, column(rows, "positions", "winnable")))
    expected = {"median": statistics.median_low(positions), "most": max(positions), "total": sum(positions)}
    assert found["positions"]["winnable"].items() >= expected.items()
    passes = {(one["purpose"], one["budget"], one["pruning"]): one for one in found["passes"]}
    assert [passes["play", settings.budget, True]["deals"] for settings in (tight, roomier)] == [250, 450]
    assert {one["version"] for one in passes.values()} == {solver_version()}
    work = sum(one["cpu_seconds"] for one in passes.values() if one["purpose"] != "recheck")
    assert found["cpu_seconds"] == pytest.approx(work, abs=0.005)
    assert found["rechecks"] == [
        {"pruning": False, "confirmed": 5, "too_large": 0, "corrected": 0, "corrected_seeds": []}
    ]


def test_text_names_the_seeds_and_the_rechecks(study):
    store, rows = study
    text = " ".join(run(f"report {store}").stdout.split())
    losses = column(rows, "seed", "unwinnable")
    assert f"Unwinnable seeds: {' '.join(losses[:100])} and {len(losses) - 100} more" in text
    assert "rechecked without pruning: 5 confirmed, 0 too large for the limits, 0 corrected" in text


def test_every_form_names_the_losses_that_were_confirmed_without_pruning(study):
    store, rows = study
    confirmed = [row["seed"] for row in rows if row["confirmed"] == "yes"]
    assert len(confirmed) == 5
    assert {(row["verdict"], row["confirmed"]) for row in rows if row["confirmed"]} == {
        ("unwinnable", "yes"),
        ("unwinnable", "no"),
    }
    assert report(store).confirmed_seeds == tuple(map(int, confirmed))
    assert json.loads(run(f"report {store} --format json").stdout)["confirmed_seeds"] == confirmed
    assert f"(lost again without pruning): {' '.join(confirmed)}\n" in run(f"report {store}").stdout


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("deals", [1, 100])
def test_a_plot_of_a_short_study_gives_no_warning(store, tmp_path, deals, tiny):
    estimate(tiny, deals, store=store)
    report(store, plot=tmp_path / "a.svg")
    assert (tmp_path / "a.svg").stat().st_size


def test_csv_has_a_row_for_each_deal(study):
    store, rows = study
    assert list(csv.DictReader(run(f"report {store} --format csv").stdout.splitlines())) == rows


def test_history_counts_the_first_deals(study):
    store, rows = study
    history = report(store).history
    assert (history[0].deals, history[-1].deals) == (100, 700)
    assert all(tally.won == len(column(rows[: tally.deals], "seed", "winnable")) for tally in history)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_plots(study, tmp_path, name, start):
    run(f"report {study[0]} --plot {tmp_path / name}")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_missing_extra_names_its_install_command(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert 'pip install ".[plot]"' in refusal(f"report {study[0]} --plot {tmp_path}/a.png")


def test_a_store_without_deals(tmp_path, tiny):
    store = tmp_path / "empty.db"
    with open_writer(store, Player(tiny), 1, create=True):
        assert "no deal finished" in run(f"report {store}").stdout
        assert json.loads(run(f"report {store} --format json").stdout)["deals"] == 0
        assert "nothing to plot" in refusal(f"report {store} --plot {tmp_path}/a.png")
    assert list(tmp_path.iterdir()) == [store]


def test_bad_input_changes_nothing(study, tmp_path):
    store = study[0]
    before = store.read_bytes()
    assert "both use" in refusal(f"report {store} --output {store}")
    assert "must end in .png" in refusal(f"report {store} --plot {tmp_path}/a.txt")
    assert "there is no store" in refusal(f"report {tmp_path}/missing.db")
    assert "cannot use" in refusal(f"report {tmp_path}")
    assert (store.read_bytes(), list(tmp_path.iterdir())) == (before, [])
