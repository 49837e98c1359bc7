"""The referee and the spelling give the same, compiled or not."""

import random

import pytest

import solver
from solver.compiled.referee import winning_steps
from solver.compiled.scanning import guess_moves
from solver.compiled.spelling import spell_each
from solver.formats.spelling import spell_csv, spell_json, spell_narration, spell_piles, spelled
from solver.game.transcript import decode_board, decode_moves, decode_steps, encode_moves, encode_piles, transcript_of
from tests.support.oracle import tiny_board

PLACES = range(5)
MOVES = [solver.Deal(), *map(solver.Remove, PLACES)]
MOVES += [solver.Shift(source, target, count) for source in PLACES for target in PLACES for count in range(4)]


def random_line(board, rng):
    moves = []
    while len(moves) < 60 and (legal := solver.legal_moves(board)):
        moves.append(rng.choice(legal))
        board = solver.play(board, moves[-1])
    return moves


@pytest.fixture(scope="module")
def games():
    rng = random.Random(3)
    return [(board, random_line(board, rng)) for board in (tiny_board(rng) for _ in range(150))]


def steps_if_won(board, moves):
    try:
        steps, end = solver.replay(board, moves)
    except solver.IllegalMove:
        return ()
    return steps if solver.is_won(end) else ()


def test_the_referee_passes_the_same_lines(games):
    rng, wins = random.Random(4), 0
    for board, moves in games:
        places = [rng.randrange(len(moves) + 1) for _ in range(10)]
        lines = [moves, moves[:-1], *([*moves[:at], rng.choice(MOVES), *moves[at + at % 2 :]] for at in places)]
        found = winning_steps(board.rules, [encode_piles(board)] * len(lines), list(map(encode_moves, lines)))
        assert list(map(decode_steps, found)) == [steps_if_won(board, line) for line in lines]
        wins += bool(found[0])
    assert 15 < wins < 135


def test_a_transcript_gives_back_its_board_moves_and_steps(games):
    for board, moves in games:
        steps = solver.replay(board, moves).steps
        deal = transcript_of(board, steps)
        assert decode_board(board.rules, deal.piles) == board
        assert (decode_moves(deal.moves), decode_steps(deal.steps)) == (tuple(moves), steps)


def test_every_spelling_is_the_same(games):
    deals = [transcript_of(board, solver.replay(board, moves).steps) for board, moves in games]
    piles, steps = [deal.piles for deal in deals], [deal.steps for deal in deals]
    steps.append(b"".join(steps))  # so that step numbers pass 1,000
    assert spell_each(spell_piles, piles) == [spelled(spell_piles, row).encode() for row in piles]
    for spell in (spell_json, spell_csv, spell_narration):
        assert spell_each(spell, steps) == [spelled(spell, row).encode() for row in steps]
    numbers = [int(row.partition(",")[0]) for row in spelled(spell_csv, steps[-1]).splitlines()]
    assert numbers == list(range(1, max(len(numbers), 1100) + 1))


def test_our_own_json_is_guessed_right_even_when_it_is_cut_short():
    solution = solver.solve(solver.deal("tarantula", 1), shorten=0)
    text = spelled(spell_json, transcript_of(solution.board, solution.steps).steps).encode()
    whole, first, *_ = guess_moves([text, text[: text.index(b"}")], *(text[:end] for end in range(90)), b"{" * 999])
    assert (decode_moves(whole), decode_moves(first)) == (solution.moves, solution.moves[:1])
