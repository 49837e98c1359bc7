import os
import pickle
import random
from dataclasses import replace

import pytest

from solver import BadInput, Deal, Removal, Shift, deal, is_won, parse_board, read_boards, read_moves, replay
from tests.support.commands import refusal, run, run_json
from tests.support.known import FIXTURES

SAVES = FIXTURES / "pysol"


@pytest.mark.parametrize(
    ("name", "game", "seed"),
    [
        ("wisp", "wisp", 123456789012345),
        ("spiderette", "spiderette", "ms40000"),
        *((game, game, 7) for game in ("spider", "spider-2", "spider-1", "tarantula-colour")),
        ("wisp-undone", "wisp", 1),
        ("wisp-bookmark", "wisp", 1),
        ("wisp-won", "wisp", 18),
    ],
)
def test_a_save_gives_its_position_and_its_history(name, game, seed):
    position = parse_board((SAVES / f"{name}.txt").read_text(), game)
    assert read_boards(SAVES / f"{name}.pso") == [position]
    start, moves = read_moves(SAVES / f"{name}.pso")
    assert (start, start.seed) == (deal(game, seed), deal(game, seed).seed)
    assert replay(start, moves).end == position
    assert is_won(position) == (name == "wisp-won")


def test_moves_that_were_taken_back_are_left_out():
    assert read_moves(SAVES / "wisp-undone.pso")[1] == [Shift(6, 5, 1), Shift(2, 1, 1)]
    assert Deal() not in read_moves(SAVES / "wisp-bookmark.pso")[1]


@pytest.mark.parametrize("name", ["wisp-last-run", "wisp-run-split"])
def test_a_run_that_was_left_on_the_table_makes_removal_optional(name):
    start, moves = read_moves(SAVES / f"{name}.pso")
    assert start.rules.removal is Removal.OPTIONAL
    assert replay(start, moves).end == parse_board((SAVES / f"{name}.txt").read_text(), start.rules)


def test_a_row_dealt_on_a_face_down_card_leaves_only_the_position():
    assert run(f"deal --board {SAVES}/wisp-unturned.pso").stdout.endswith((SAVES / "wisp-unturned.txt").read_text())
    assert "--board reads the position alone" in refusal(f"solve --moves {SAVES}/wisp-unturned.pso")


@pytest.mark.parametrize("deal_named", ["", "wisp", "wisp --seed 1"])
def test_the_save_alone_names_the_deal(deal_named):
    (hinted,) = run_json(f"hint {deal_named} --moves {SAVES}/wisp-undone.pso --strength quick")
    assert [hinted] == run_json("hint wisp --seed 1 --moves '7>6 3>2' --strength quick")


def test_house_rules_apply():
    board = deal("wisp", 1)
    board = replace(board, rules=replace(board.rules, deal_on_empty=True))
    assert read_moves(SAVES / "wisp-undone.pso", board)[0] == board
    assert "deal_on_empty=true" in run(f"deal --board {SAVES}/wisp.pso --deal-on-empty").stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve --board {}/klondike.pso", "PySolFC's Klondike, which is none of wisp"),
        ("solve --moves {}/klondike.pso", "PySolFC's Klondike"),
        ("solve wisp --seed 2 --moves {}/wisp-undone.pso", "another deal"),
        ("solve tarantula --moves {}/tarantula-colour.pso", "both as 'tarantula-colour' and as 'tarantula'"),
    ],
)
def test_another_game_is_refused(command, cause):
    assert cause in refusal(command.format(SAVES))


def test_a_number_that_deals_other_cards_is_dropped(tmp_path):
    data, number = (SAVES / "wisp.pso").read_bytes(), 123456789012345
    (tmp_path / "save").write_bytes(data.replace(number.to_bytes(6, "little"), (number + 1).to_bytes(6, "little")))
    start, _ = read_moves(tmp_path / "save")
    assert (start, start.seed) == (deal("wisp", number), None)


def test_nothing_in_a_save_is_called(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "called"),)

    data, version = (SAVES / "wisp-undone.pso").read_bytes(), b"\x8c\x053.6.1\x94"
    trap = pickle.dumps(Trap(), 2)[2:-1]
    assert version in data
    (tmp_path / "save").write_bytes(data.replace(version, trap, 1))
    with pytest.raises(BadInput):
        read_moves(tmp_path / "save")
    assert not (tmp_path / "called").exists()


def test_a_damaged_save_is_read_or_refused(tmp_path):
    data, rng, refused = (SAVES / "wisp-undone.pso").read_bytes(), random.Random(1), 0
    for _ in range(300):
        at = rng.randrange(len(data))
        (tmp_path / "save").write_bytes(data[:at] + rng.choice([b"", rng.randbytes(1) + data[at + 1 :]]))
        try:
            start, moves = read_moves(tmp_path / "save")
        except BadInput:
            refused += 1
        else:
            assert sorted(replay(start, moves).end.cards) == sorted(start.rules.deck)
    assert 100 < refused < 300


def test_a_huge_save_is_refused(tmp_path):
    (tmp_path / "save").write_bytes(b"\x80\x05" + b"N" * 2**22)
    assert "limit of 4 MB" in refusal(f"solve --board {tmp_path}/save")
