import csv
import json
import shutil
import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from solver import BadInput, Player, Purpose, Settings, compare, estimate, report
from solver.results.verdict import LOST, WON
from solver.study.chunks import DEAL, Played
from solver.study.paired import exports, pairing
from solver.study.request import Plan
from solver.study.store.files import open_writer
from solver.study.version import fingerprint, solver_version
from tests.support.commands import refusal, run
from tests.support.known import ROOT

RELEASED = ROOT / "tests/study/store/stores"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def house_rule(tmp_path_factory, tiny, tight, roomier):
    """Two stores that overlap in part, with several chunks, retries and unknown deals."""
    first, second = (tmp_path_factory.mktemp("compare") / name for name in ("off.db", "on.db"))
    for count, settings in ((130, tight), (400, tight), (300, roomier)):
        estimate(tiny, count, settings=settings, store=first)
        estimate(replace(tiny, group="nothing"), count, 51, settings=settings, store=second)
    return first, second


def invent(path, player, verdicts, first=1):
    rows = np.zeros(len(verdicts), DEAL)
    rows["verdict"] = verdicts
    with open_writer(path, player, first, create=True) as store:
        store.begin(Plan())
        for start in range(0, len(rows), 50_000):
            store.add(Purpose.PLAY, Played(first + start, rows[start : start + 50_000], 0.0))
            store.save()
    return path


def words(command):
    return " ".join(run(command).stdout.split())


@pytest.mark.parametrize("block", [7, 128, pairing.BLOCK])
def test_it_agrees_with_the_rows_of_the_two_reports(house_rule, rows_of, monkeypatch, block):
    monkeypatch.setattr(pairing, "BLOCK", block)
    one, other = ({int(row["seed"]): row["verdict"] for row in rows_of(report, path)[1]} for path in house_rule)
    ends = {seed: (one[seed], other[seed]) for seed in range(51, 401)}
    found, counts = compare(*house_rule), Counter(ends.values())
    assert (found.seeds, found.first.seeds, found.second.seeds) == (range(51, 401), range(1, 401), range(51, 451))
    assert list(found.only_second_seeds) == [seed for seed in ends if ends[seed] == ("unwinnable", "winnable")] != []
    assert list(found.unknown_seeds) == [seed for seed in ends if "unknown" in ends[seed]] != []
    assert (found.only_first, found.only_second) == (0, len(found.only_second_seeds))
    assert (found.both, found.neither) == (counts["winnable", "winnable"], counts["unwinnable", "unwinnable"])
    assert found.both + found.only_second + found.neither + found.unknown == found.deals == 350
    assert found.low < found.difference == found.only_second / 350 < found.high
    assert found.first.tally.won == sum(first == "winnable" for first, _ in ends.values())
    assert [pairs.deals for pairs in found.history] == [*range(100, 256), *range(256, 351, 2)]
    assert found.history[0].won.won == list(ends.values())[:100].count(("winnable", "winnable"))


def test_the_other_order_gives_the_mirror_image(house_rule):
    found, mirror = compare(*house_rule), compare(*reversed(house_rule))
    assert (mirror.low, mirror.difference, mirror.high) == (-found.high, -found.difference, -found.low)
    assert (mirror.p_value, list(mirror.only_first_seeds)) == (found.p_value, list(found.only_second_seeds))


def test_json_and_text(house_rule, monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 3)
    command, found = "compare {} {} --confidence 90%".format(*house_rule), compare(*house_rule, confidence=0.9)
    record = json.loads(run(f"{command} --format json").stdout)
    for name in ("deals", "only_first", "only_second", "unknown", "difference", "low", "high", "p_value"):
        assert record[name] == getattr(found, name)
    for name in ("only_first_seeds", "only_second_seeds", "unknown_seeds"):
        assert record[name] == list(map(str, getattr(found, name)))
    assert (record["first_seed"], record["last_seed"], record["second"]["last_seed"]) == ("51", "400", "450")
    assert [record[side]["rules"]["group"] for side in ("first", "second")] == ["suit", "nothing"]
    assert record["second"]["paired"]["winnable"] == found.second.tally.won
    text = words(command)
    assert "Paired on seeds 51 to 400. That leaves out 50 of the first's and 50 of the second's deals." in text
    assert f"is {100 * found.difference:+.2f} percentage points" in text
    assert f"any ending of the {found.unknown} unknown deals" in text
    assert f"Seeds that only the second wins: {' '.join(record['only_second_seeds'])} Seeds unknown" in text
    assert "other cards" not in text
    assert "contradict" not in text


def test_the_stores_of_the_release_blind_against_all_knowing():
    names = "format-1-blind", "format-1"
    paths = [shutil.copy(RELEASED / f"{name}.db", f"{name}.db") for name in names]
    blind, knowing = (csv.DictReader((RELEASED / f"{name}.csv").read_text().splitlines()) for name in names)
    ends = Counter((one["verdict"], other["verdict"]) for one, other in zip(blind, knowing, strict=False))
    found = compare(*paths)
    assert (found.deals, found.only_first, found.contradictions) == (60, 0, 0)
    assert found.only_second == ends["resigned", "winnable"] > 0
    assert found.unknown == ends["resigned", "unknown"] + ends["won", "unknown"] > 0
    text = words("compare {} {}".format(*paths))
    assert "blind (strength quick, fingerprint f99d5836b7) format-1-blind.db, seeds 1 to 60, by spidersolve 0.1" in text


def test_two_blind_strengths_are_told_apart(tiny):
    for strength in ("greedy", "quick"):
        estimate(tiny, 100, strength=strength, store=f"{strength}.db")
    record = json.loads(run("compare greedy.db quick.db --format json").stdout)
    prints = [fingerprint(Player(tiny, strength=strength)) for strength in ("greedy", "quick")]
    assert [record[side]["fingerprint"] for side in ("first", "second")] == prints
    assert record["first"]["versions"] == [solver_version()]
    assert (record["only_first"] + record["only_second"] > 0, record["contradictions"]) == (True, 0)


@pytest.mark.parametrize("strength", [None, "quick"])
def test_a_win_against_a_proved_loss_is_a_contradiction_until_a_recheck_corrects_it(tiny, tmp_path, strength):
    truth = estimate(tiny, 20, strength=strength, store="true.db")
    invent(tmp_path / "false.db", Player(tiny), [LOST] * 20)
    assert compare("true.db", "false.db").contradictions == compare("false.db", "true.db").contradictions == truth.won
    assert f"one wins {truth.won} deals that the other proved lost" in words("compare true.db false.db")
    estimate(store="false.db", recheck=True, settings=Settings(pruning=False))
    assert compare("true.db", "false.db").contradictions == 0


def test_different_games_pair_with_a_word_of_caution(tiny, tmp_path):
    invent(tmp_path / "a.db", Player(tiny), [WON], 10**19)
    invent(tmp_path / "b.db", Player(replace(tiny, depths=(2, 2, 2))), [LOST], 10**19)
    found = compare("a.db", "b.db")
    assert (found.same_deals, found.contradictions, found.low, found.p_value) == (False, 0, -1, 1)
    assert list(found.only_first_seeds) == [10**19]
    assert 10**19 in found.only_first_seeds
    assert "A seed lays out other cards in each game" in words("compare a.db b.db")


def test_a_running_study_counts_as_far_as_it_is_saved(tiny, store):
    estimate(tiny, 30, store="done.db")
    invent(store, Player(tiny, strength="quick"), [LOST] * 10)
    with open_writer(store, Player(tiny, strength="quick"), 1, create=False):
        assert compare("done.db", store).seeds == range(1, 11)


def test_refusals(tiny, store):
    estimate(tiny, 10, store="a.db")
    estimate(tiny, 10, 11, store="later.db")
    run("estimate wisp --count 1 --csv rows.csv")
    invent(store, Player(tiny), [])
    files = sorted(store.parent.iterdir())
    assert "no seeds in common: a.db has seeds 1 to 10, and later.db has seeds 11 to 20" in refusal(
        "compare a.db later.db --plot a.png -o a.json"
    )
    assert "study.db has no deals yet" in refusal("compare a.db study.db")
    assert "rows.csv is a table of results" in refusal("compare a.db rows.csv")
    assert "no store at missing.db" in refusal("compare missing.db a.db")
    assert "both use a.db" in refusal("compare later.db a.db --output a.db")
    assert "must end in .png" in refusal("compare a.db a.db --plot a.txt")
    with pytest.raises(BadInput, match="`confidence` must be"):
        compare("a.db", "a.db", confidence=95)
    assert sorted(store.parent.iterdir()) == files


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
def test_plots(house_rule, tiny, tmp_path):
    estimate(tiny, 1, store="one.db")
    for stores in (house_rule, ("one.db", "one.db")):
        run("compare {} {} --plot a.svg".format(*stores))
        assert "only the second wins" in (tmp_path / "a.svg").read_text()


@pytest.mark.slow
def test_a_million_deals_that_half_differ_take_little_memory(tiny, tmp_path):
    verdicts = np.random.default_rng(1).integers(WON, LOST + 1, (2, 1_000_000))
    stores = [invent(tmp_path / f"{side}.db", Player(tiny, strength="quick"), verdicts[side]) for side in (0, 1)]
    tracemalloc.start()
    found = compare(*stores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert list(found.only_first_seeds) == (1 + np.flatnonzero(verdicts[0] < verdicts[1])).tolist()
    assert peak < 12e6  # a list of the seeds that differ would take 20 MB
