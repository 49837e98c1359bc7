import csv
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import solver
from solver.engine.core.shuffle import deal_boards
from solver.engine.outcome import Stopped
from solver.engine.searcher import Searcher
from solver.engine.settings import MIN_MEMORY, Settings
from solver.game.referee import is_won, replay
from solver.game.rules import PRESETS, Removal, Rules
from solver.results.verdict import SEARCH_VERDICTS, Verdict
from tests.support.backwards import play_backwards
from tests.support.games import small_rules
from tests.support.known import FIXTURES, boards
from tests.support.oracle import reachable, tiny_board, tiny_rules, winnable

WISP = PRESETS["wisp"]
EVERY_WAY = (Settings(), Settings(engine="dfs"), Settings(engine="dfs", pruning=False))
WISP_VERDICTS = list(csv.DictReader((FIXTURES / "wisp-verdicts.csv").read_text().splitlines()))


def wisp(seed):
    return next(deal_boards(WISP, seed, 1))


def checked(searcher, board):
    outcome = searcher.solve(board)
    assert (outcome.verdict is Verdict.WINNABLE) == is_won(replay(board, outcome.moves)[1])
    return outcome.verdict


@pytest.mark.slow
def test_tiny_games_agree_with_the_referee():
    rng, verdicts = random.Random(3), Counter()
    for _ in range(200):
        rules = tiny_rules(rng)
        searchers = [Searcher(rules, settings) for settings in EVERY_WAY]
        for _ in range(5):
            board = tiny_board(rng, rules)
            truth = Verdict.WINNABLE if winnable(board) else Verdict.UNWINNABLE
            assert [checked(searcher, board) for searcher in searchers] == [truth] * 3, board
            verdicts[truth] += 1
    assert min(verdicts[Verdict.WINNABLE], verdicts[Verdict.UNWINNABLE]) > 250


def test_positions_match_the_fixtures():
    for board, record in boards("positions"):
        assert checked(Searcher(board.rules, Settings()), board) == record["verdict"]


@pytest.mark.slow
def test_the_unpruned_search_visits_exactly_the_reachable_positions():
    searcher = Searcher(WISP, Settings(engine="dfs", pruning=False))
    known = [(wisp(int(row["seed"])), int(row["reachable"])) for row in WISP_VERDICTS if row["reachable"]]
    known += [
        (b, record["reachable"]) for b, record in boards("positions") if b.rules == WISP and "reachable" in record
    ]
    for board, count in known:
        assert searcher.solve(board) == (Verdict.UNWINNABLE, (), count, None)


@pytest.mark.slow
def test_no_known_wisp_verdict_is_contradicted():
    sweep = Searcher(WISP, Settings(budget=1_000_000)).solve_seeds(1, len(WISP_VERDICTS))
    pairs = Counter(
        (row["verdict"], SEARCH_VERDICTS[code]) for row, code in zip(WISP_VERDICTS, sweep.verdicts, strict=True)
    )
    assert pairs["winnable", "unwinnable"] == pairs["unwinnable", "winnable"] == 0
    assert pairs["unwinnable", "unwinnable"] >= 22
    assert pairs["winnable", "unknown"] < 30


@pytest.mark.parametrize("game", ["wisp", "tarantula"])
def test_the_complete_search_alone_finds_lines(game):
    searcher = Searcher(PRESETS[game], Settings(engine="dfs", budget=50_000))
    assert Verdict.WINNABLE in {checked(searcher, board) for board in deal_boards(PRESETS[game], 1, 10)}


@pytest.mark.slow
@pytest.mark.parametrize("game", PRESETS)
def test_a_sweep_gives_what_single_solves_do(game):
    searcher = Searcher(PRESETS[game], Settings(budget=200_000))
    sweep = searcher.solve_seeds(31_980, 40, range(0, 40, 2))
    for place, board in enumerate(deal_boards(PRESETS[game], 31_980, 40)):
        outcome = searcher.solve(board)
        assert (SEARCH_VERDICTS[sweep.verdicts[place]], sweep.positions[place]) == (outcome.verdict, outcome.positions)
        assert sweep.lines.get(place, ()) == (() if place % 2 else outcome.moves)
        assert (outcome.verdict is Verdict.WINNABLE) == is_won(replay(board, outcome.moves)[1])
    assert len(sweep.lines) > 10


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 53, 448, 1368, 2909])
def test_jobs_and_a_budget_that_just_suffices_change_nothing(seed):
    outcome = Searcher(WISP, Settings()).solve(wisp(seed))
    assert outcome.verdict is not Verdict.UNKNOWN
    for jobs in (1, 3):
        assert Searcher(WISP, Settings(budget=outcome.positions + 1)).solve(wisp(seed), jobs) == outcome
        short = Searcher(WISP, Settings(budget=outcome.positions - 1)).solve(wisp(seed), jobs)
        assert short == (Verdict.UNKNOWN, (), outcome.positions - 1, "budget")


def test_a_game_with_fifty_rows_is_searched_within_its_workspace():
    rules = Rules("narrow", (1, 1), decks=2)
    assert checked(Searcher(rules, Settings()), next(deal_boards(rules, 1, 1))) is Verdict.UNWINNABLE


@pytest.mark.slow
def test_a_full_table_gives_unknown_even_when_deals_must_take_turns():
    searcher = Searcher(WISP, Settings(budget=10**9, memory=MIN_MEMORY, engine="dfs", pruning=False))
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(searcher.solve, [wisp(1044)] * 2)
    assert first == second
    assert (first.verdict, first.limit) == (Verdict.UNKNOWN, "memory")


def test_the_time_limit_is_named():
    outcome = Searcher(WISP, Settings(budget=10**12, time_limit=0.01, pruning=False)).solve(wisp(1044), 2)
    assert (outcome.verdict, outcome.limit) == (Verdict.UNKNOWN, "time-limit")


def test_stop_ends_a_running_search():
    searcher = Searcher(WISP, Settings(budget=10**12, engine="dfs", pruning=False))
    with pytest.raises(Stopped):
        searcher.solve(wisp(1044), 2, progress=lambda _: searcher.stop())


@pytest.mark.slow
def test_a_budget_only_says_where_a_search_stops():
    board = next(deal_boards(solver.rules(file=FIXTURES.parents[1] / "data/mini.toml"), 82, 1))
    outcome = Searcher(board.rules, Settings(engine="dfs", pruning=False)).solve(board)
    assert outcome.verdict is not Verdict.UNKNOWN or outcome.positions == Settings().budget_for(board.rules)


@pytest.mark.slow
def test_a_hard_deal_does_not_use_up_the_time_of_an_easy_one():
    searcher = Searcher(PRESETS["spiderette"], Settings(budget=10**9, time_limit=1, pruning=False))
    with ThreadPoolExecutor(2) as pool:
        _, easy = pool.map(searcher.solve, deal_boards(PRESETS["spiderette"], 7, 2))
    assert easy.verdict is Verdict.WINNABLE


def test_the_time_limit_covers_shortening():
    searcher = Searcher(WISP, Settings(time_limit=0.05))
    line = searcher.shorten(wisp(1), searcher.solve(wisp(1)).moves, 10**15)
    assert is_won(replay(wisp(1), line).end)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [11876, 15376])
def test_a_win_behind_unpromising_moves_is_found(seed):
    assert checked(Searcher(WISP, Settings()), wisp(seed)) is Verdict.WINNABLE


@pytest.mark.slow
def test_a_loss_with_billions_of_positions_is_proved_without_cuts():
    outcomes = [Searcher(WISP, Settings(pruning=False)).solve(wisp(12801), jobs) for jobs in (1, 3)]
    assert outcomes[0] == outcomes[1]
    assert outcomes[0].verdict is Verdict.UNWINNABLE


def test_identical_cards_count_as_one():
    rng, lost = random.Random(4), 0
    while lost < 60:
        board = tiny_board(rng)
        if len(set(board.rules.deck)) < board.rules.cards and board.rules.removal is Removal.OPTIONAL:
            outcome = Searcher(board.rules, Settings(engine="dfs", pruning=False)).solve(board)
            if outcome.verdict is Verdict.UNWINNABLE:
                assert outcome.positions == len(reachable(board)), board
                lost += 1


def test_a_board_alone_gets_a_larger_budget_unless_one_is_set():
    assert Settings().budget_for(WISP, alone=True) >= 10 * Settings().budget_for(WISP)
    assert Searcher(WISP, Settings(budget=1000)).solve(wisp(12801), alone=True).positions == 1000


@pytest.mark.slow
def test_positions_that_were_reached_backwards_from_a_win_are_never_lost():
    rng, verdicts = random.Random(6), Counter()
    for _ in range(300):
        board, _ = play_backwards(rng, small_rules(rng), 150)
        verdicts.update(checked(Searcher(board.rules, Settings(30_000, engine=way)), board) for way in ("auto", "dfs"))
    assert verdicts[Verdict.UNWINNABLE] == 0
    assert verdicts[Verdict.WINNABLE] > 550
