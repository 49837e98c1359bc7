"""Slow, obvious answers from the referee alone, and games small enough to get them."""

from solver.game.board import Board
from solver.game.referee import Table, is_won, legal_moves, play
from solver.game.rules import Match, Removal, Rules


def explore(board):
    """Yield every position that play can reach, the first included."""
    seen, frontier = {board}, [board]
    while frontier:
        position = frontier.pop()
        yield position
        for move in legal_moves(position):
            if (child := play(position, move)) not in seen:
                seen.add(child)
                frontier.append(child)


def reachable(board):
    return set(explore(board))


def winnable(board):
    return any(map(is_won, explore(board)))


def exhaust(board):
    """Whether the board can be won, and how many positions it reaches."""
    positions = reachable(board)
    return any(map(is_won, positions)), len(positions)


def perft(board, depth):
    """The number of move sequences of that length."""
    moves = legal_moves(board)
    return len(moves) if depth == 1 else sum(perft(play(board, move), depth - 1) for move in moves)


def tiny_rules(rng):
    """A game of 6 to 12 cards, with every rule option drawn at random."""
    while True:
        decks, ranks = rng.choice([1, 1, 2]), rng.randint(2, 6)
        suits = rng.choice(["C", "CC", "CS", "CH", "CSH", "CCH", "CSHD"])
        depths = tuple(rng.randint(1, 3) for _ in range(rng.choice([2, 3, 3, 3, 4])))
        cards = decks * len(suits) * ranks
        # A fourth column multiplies the positions, so it comes with fewer cards.
        if max(6, sum(depths)) <= cards <= (8 if len(depths) == 4 else 12):
            group, run, removal = rng.choice(list(Match)), rng.choice(list(Match)), rng.choice(list(Removal))
            return Rules("tiny", depths, decks, suits, ranks, group, run, removal, deal_on_empty=rng.random() < 0.3)


def tiny_board(rng, rules=None):
    """A fresh deal of a tiny game."""
    rules = rules or tiny_rules(rng)
    pack = rng.sample(rules.deck, rules.cards)
    columns = tuple(tuple(pack.pop() for _ in range(depth)) for depth in rules.depths)
    table = Table(Board(rules, columns, rules.depths, tuple(pack)))
    table.settle(range(rules.columns))
    return table.board


def small_boards(rng, count):
    """The smaller of the tiny games, for tests that exhaust many positions of each."""
    while count:
        board = tiny_board(rng)
        if board.rules.cards <= 9 and board.rules.columns <= 3:
            count -= 1
            yield board
