import csv
import io
import json
from dataclasses import replace

import pytest

import solver
from solver.formats.text import Page
from tests.support.commands import run

IDS = ["level-7", "-12", "=SUM(A1)", "'+x", 'a, "b" c', "2027/01/04: Tag 1 ♠", "<b>&", "ah 2h"]
BOARDS = [replace(board, seed=None, id=name) for board, name in zip(solver.deals("tarantula", 1, 9), IDS, strict=False)]
TEXT = "\n".join(map(solver.format_board, BOARDS))


def ids_in(text):
    boards = run("deal --board -", stdin=text).stdout.split("\n\n")
    return [solver.parse_board(board).id for board in boards]


@pytest.mark.parametrize("form", ["text", "json", "csv", "bundle"])
def test_an_id_travels_through_every_export(form):
    export = run(f"find --board - --count {len(IDS)} --format {form}", stdin=TEXT).stdout
    assert ids_in(export) == IDS
    if form != "text":
        assert run("verify -", stdin=export).stdout.startswith(f"{len(IDS)} solutions verified")
    if form == "json":
        assert [json.loads(line)["id"] for line in export.splitlines()] == IDS


@pytest.mark.parametrize("command", ["solve --format csv", "estimate --csv - --output {tmp}/rate"])
def test_every_csv_row_has_its_id_as_text(command, tmp_path):
    table = run(f"{command.format(tmp=tmp_path)} --board -", stdin=TEXT).stdout
    cells = dict.fromkeys(row["id"] for row in csv.DictReader(io.StringIO(table)))
    assert list(cells) == ["level-7", "-12", "'=SUM(A1)", "''+x", *IDS[4:]]


@pytest.mark.parametrize("command", ["solve --shorten 0", "analyze", "hint --no-chance"])
def test_an_id_stays_through_play(command):
    answer = run(f"{command} --board - --moves deal --format json", stdin=solver.format_board(BOARDS[0])).stdout
    assert json.loads(answer)["id"] == "level-7"


def test_an_id_is_shown_as_text_on_a_page_and_a_terminal():
    page = run("solve --board - --shorten 0 --format html", stdin=solver.format_board(BOARDS[6])).stdout
    assert "<b>&" not in page
    assert "tarantula, id &lt;b&gt;&amp;" in page
    assert ids_in(page) == ["<b>&"]
    for board in BOARDS:
        Page(screen := io.StringIO(), columns=True).board(board)
        assert ids_in(screen.getvalue()) == [board.id]


@pytest.mark.parametrize("layout", ["ID = {id}\n{board}", "{board}id\t{id},,,\n", '{board}"Id:","{id}"  # mine\n'])
def test_an_id_may_stand_above_or_below_its_board(layout):
    boards = [layout.format(id=board.seed, board=solver.format_board(board)) for board in solver.deals("wisp", 1, 3)]
    assert ids_in("\n".join(boards)) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("id: #4\n\n", "cannot hold a #"), (f"id: {'x' * 201}\n\n", "at most 200"), ("\nid: 4\n", "between two boards")],
)
def test_an_id_that_cannot_be_kept_is_refused(line, complaint):
    board = solver.format_board(solver.deal("wisp", 1))
    assert complaint in run("deal --board -", 2, stdin=board + line + board).stderr


def test_an_id_in_another_encoding_is_not_kept_garbled():
    text = solver.format_board(replace(BOARDS[0], id="café")).encode("cp1252")
    assert "save the file as UTF-8" in run("deal --board -", 2, stdin=text).stderr
