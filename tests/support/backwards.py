"""Positions that are winnable by construction: play backwards from a win, with the referee checking each step."""

from dataclasses import replace

from solver.game.board import Board
from solver.game.errors import IllegalMove
from solver.game.moves import Deal, Remove, Shift
from solver.game.referee import Table, play
from solver.game.rules import Removal


def play_backwards(rng, rules, steps):
    """A board, and a line that wins it. Cards go back into the stock and face down on the way."""
    board, line = Board(rules, ((),) * rules.columns, (0,) * rules.columns, ()), []
    runs = [rules.deck[start : start + rules.ranks][::-1] for start in range(0, rules.cards, rules.ranks)]
    rng.shuffle(runs)
    row_chance, run_chance = rng.choice([0, 0.05, 0.2]), rng.choice([0.03, 0.1, 0.5])
    for _ in range(steps):
        returns = runs and (not any(board.columns) or rng.random() < run_chance)
        column = rng.randrange(rules.columns)
        earlier = _stack(rng, board, column, runs[-1]) if returns else board
        if returns and rules.removal is Removal.OPTIONAL:
            move = Remove(column)
        elif rng.random() < row_chance:
            earlier, move = _undeal(rng, earlier)
        else:
            earlier, move = _unshift(rng, earlier, column)
        if _leads_to(earlier, move, board):
            board, line = earlier, [move, *line]
            del runs[len(runs) - bool(returns) :]
    return board, tuple(line)


def _stack(rng, board, column, cards):
    """Put cards on a column, and perhaps turn the one under them face down."""
    columns, hidden = list(board.columns), list(board.hidden)
    hidden[column] += len(columns[column]) == hidden[column] + 1 and rng.random() < 0.3
    columns[column] += cards
    return replace(board, columns=tuple(columns), hidden=tuple(hidden))


def _unshift(rng, board, target):
    columns, source = list(board.columns), rng.randrange(len(board.columns))
    count = rng.choice([1, 1, rng.randint(1, max(len(columns[target]), 1))])
    columns[target], cards = columns[target][:-count], columns[target][-count:]
    return _stack(rng, replace(board, columns=tuple(columns)), source, cards), Shift(source, target, count)


def _undeal(rng, board):
    reach = len(board.columns) if board.stock else rng.randint(1, len(board.columns))
    row = tuple(card for column in board.columns[:reach] for card in column[-1:])
    columns = tuple(column[:-1] for column in board.columns[:reach]) + board.columns[reach:]
    return replace(board, columns=columns, stock=row + board.stock), Deal()


def _leads_to(earlier, move, board):
    if any(hidden > len(column) for column, hidden in zip(earlier.columns, earlier.hidden, strict=True)):
        return False
    try:
        return play(earlier, move) == board and not Table(earlier).settle(range(len(board.columns)))
    except IllegalMove:
        return False
