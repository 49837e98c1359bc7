import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest

import solver
from solver import Verdict, estimate
from solver.engine.player import Player
from solver.formats.rules import build_rules, parse_terms
from solver.game.rules import MAX_SEED
from solver.results.verdict import SEARCH_VERDICTS
from solver.study.chunks import sample
from solver.study.statistics import Ending, Interval, Tally
from solver.study.summary import describe_interval, estimate_text
from tests.support.commands import refusal, run, run_json
from tests.support.oracle import exhaust


def test_the_engine_and_the_player_number_verdicts_alike(tiny):
    assert Player(tiny).verdicts == SEARCH_VERDICTS


@pytest.mark.parametrize("first", [1, 31_990, 2**64 - 20, MAX_SEED - 39])
def test_each_row_has_the_referees_verdict(first, tiny, rows_of):
    found, rows = rows_of(estimate, tiny, 40, first)
    truth = [(board.seed, exhaust(board)[0]) for board in solver.deals(tiny, first, 40)]
    assert [(int(row["seed"]), row["verdict"] == "winnable") for row in rows] == truth
    assert 0 < found.winnable == sum(won for _, won in truth) == 40 - found.unwinnable < 40


@pytest.mark.slow
def test_results_do_not_depend_on_jobs(tiny, tight, rows_of):
    (one, rows), (three, same_rows) = (rows_of(estimate, tiny, 3000, jobs=jobs, settings=tight) for jobs in (1, 3))
    assert rows == same_rows
    assert (one.tally, one.replayed) == (three.tally, three.replayed)
    assert all(one.tally)


def test_the_sample_does_not_depend_on_chunks_and_thins_out():
    first, stop = 10**19, 10**19 + 10**6
    whole = [first + offset for offset in sample(range(first, stop), first)]
    chunks = [range(start, min(start + 777, stop)) for start in range(first, stop, 777)]
    assert [chunk[offset] for chunk in chunks for offset in sample(chunk, first)] == whole
    assert whole[:8] == list(range(first, first + 8))
    assert 400 < len(whole) < 600


@pytest.mark.parametrize("spoil", [lambda line: line[:-1], lambda line: (solver.Shift(0, 0, 1), *line)])
def test_a_false_win_fails_the_run(spoil, tiny, watch):
    watch(lambda seeds, outcomes: outcomes.lines.update({k: spoil(v) for k, v in outcomes.lines.items()}))
    with pytest.raises(solver.SolverError, match=r"referee rejected the line found for seed \d"):
        estimate(tiny, 100)


def test_boards_give_what_their_seeds_give(tiny, tight, rows_of):
    from_seeds, seed_rows = rows_of(estimate, tiny, 60, settings=tight)
    from_boards, board_rows = rows_of(estimate, solver.deals(tiny, 1, 60), settings=tight)
    assert board_rows == [row | {"seed": ""} for row in seed_rows]
    assert (from_boards.tally, from_boards.replayed) == (from_seeds.tally, from_seeds.replayed)


@pytest.mark.slow
def test_boards_are_read_as_they_are_played(tiny):
    read, done, ahead = [], [0], []

    def boards():
        for board in solver.deals(tiny, 1, 2000):
            read.append(None)
            ahead.append(len(read) - done[-1])
            yield board

    found = estimate(boards(), jobs=1, progress=lambda progress: done.append(progress.done))
    assert found.tally == estimate(tiny, 2000).tally
    assert ahead[0] == 1
    assert max(ahead[:500]) < 500  # results came in before those boards were all read
    assert estimate(solver.deals(tiny, 1, 10**5), precision=0.1).tally == estimate(tiny, precision=0.1).tally


def test_won_and_rate_hold_for_either_player(tiny):
    found, blind = estimate(tiny, 4e1, jobs=1.0), estimate(tiny, 40, player="blind")
    assert found.won == found.winnable >= blind.won > blind.winnable == 0
    assert (found.rate, blind.rate) == (found.won / 40, blind.won / 40)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "with `count`, or .* with `precision`"),
        ({"count": 1.5}, "`count` must be a whole number"),
        ({"count": 5, "sample": 3}, "`sample` .* goes with `recheck`"),
        ({"recheck": True}, "`recheck` needs the `store`"),
        ({"count": 5, "jobs": 0}, "`jobs` must be at least 1"),
    ],
)
def test_errors_name_parameters(options, message, tiny):
    with pytest.raises(solver.BadInput, match=message):
        estimate(tiny, **options)


def test_no_boards_are_refused():
    with pytest.raises(solver.BadInput, match="no boards"):
        estimate(iter([]))


def test_boards_of_two_games_are_refused():
    with pytest.raises(solver.BadInput, match="one game, but found wisp and tarantula"):
        estimate([solver.deal("wisp", 1), solver.deal("tarantula", 1)])


@pytest.mark.slow
def test_a_precision_ends_the_study_at_the_same_deal_for_any_jobs(tiny):
    one, three = (estimate(tiny, precision=0.03, jobs=jobs) for jobs in (1, 3))
    assert one.tally == three.tally
    assert one.ending is Ending.PRECISION
    assert 0.029 < one.interval.half_width <= 0.03


def test_a_count_caps_a_precision(tiny):
    found = estimate(tiny, 300, precision=0.001)
    assert (found.deals, found.ending) == (300, Ending.COUNT)
    assert "short of ±0.1%" in estimate_text(found)


def test_unknown_deals_put_a_precision_out_of_reach(tiny, tight):
    found = estimate(tiny, precision=0.001, settings=tight)
    assert found.ending is Ending.UNKNOWNS
    assert "±0.1% is out of reach" in estimate_text(found)
    text = " ".join(estimate_text(found).split())
    assert f"ran out of a budget of {tight.budget:,} positions; raise it with --budget" in text


def test_shown_intervals_are_rounded_outwards():
    assert describe_interval(Interval(0.98319, 0.99361)) == "98.31% to 99.37%"
    assert describe_interval(Tally(won=10**18).interval(0.95)) == "99.999999999999988% to 100.000000000000000%"
    assert describe_interval(Interval(0.99999976, 1)) == "99.999976% to 100.000000%"


def test_json_and_csv(tmp_path):
    table = tmp_path / "deals.csv"
    [found] = run_json(f"estimate tarantula --count 2e2 --confidence 99.9% --csv {table}")
    expected = {"game": "tarantula", "deals": 200, "winnable": 200, "unwinnable": 0, "unknown": 0, "high": 1}
    assert found.items() >= (expected | {"confidence": 0.999, "first_seed": "1", "last_seed": "200"}).items()
    assert found["low"] == pytest.approx(0.0005 ** (1 / 200))
    assert found["seconds"] > 0
    assert table.read_text().startswith("seed,verdict,positions,game,rules,budget,confirmed,")


def test_each_row_names_its_game_and_its_budget(tiny, rows_of):
    [row] = rows_of(estimate, tiny, 1)[1]
    assert build_rules({"name": row["game"]}, parse_terms(row["rules"])) == tiny
    assert (int(row["budget"]), row["strength"]) == (solver.Settings().budget_for(tiny), "")
    found, [row] = rows_of(estimate, "wisp", 1, strength="greedy")
    assert list(row.values())[3:] == ["wisp", "", "", "", "", "greedy", found.fingerprint, *found.versions, ""]


def test_text_says_who_plays_and_by_which_rules():
    text = " ".join(run("estimate wisp --count 5 --deal-on-empty").stdout.split())
    assert text.startswith("wisp (deal_on_empty=true), seeds 1 to 5 ")
    assert "A player who knows every card can win" in text
    assert "dealing is allowed while a column is empty; the last row reaches the leftmost 3 columns only" in text


def test_a_board_file(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text("\n".join(map(solver.format_board, solver.deals("tarantula", 1, 3))))
    [found] = run_json(f"estimate --board {path}")
    assert (found["deals"], found["winnable"], found["first_seed"]) == (3, 3, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("wisp", "how many deals"),
        ("--count 5", "name a game"),
        (f"wisp --seed {MAX_SEED} --count 2", "out of range"),
        ("wisp --precision 0", "must be from 0.0000001%"),
        ("wisp --precision 1", "neither a percentage"),
        ("wisp --count 5 --confidence 100%", "must be from 50%"),
        ("wisp --count 5 --recheck", "whose losses it is to prove again"),
        ("wisp --count 5 --sample 3", "number of losses to recheck"),
        ("wisp --recheck --store new.db", "no store at new.db"),
        ("wisp --count 5 --store nowhere/new.db", "cannot use nowhere/new.db"),
        ("wisp --count 5 --csv nowhere/new.csv --store new.db", "cannot write"),
        ("wisp --count 5 --store new.db --output ./new.db", "both use new.db"),
        ("wisp --count 5 --csv -", "both use standard output"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in refusal(f"estimate {arguments}")
    assert not list(tmp_path.iterdir())


def test_the_api_hands_over_its_estimate_on_ctrl_c(tiny):
    def press_ctrl_c(progress):
        if progress.done >= 50:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(solver.Interrupted) as stop:
        estimate(tiny, 10**5, progress=press_ctrl_c)
    partial = stop.value.estimate
    assert partial.ending is Ending.INTERRUPTED
    assert partial.counts == estimate(tiny, partial.deals).counts
    assert partial.counts[Verdict.WINNABLE] > 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_reports_the_finished_range_and_overwrites_nothing(
    tmp_path, long_study, store, estimating, wait_until, stored
):
    table = tmp_path / "deals.csv"
    table.write_text("an earlier study")
    process = estimating(*long_study, "--csv", table, "--store", store)
    wait_until(stored)
    process.send_signal(signal.SIGINT)
    output, notices = process.communicate(timeout=60)
    found = json.loads(output)
    assert (process.returncode, found["ending"], table.read_text()) == (130, "interrupted", "an earlier study")
    assert f"{table}.partial" in notices
    seeds = [int(row.split(",")[0]) for row in Path(f"{table}.partial").read_text().splitlines()[1:]]
    assert seeds == list(range(1, found["deals"] + 1)) == list(range(1, solver.report(store).deals + 1))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_bar_with_the_running_interval(long_study, estimating):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    estimating(*long_study, stderr=terminal)
    os.close(terminal)
    seen = b""
    while b"%]" not in seen:
        seen += os.read(screen, 4096)
    os.close(screen)
    assert b"/100000000" in seen
    assert re.search(rb"deals/s, [\d.]+% to [\d.]+%]", seen)
