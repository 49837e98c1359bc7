import io
import random
import re

import pytest

import solver
from solver import BadInput, Card, Deal, Dialogue, LiveGame, Shift, Verdict
from solver.formats.cards import parse_card
from solver.game.pack import concealed
from tests.support.known import FIXTURES, TARANTULA, WISP
from tests.support.oracle import tiny_board

BOARD = solver.parse_board(WISP)
OPENING = "KH 3H 2S KS 9D QD JS"


def talk(game, *lines):
    """What the dialogue says to the last line."""
    dialogue = Dialogue(game, stream := io.StringIO())
    for line in lines:
        stream.seek(0)
        stream.truncate()
        dialogue.tell(line)
    return stream.getvalue()


def real_cards(save=None, *lines):
    talk(game := LiveGame("wisp", save=save), OPENING, *lines)
    return game


def name_new_cards(game, deal):
    """Look at the real table, and type what is asked for."""
    while game.unnamed:
        table = solver.replay(deal, [step.move for step in game.steps])
        seen = game.steps[-1].cards if game.steps and game.steps[-1].move == Deal() else ()
        row = [table.steps[-1].cards[column] for column, card in enumerate(seen) if not card.rank]
        game.play(" ".join(map(str, row or [table.end.columns[column][-1] for column in game.unnamed])))


@pytest.mark.slow
def test_real_cards_play_like_held_ones_through_undo_and_resuming(tmp_path):
    rng = random.Random(1)
    for number in range(30):
        deal, save = tiny_board(rng), tmp_path / str(number)
        held, real = LiveGame(deal), LiveGame(concealed(deal), save=save)
        for _ in range(25):
            if held.steps and rng.random() < 0.2:
                assert held.undo() == real.undo()
            elif moves := solver.legal_moves(held.board):
                held.play(move := rng.choice(moves))
                real.play(move)
                real = LiveGame(save=save) if rng.random() < 0.3 else real
                name_new_cards(real, deal)
            assert real.board == held.board
            assert real.won == held.won


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_whole_game_by_hints_is_the_same_with_real_cards(seed):
    deal = solver.deal("wisp", seed)
    held, real = LiveGame(deal), LiveGame("wisp")
    name_new_cards(real, deal)
    while steps := held.play_hint():
        assert [step.move for step in real.play_hint()] == [step.move for step in steps]
        name_new_cards(real, deal)
    assert real.board == held.board
    assert len(held.steps) > 20


def test_hints_finish_a_game_whose_cards_are_all_known():
    start, moves = solver.read_moves(FIXTURES / "pysol/wisp-last-run.pso")
    game = LiveGame(start, moves[:-8])
    while not game.won:
        game.play(game.hint().move)
    assert "You won" in talk(game)


@pytest.mark.slow
def test_no_command_shows_a_hidden_card():
    shown = talk(LiveGame(BOARD))
    for command in ("hint", "check", "review", "board"):
        shown += talk(LiveGame(BOARD), command)
    cards = {parse_card(word) for word in re.findall(r"\w+[♣♠♥♦]|\b[2-9ATJQK][CSHD]\b", shown)}
    assert cards == {column[-1] for column in BOARD.columns}
    assert "can still be won" in shown
    assert "<JD>" in talk(LiveGame(BOARD), "review spoilers")


def test_check_and_review_of_a_lost_game():
    game = LiveGame(solver.deal("wisp", 1368))
    assert game.check() is Verdict.UNWINNABLE
    assert "lost from the start" in talk(game, "deal", "review")


def test_peeking_at_the_rest_makes_real_cards_a_whole_deal(tmp_path):
    game = real_cards(tmp_path / "game", "7>6 QC")
    peeks = [f"peek {number} {cards[0]} {cards[1]}" for number, cards in enumerate(BOARD.columns[:6], 1)]
    talk(game, *peeks, "peek 7 7C", "peek stock " + " ".join(map(str, BOARD.stock)))
    assert solver.read_moves(tmp_path / "game") == (BOARD, [Shift(6, 5, 1)])
    assert game.check() is Verdict.WINNABLE


def test_check_with_real_cards_counts_the_ways():
    empty = "".join(f"{number}:\n" for number in range(2, 8))
    board = solver.parse_board(f"1: ?? ?? JS TS 9S 8S 7S 6S 5S 4S 3S 2S AS\n{empty}stock:\nremoved: H D C", "wisp")
    assert "Winnable however the 2 unseen cards can lie" in talk(LiveGame(board), "check")


@pytest.mark.parametrize("held", [True, False])
def test_cards_seen_before_an_undo_stay_known_and_no_others(tmp_path, held):
    game = LiveGame(solver.deal("wisp", 1), save=tmp_path / "game") if held else real_cards(tmp_path / "game")
    talk(game, "7>6 QC", "deal AS AH 3C 4C 5C TS QH", "undo 2")
    resumed = LiveGame(save=tmp_path / "game")
    assert resumed.board == game.board
    assert (resumed.seed, game.board.unseen) == (1 if held else None, 45 - 8)
    assert "<Q♣>" in talk(resumed)
    assert "next: A♠ A♥" in talk(resumed)
    talk(game, "redo 2")
    assert (len(game.steps), game.unnamed) == (2, ())


@pytest.mark.parametrize("lines", [[], ["76"], ["76", "d"]])
@pytest.mark.parametrize("deal", [WISP, TARANTULA], ids=["wisp", "tarantula"])
def test_the_screen_can_be_pasted_back(deal, lines):
    game = LiveGame(solver.parse_board(deal))
    screen = talk(game, *lines[deal == TARANTULA :], "board")
    assert solver.parse_board(screen) == game.board


@pytest.mark.parametrize(
    ("before", "slip", "message"),
    [
        ([], "1>4", "K♥ does not go on K♠"),
        ([], "7>6 QC 1>4", "K♥ does not go on K♠"),
        ([], "hnit", "did you mean 'hint'"),
        ([], "undo all", r"did you mean 'undo \[N\]'"),
        ([], "QC", "'qc' is not a move"),
        ([], "undo", "no move to undo"),
        ([], "redo", "no move to redo"),
        (["76"], "KH", "K♥ cannot be there.*fix WRONG RIGHT"),
        (["76"], "q", "Q needs a suit"),
        (["76"], "QX", "'qx' is not a card"),
        (["76"], "QC QH", "does not show Q♥"),
        (["76"], "3>2", "name the new card in column 7 first"),
        (["76"], "check", "name the new card in column 7 first"),
        (["deal"], "AS AH AS", "A♠ cannot be there"),
        (["7>6 QC"], "fix QD 5D", "first type 'undo 1'"),
        ([], "fix 5H 5D", "no such card has been seen"),
        ([], "peek 1 JD", "name all 2 of its unseen cards"),
        ([], "peek 8 JD", "no column 8"),
        ([], "peek 1 JD KH", "K♥ cannot be there"),
        ([], "fix KH ??", "name the card"),
    ],
)
def test_a_slip_changes_nothing(tmp_path, before, slip, message):
    game = real_cards(tmp_path / "game", *before)
    state = game.board, game.steps, (tmp_path / "game").read_text()
    with pytest.raises(BadInput, match=message):
        talk(game, slip)
    assert (game.board, game.steps, (tmp_path / "game").read_text()) == state


def test_mistyped_cards_are_corrected():
    right = real_cards(None, "76", "qc", "d", "asah3c4c5c10sqh").board
    assert real_cards(None, "76", "qs", "fix qc", "d", "as ah 3c", "4c 5c ts qh").board == right
    assert real_cards(None, "76", "qh", "d", "fix qh qc", "as ah 3c 4c 5c ts qh").board == right
    swapped = real_cards(None, "76", "qc", "d", "ah as 3c 4c 5c ts qh")
    assert "Corrected A♥ to A♠, and A♠ to A♥." in talk(swapped, "fix ah as")
    assert swapped.board == right


def test_a_held_card_is_never_brought_out_by_a_correction():
    with pytest.raises(BadInput, match="cannot be there"):
        LiveGame(BOARD).fix("JD", "KH")
    with pytest.raises(BadInput, match="dealt from a seed"):
        LiveGame(solver.deal("wisp", 1)).fix("KS", "KH")


def test_twins_are_told_apart_by_their_column(tmp_path):
    game = LiveGame("tarantula", save=tmp_path / "game")
    talk(game, "5 6 5 k k k k k k 10", "1>2 9")
    with pytest.raises(BadInput, match="add 'in' and the column: 2 or 3"):
        talk(game, "fix 5 4")
    assert "♣" not in talk(game, "fix 5 4 in 3", "10", "a")
    tops = [column[-1].rank for column in LiveGame(save=tmp_path / "game").board.columns]
    assert tops == [1, 5, 4, 13, 13, 13, 13, 13, 13, 9]


def test_two_suit_spider_takes_the_suits_that_turn_up(tmp_path):
    LiveGame("spider-2", save=tmp_path / "game").play("AS 2S 3S")
    game = LiveGame("spider-2", save=tmp_path / "game")
    game.play("4D")
    assert game.board.rules.suits == "SSDD"
    with pytest.raises(BadInput, match="5♥ cannot be there: the pack has A to K in ♠ ♦"):
        game.play("5H")


def test_a_save_is_resumed_only_as_its_own_game(tmp_path):
    LiveGame(BOARD, [Shift(6, 5, 1)], save=(save := tmp_path / "game"))
    text = save.read_text()
    assert len(LiveGame(BOARD, save=save).steps) == len(LiveGame("wisp", save=save).steps) == 1
    for other, message in ((solver.deal("wisp", 2), "another deal"), ("spider", "both as")):
        with pytest.raises(BadInput, match=message):
            LiveGame(other, save=save)
    assert save.read_text() == text


@pytest.mark.parametrize("content", [WISP.encode(), (FIXTURES / "pysol/wisp.pso").read_bytes()], ids=["text", "pso"])
def test_no_other_file_is_overwritten(tmp_path, content):
    (path := tmp_path / "mine").write_bytes(content)
    with pytest.raises(BadInput, match="would be overwritten"):
        LiveGame("wisp", save=path)
    with pytest.raises(BadInput, match="exists already"):
        talk(LiveGame("wisp"), f"save {path}")
    assert path.read_bytes() == content


def test_a_move_that_cannot_be_saved_is_not_played(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    game = LiveGame(BOARD, save=folder / "game")
    folder.rename(tmp_path / "gone")
    with pytest.raises(BadInput, match="cannot write"):
        game.play(Deal())
    assert not game.steps
    talk(game, f"save {tmp_path}/My Game", "deal")
    assert solver.read_moves(tmp_path / "My Game") == (BOARD, [Deal()])


def test_a_save_takes_its_unseen_cards_from_a_named_deal(tmp_path):
    real_cards(tmp_path / "game", "7>6 QC")
    assert solver.read_moves(tmp_path / "game", BOARD) == (BOARD, [Shift(6, 5, 1)])
    assert solver.read_boards(tmp_path / "game")[0].columns[6][-1] == Card(12, 0)
    with pytest.raises(BadInput, match="another deal"):
        solver.read_moves(tmp_path / "game", solver.deal("wisp", 2))
