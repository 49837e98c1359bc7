import random

import pytest

import solver
from solver import Settings, difficulty, find
from tests.support.commands import run, run_json
from tests.support.oracle import exhaust, small_boards


def test_a_pack_holds_the_first_deals_of_the_grade_and_verifies():
    command = "find tarantula --seed 10 --count 3 --difficulty hard"
    pack = run_json(command)
    last = int(pack[-1]["seed"])
    hard = [str(board.seed) for board in solver.deals("tarantula", 10, last - 9) if difficulty(board).grade == "hard"]
    assert [(record["seed"], record["difficulty"]) for record in pack] == [(seed, "hard") for seed in hard]
    result = run(f"{command} --format csv --jobs 3")
    assert f"The next seed is {last + 1}." in result.stderr
    assert run("verify -", stdin=result.stdout).stdout.startswith("3 solutions verified")


@pytest.mark.slow
def test_both_verdicts_are_found_among_seeds_and_among_boards():
    for rules in (board.rules for board in small_boards(random.Random(5), 3)):
        boards = list(solver.deals(rules, 1, 12))
        won = [exhaust(board)[0] for board in boards]
        for unwinnable in (False, True):
            wanted = [board for board, wins in zip(boards, won, strict=True) if wins != unwinnable]
            for source in (rules, boards):
                assert [found.board for found in find(source, 12, unwinnable=unwinnable, scan=12)] == wanted


def test_running_out_of_deals_keeps_what_was_found():
    result = run("find wisp --seed 1360 --scan 10 --count 9 --unwinnable --format json", 3)
    assert '"seed": "1368"' in result.stdout
    assert "The next seed is 1370." in result.stderr


def test_unknown_deals_are_skipped_and_counted():
    scans = []
    assert list(find("wisp", 1, Settings(budget=5), scan=4, progress=scans.append)) == []
    assert [scan.scanned for scan in scans] == [1, 2, 3, 4]
    assert scans[-1] == solver.Scan(found=0, scanned=4, unknown=4, next_seed=5)


def test_boards_are_taken_as_they_are_needed():
    assert [found.board.seed for found in find(solver.deals("tarantula", 1, 1e12), 2.0, scan=1e15)] == [1, 2]


def test_grades_never_move():
    shares = {
        game: [difficulty(board).win_share for board in solver.deals(game, 1, 4)] for game in ("wisp", "tarantula")
    }
    assert shares == {"wisp": [0.0, 0.005, 0.0175, 0.0125], "tarantula": [0.575, 0.065, 0.5125, 0.43]}


@pytest.mark.slow
@pytest.mark.parametrize("game", solver.PRESETS)
def test_every_game_has_deals_of_every_grade(game):
    assert {difficulty(board).grade for board in solver.deals(game, 1, 24)} == set(solver.Grade)


def test_the_simple_player_never_wins_a_lost_game():
    games = [(exhaust(board)[0], difficulty(board).win_share) for board in small_boards(random.Random(6), 60)]
    assert {share for winnable, share in games if not winnable} == {0}
    assert sum(share > 0 for _, share in games) > 20


def test_each_difficulty_gets_its_own_count():
    pack = run_json("find tarantula --count 2 --difficulty expert --difficulty easy --difficulty EASY --jobs 3")
    grades = {str(board.seed): difficulty(board).grade for board in solver.deals("tarantula", 1, 40)}
    firsts = [[seed for seed in grades if grades[seed] == grade][:2] for grade in ("expert", "easy")]
    assert [(deal["seed"], deal["difficulty"]) for deal in pack] == [
        (seed, grade) for seed, grade in grades.items() if seed in firsts[0] + firsts[1]
    ]


def test_a_fair_deal_comes_with_the_blind_players_win():
    pack = list(find("wisp", 3, fair=True, strength="quick", difficulty=["medium", "expert"]))
    games = list(solver.play_blind(solver.deals("wisp", 1, pack[-1].board.seed), "quick"))
    for grade in ("medium", "expert"):
        won = [game for game in games if game.verdict == "won" and difficulty(game.board).grade == grade]
        found = [deal for deal in pack if deal.difficulty.grade == grade]
        assert [(deal.board, deal.moves, deal.verdict) for deal in found] == [
            (game.board, game.moves, "won") for game in won[:3]
        ]


def test_a_grade_that_is_never_fair_is_given_up_early_unless_told_to_scan(tmp_path):
    (rules := tmp_path / "rules.toml").write_text('name = "tiny"\ndepths = [1, 1, 1]\nranks = 3\nsuits = "S"\n')
    command = f"find --rules {rules} --fair --count 2 --difficulty easy --difficulty hard --format json"
    result = run(command, 3)
    assert "Giving up: only 0 of 1,000 deals were fair and hard." in result.stderr
    assert result.stdout.count('"difficulty": "easy"') == 2
    assert "Found 2 of 4 in 1,100 deals." in run(f"{command} --scan 1100", 3).stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--fair --unwinnable", "--unwinnable goes without --difficulty or --fair"),
        ("--fair --shorten 100", "leave out --shorten"),
        ("--fair --budget 100", "takes --strength"),
        ("--strength quick", "for --fair"),
        ("--no-lines --format json", "only a bundle"),
    ],
)
def test_options_that_cannot_go_together_are_refused(options, complaint):
    assert complaint in run(f"find wisp {options}", 2).stderr
