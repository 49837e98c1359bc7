"""The review of a lost game: what it searches, how it reads, and what it keeps hidden."""

import io
import json
import re

import pytest

import solver
from solver import Settings, Verdict, analyze
from solver.api import analyst
from solver.formats.analysis import write_analysis_json, write_analysis_text
from solver.game.pack import concealed
from tests.support.commands import run, run_json
from tests.support.known import FIXTURES, ROOT

MOVES = ROOT / "data/wisp-1-moves.txt"
REVIEW = f"analyze wisp --seed 1 --moves {MOVES}"


def lost_game(game, seed):
    lines = (FIXTURES / "lost-games.txt").read_text().splitlines()
    (moves,) = (line.removeprefix(title) for line in lines if line.startswith(title := f"{game} {seed} "))
    return (board := solver.deal(game, seed)), solver.parse_moves(moves, board)


def written(write, analysis, **options):
    write(analysis, stream := io.StringIO(), **options)
    return stream.getvalue()


def test_the_mistake_comes_before_the_final_position():
    board, moves = solver.read_moves(MOVES, solver.deal("wisp", 1))
    before, end = (solver.format_board(solver.replay(board, moves[:count]).end) for count in (6, 7))
    text = run(REVIEW).stdout
    places = [text.index(part) for part in ("lost by move 7", before, "kept it alive", "5>2x1", end, "unwinnable")]
    assert places == sorted(places)
    assert run_json(REVIEW)[0]["mistake"]["board"] == before


@pytest.mark.parametrize(("game", "seed"), [("wisp", 1001), ("spider", 1026)])
def test_a_pinned_move_is_confirmed_by_the_solver_for_any_jobs(game, seed):
    board, moves = lost_game(game, seed)
    one, three = (analyze(board, moves, Settings(200_000), spoilers=False, jobs=jobs).mistake for jobs in (1, 3))
    assert one == three
    assert one.pinned
    ends = (solver.replay(board, moves[:count]).end for count in (one.alive_after, one.lost_after))
    assert [solution.verdict for solution in solver.solve_many(ends)] == [Verdict.WINNABLE, Verdict.UNWINNABLE]


def test_moves_that_can_be_taken_back_cost_no_search(monkeypatch):
    searched, solve_with = [], analyst.solve_with
    monkeypatch.setattr(analyst, "solve_with", lambda *given: searched.append(given[1]) or solve_with(*given))
    board, moves = solver.read_moves(MOVES, solver.deal("wisp", 1))
    before = solver.replay(board, moves[:6]).end
    away, there, back = (solver.Shift(*columns, 1) for columns in ((4, 1), (1, 6), (6, 1)))
    counts = []
    for dithering in (1, 20):
        line = [away, *[there, back] * dithering, solver.Deal()]
        assert analyze(before, line, spoilers=False).mistake.lost_after == len(line)
        counts.append(len(searched))
    assert counts[1] == 2 * counts[0]


def test_a_review_that_runs_out_names_both_ends():
    analysis = analyze(*lost_game("spider", 1029), Settings(50_000), spoilers=False)
    mistake, text = analysis.mistake, written(write_analysis_text, analysis)
    assert not mistake.pinned
    assert f"at the latest by move {mistake.lost_after}:" in text
    assert f"as early as move {mistake.alive_after + 1}:" in text


@pytest.mark.parametrize("share", [0, 0.5, 1])
@pytest.mark.parametrize("seed", [1001, 1002, 1003])
def test_without_spoilers_no_hidden_card_is_named(seed, share):
    board, moves = lost_game("wisp", seed)
    moves = moves[: int(share * len(moves))]
    end = solver.replay(board, moves).end
    hidden = set(end.cards) - set(concealed(end).cards)
    told, kept = (analyze(board, moves, Settings(200_000), spoilers=spoilers) for spoilers in (True, False))

    def named(text):
        return {card for card in hidden for name in (str(card), card.face, repr(card)) if name in text}

    assert named(repr(told)) == hidden
    assert not named(repr(kept))
    for write in (write_analysis_text, write_analysis_json):
        assert named(written(write, told)) == hidden
        texts = [re.sub(r'"seconds": [^,]+', "", written(write, one, spoilers=False)) for one in (told, kept)]
        assert texts[0] == texts[1]
        assert not named(texts[0])
    assert [option.verdict for option in kept.options] == [option.verdict for option in told.options]
    record = json.loads(written(write_analysis_json, kept))
    assert (record["verdict"], record["seed"]) == (told.verdict, None)
    for line in (record["moves"], *([option["move"], *option["line"]] for option in record["options"])):
        assert not any(move["type"] == "deal" or "turned" in move for move in line[:-1])


def test_the_command_keeps_the_verdicts_without_spoilers():
    text = run(f"{REVIEW} --no-spoilers").stdout
    assert "lost by move 7" in text
    assert "<JD>" not in text
    assert "\nwinnable by a player" in run("analyze wisp --seed 1 --no-spoilers").stdout
