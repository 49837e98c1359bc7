import io
import json
import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest

import solver
from solver.api.export import write
from solver.engine.searcher import Searcher
from tests.support.commands import run

RELEASE = Path(__file__).parents[1] / "fixtures" / "release-0.1.0"
SMALL = solver.Settings(budget=20_000)


def timeless(solutions):
    return [replace(solution, seconds=0.0) for solution in solutions]


def written(solutions, form):
    write(solutions, stream := io.StringIO(), form)
    return stream.getvalue()


def without_seconds(text):
    return re.sub(r'"seconds": [\d.e-]+|[\d.e-]+(?=,[\w-]*,,,"?game: )', "", text)


@pytest.mark.parametrize(("game", "count"), [("tarantula", 60), ("wisp", 20), ("spider-2", 12)])
def test_a_deal_is_solved_the_same_alone_from_its_seed_and_from_its_board(game, count):
    boards = list(solver.deals(game, 31_990, count))
    alone = timeless(solver.solve(board, SMALL, shorten=0, jobs=1) for board in boards)
    for source in (solver.deals(game, 31_990, count), boards):
        batch = list(solver.solve_many(source, SMALL, jobs=2))
        assert [(each.moves, each.length) for each in batch] == [(each.moves, each.length) for each in alone]
        assert timeless(batch) == [replace(each, winnable_with_deal_on_empty=False) for each in alone]
        assert [each.board.seed for each in batch] == [board.seed for board in boards]


def test_a_range_that_is_shortened_has_the_lines_of_single_deals():
    alone = [solver.solve(board, shorten=5000).moves for board in solver.deals("tarantula", 5, 3)]
    assert [each.moves for each in solver.solve_many(solver.deals("tarantula", 5, 3), shorten=5000)] == alone


def test_a_batch_goes_on_where_the_deals_were_left():
    boards = solver.deals("tarantula", 1, 5)
    assert [next(boards).seed, next(boards).seed] == [1, 2]
    assert [each.board.seed for each in solver.solve_many(boards)] == [3, 4, 5]
    assert list(boards) == []


def test_a_solution_builds_its_board_and_steps_only_when_asked():
    (solution,) = solver.solve_many(solver.deals("tarantula", 1))
    written([solution], "json")
    assert solution.length < len(solution.moves)
    assert not {"board", "steps"} & vars(solution).keys()
    assert pickle.loads(pickle.dumps(solution)) == solution
    assert replace(solution, steps=solution.steps[:2]).length == 2


@pytest.mark.parametrize("form", ["json", "csv", "text"])
def test_a_range_is_written_as_its_deals_are_one_by_one(form):
    boards = solver.deals("tarantula", "ms40000", 45)
    alone = written([solver.solve(board, shorten=0, jobs=1) for board in boards], form)
    batch = run(f"solve tarantula --seed ms40000 --count 45 --format {form}").stdout
    assert without_seconds(batch) == without_seconds(alone)


@pytest.mark.parametrize(("form", "name"), [("json", "json"), ("csv", "csv"), ("text", "txt")])
def test_the_release_s_lines_are_written_as_it_wrote_them(form, name):
    solutions = []
    for line in (RELEASE / "solutions.json").read_text().splitlines():
        record = json.loads(line)
        board = solver.deal(solver.rules(file=RELEASE / "rules.toml"), record["seed"])
        steps = solver.replay(board, solver.parse_moves(line, board)).steps
        solutions.append(solver.Solution(board, solver.Verdict(record["verdict"]), steps, record["positions"]))
    theirs = (RELEASE / f"solutions.{name}").read_text(encoding="utf-8")
    if form == "csv":  # which has gained a last column
        theirs = theirs.replace("\n", ",\n").replace(",\n", ",id\n", 1)
    assert without_seconds(written(solutions, form)) == without_seconds(theirs)


def test_a_spoiled_line_never_leaves_a_batch(monkeypatch):
    solve = Searcher.solve_batch
    monkeypatch.setattr(
        Searcher, "solve_batch", lambda *given: [each._replace(moves=each.moves[4:]) for each in solve(*given)]
    )
    with pytest.raises(solver.SolverError, match="referee rejected"):
        next(solver.solve_many(solver.deals("tarantula", 1, 3)))
