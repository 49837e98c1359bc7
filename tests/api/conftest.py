"""What the tests of the blind player and of its hints share."""

from dataclasses import replace
from itertools import permutations, takewhile

import pytest

import solver
from solver.engine.blind.player import BlindPlayer
from solver.game.cards import UNSEEN
from solver.game.pack import absent


@pytest.fixture(scope="session")
def reshuffled():
    """Gives the board with its face-down cards and its stock mixed together and put back."""

    def mix(board, rng):
        cards = [card for column, hidden in zip(board.columns, board.hidden, strict=True) for card in column[:hidden]]
        cards += board.stock
        rng.shuffle(cards)
        columns = tuple(
            tuple(cards.pop() for _ in range(hidden)) + column[hidden:]
            for column, hidden in zip(board.columns, board.hidden, strict=True)
        )
        return replace(board, columns=columns, stock=tuple(cards), seed=None)

    return mix


@pytest.fixture(scope="session")
def first_decisions():
    """Gives the moves of a real game, up to the one that shows a card."""

    def shows_nothing(step):
        return step.move != solver.Deal() and not any(isinstance(effect, solver.Turned) for effect in step.effects)

    def decide(player, board):
        moves = player.solve(board).moves
        return moves[: 1 + len(list(takewhile(shows_nothing, solver.replay(board, moves).steps)))]

    return decide


@pytest.fixture(scope="session")
def midgame():
    """Gives a position from the first two thirds of a blind game."""

    def play(board, rng):
        moves = BlindPlayer(board.rules, "quick").solve(board).moves
        return solver.replay(board, moves[: rng.randrange(len(moves) + 1) * 2 // 3]).end

    return play


@pytest.fixture(scope="session")
def worlds_of():
    """Gives a board for every order of the unseen cards, alike or not. No run may have been removed."""

    def fill(board, order):
        cards = iter(order)
        *columns, stock = (
            tuple(next(cards) if card == UNSEEN else card for card in pile) for pile in (*board.columns, board.stock)
        )
        return replace(board, columns=tuple(columns), stock=stock)

    return lambda board: [fill(board, order) for order in permutations(absent(board.rules, board.cards))]
