"""The blind player: it cannot peek, plays by the rules, always finishes, and goes through studies and exports."""

import random

import pytest

import solver
from solver import PRESETS, BadInput, Verdict
from solver.engine.blind.player import BlindPlayer
from solver.engine.blind.strengths import STRENGTHS
from solver.engine.outcome import Stopped
from tests.support.commands import refusal, run, run_json
from tests.support.oracle import tiny_board


@pytest.mark.slow
@pytest.mark.parametrize("strength", STRENGTHS)
def test_shuffling_the_unseen_cards_never_changes_a_decision(strength, midgame, reshuffled, first_decisions):
    rng = random.Random(strength)
    games, seeds = (["wisp"], 3) if strength == "strong" else (PRESETS, 2)
    deals = [board for game in games for board in solver.deals(game, 1, seeds)]
    for board in (midgame(deal, rng) for deal in deals + [tiny_board(rng) for _ in range(60)]):
        player = BlindPlayer(board.rules, strength)
        assert len({first_decisions(player, reshuffled(board, rng)) for _ in range(3)}) == 1


@pytest.mark.slow
@pytest.mark.parametrize("strength", STRENGTHS)
def test_games_are_legal_and_end_as_claimed_under_any_rules(strength):
    rng, verdicts = random.Random(strength), []
    for board in (tiny_board(rng) for _ in range(200)):
        verdict, moves, *_ = BlindPlayer(board.rules, strength).solve(board)
        assert solver.is_won(solver.replay(board, moves).end) == (verdict is Verdict.WON)
        verdicts.append(verdict)
    assert min(map(verdicts.count, (Verdict.WON, Verdict.RESIGNED))) > 20


@pytest.mark.slow
@pytest.mark.parametrize("game", PRESETS)
def test_each_network_beats_the_greedy_baseline(game):
    greedy, quick = (solver.estimate(game, 200, strength=strength) for strength in ("greedy", "quick"))
    assert quick.low > greedy.high
    assert quick.won + quick.resigned == 200


def test_a_game_depends_on_its_deal_alone(rows_of):
    _, rows = rows_of(solver.estimate, "wisp", 20, player="blind", jobs=2)
    games = [next(solver.play_blind([board])) for board in solver.deals("wisp", 1, 20)]
    assert [(row["verdict"], int(row["positions"])) for row in rows] == [(g.verdict, g.positions) for g in games]


def test_a_stopped_player_stays_stopped():
    player = BlindPlayer(PRESETS["wisp"], "quick")
    player.stop()
    with pytest.raises(Stopped):
        player.solve_seeds(1, 1)


def test_a_blind_study_is_stored_extended_and_reported(tmp_path):
    store = tmp_path / "blind.db"
    run(f"estimate wisp --count 30 --player blind --strength quick --store {store}")
    (found,) = run_json(f"estimate wisp --count 80 --strength quick --store {store}")
    report = solver.report(store)
    assert found["won"] == report.won == solver.estimate("wisp", 80, strength="quick").won > 0
    assert found["low"] < found["won"] / found["deals"] < found["high"]
    assert "budget" not in found
    assert len(report.seeds[Verdict.RESIGNED]) == found["resigned"]
    assert "blind player (strength quick)" in run(f"report {store}").stdout
    assert "strength quick, not normal" in refusal(f"estimate wisp --count 80 --player blind --store {store}")


@pytest.mark.parametrize("form", ["json", "csv"])
def test_exported_games_verify(tmp_path, form):
    path = tmp_path / "games"
    run(f"solve wisp --count 20 --player blind --format {form} --output {path}")
    assert solver.verify(path) == solver.Verification(verified=20)
    text = path.read_text()
    assert "won" in text
    path.write_text(text.replace("resigned", "won"))
    assert "does not win" in solver.verify(path).fault


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("estimate wisp --count 5 --player blind --budget 100", "takes --strength"),
        ("estimate wisp --count 5 --player all-knowing --strength quick", "for the blind player"),
        ("estimate wisp --player blind --store none.db --recheck", "prove nothing"),
        ("solve wisp --seed 1 --player blind --shorten 100", "as it was played"),
    ],
)
def test_options_of_the_other_player_are_refused(command, cause):
    assert cause in refusal(command)


def test_unknown_players_and_strengths_are_refused():
    with pytest.raises(BadInput, match="the players are"):
        solver.estimate("wisp", 1, player="psychic")
    with pytest.raises(BadInput, match="the strengths are"):
        solver.estimate("wisp", 1, strength="mighty")
