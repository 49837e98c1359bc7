import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import solver
from benchmarks.processes import estimating, running, wait_until
from solver import Verdict, estimate
from solver.engine.player import Player
from solver.game.rules import MAX_SEED
from solver.results.verdict import SEARCH_VERDICTS
from solver.study.chunks import sample
from solver.study.statistics import Ending, Interval
from solver.study.summary import describe_interval, estimate_text
from tests.commands import refusal, run, run_json
from tests.oracle import exhaust
from tests.studies import ENDLESS, TIGHT, TINY, rows_of, watch_sweeps


def test_the_engine_and_the_player_number_verdicts_alike():
    assert Player(TINY).verdicts == SEARCH_VERDICTS


@pytest.mark.parametrize("first", [1, 31_990, 2**64 - 20, MAX_SEED - 39])
def test_each_row_has_the_referees_verdict(first):
    found, rows = rows_of(estimate, TINY, 40, first)
    truth = [(board.seed, exhaust(board)[0]) for board in solver.deals(TINY, first, 40)]
    assert [(int(row["seed"]), row["verdict"] == "winnable") for row in rows] == truth
    assert 0 < found.winnable == sum(won for _, won in truth) == 40 - found.unwinnable < 40


def test_results_do_not_depend_on_jobs():
    (one, rows), (three, same_rows) = (rows_of(estimate, TINY, 3000, jobs=jobs, settings=TIGHT) for jobs in (1, 3))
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
def test_a_false_win_fails_the_run(monkeypatch, spoil):
    watch_sweeps(monkeypatch, lambda seeds, sweep: sweep.lines.update({k: spoil(v) for k, v in sweep.lines.items()}))
    with pytest.raises(solver.SolverError, match=r"referee rejected the line found for seed \d"):
        estimate(TINY, 100)


def test_boards_give_what_their_seeds_give():
    from_seeds, seed_rows = rows_of(estimate, TINY, 60, settings=TIGHT)
    from_boards, board_rows = rows_of(estimate, solver.deals(TINY, 1, 60), settings=TIGHT)
    assert board_rows == [row | {"seed": ""} for row in seed_rows]
    assert (from_boards.tally, from_boards.replayed) == (from_seeds.tally, from_seeds.replayed)


def test_boards_of_two_games_are_refused():
    with pytest.raises(solver.BadInput, match="one game, but found wisp and tarantula"):
        estimate([solver.deal("wisp", 1), solver.deal("tarantula", 1)])


def test_a_precision_ends_the_study_at_the_same_deal_for_any_jobs():
    one, three = (estimate(TINY, precision=0.03, jobs=jobs) for jobs in (1, 3))
    assert one.tally == three.tally
    assert one.ending is Ending.PRECISION
    assert 0.029 < one.interval.half_width <= 0.03


def test_a_count_caps_a_precision():
    found = estimate(TINY, 300, precision=0.001)
    assert (found.deals, found.ending) == (300, Ending.COUNT)
    assert "short of ±0.1%" in estimate_text(found)


def test_unknown_deals_put_a_precision_out_of_reach():
    found = estimate(TINY, precision=0.001, settings=TIGHT)
    assert found.ending is Ending.UNKNOWNS
    assert "±0.1% is out of reach" in estimate_text(found)
    assert "raise --budget (now 20 positions)" in " ".join(estimate_text(found).split())


def test_shown_intervals_are_rounded_outwards():
    assert describe_interval(Interval(0.98319, 0.99361)) == "98.31% to 99.37%"
    assert describe_interval(Interval(0.99999976, 1)) == "99.999976% to 100.000000%"


def test_json_and_csv(tmp_path):
    table = tmp_path / "deals.csv"
    [found] = run_json(f"estimate tarantula --count 2e2 --confidence 99.9% --csv {table}")
    expected = {"game": "tarantula", "deals": 200, "winnable": 200, "unwinnable": 0, "unknown": 0, "high": 1}
    assert found.items() >= (expected | {"confidence": 0.999, "first_seed": "1", "last_seed": "200"}).items()
    assert found["low"] == pytest.approx(0.9441, abs=1e-4)
    assert found["seconds"] > 0
    assert table.read_text().startswith("seed,verdict,positions\n1,winnable,")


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
        ("wisp", "--count"),
        ("--count 5", "name a game"),
        (f"wisp --seed {MAX_SEED} --count 2", "out of range"),
        ("wisp --precision 0", "the precision must be"),
        ("wisp --precision 1", "neither a percentage"),
        ("wisp --count 5 --confidence 100%", "the confidence must be"),
        ("wisp --count 5 --recheck", "needs the --store"),
        ("wisp --count 5 --sample 3", "goes with --recheck"),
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


def test_the_api_hands_over_its_estimate_on_ctrl_c():
    def press_ctrl_c(progress):
        if progress.done >= 50:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(solver.Interrupted) as stop:
        estimate(TINY, 10**9, progress=press_ctrl_c)
    partial = stop.value.estimate
    assert partial.ending is Ending.INTERRUPTED
    assert partial.counts == estimate(TINY, partial.deals).counts
    assert partial.counts[Verdict.WINNABLE] > 0


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_reports_the_finished_range_and_overwrites_nothing(tmp_path):
    table, store = tmp_path / "deals.csv", tmp_path / "study.db"
    table.write_text("an earlier study")
    with estimating(*ENDLESS, "--csv", table, "--store", store, stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".deals.csv.*")))
        process.send_signal(signal.SIGINT)
        output, notices = process.communicate()
    found = json.loads(output)
    assert (process.returncode, found["ending"], table.read_text()) == (130, "interrupted", "an earlier study")
    assert f"{table}.partial" in notices
    seeds = [int(row.split(",")[0]) for row in Path(f"{table}.partial").read_text().splitlines()[1:]]
    assert seeds == list(range(1, found["deals"] + 1)) == list(range(1, solver.report(store).deals + 1))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_bar_with_the_running_interval():
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 120))
    with running("solver", "estimate", *ENDLESS, stderr=terminal):
        os.close(terminal)
        seen = b""
        while b"%]" not in seen:
            seen += os.read(screen, 4096)
    os.close(screen)
    assert b"/1000000000000" in seen
    assert re.search(rb"deals/s, [\d.]+% to [\d.]+%]", seen)
