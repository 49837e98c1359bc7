import random
from collections import Counter

from solver.game.referee import legal_moves, play
from tests.support.games import small_board, small_rules
from tests.support.known import boards
from tests.support.oracle import tiny_board
from tests.support.probes import children


def perft(board, depth):
    """The number of move sequences of each length up to that depth. Those that meet go on together."""
    ways, counts = Counter([board]), []
    for _ in range(depth):
        earlier, ways = ways, Counter()
        for position, count in earlier.items():
            for child in children(position).values():
                ways[child] += count
        counts.append(ways.total())
    return counts


def test_legal_moves_and_perft_match_the_fixtures():
    for board, record in boards("legal-moves"):
        assert sorted(map(str, children(board))) == sorted(record["moves"])
        assert perft(board, len(record["perft"])) == record["perft"]


def test_reachable_counts_match_the_fixtures():
    for board, record in boards("positions"):
        if "reachable" in record:
            seen = frontier = {board}
            while frontier:
                frontier = {child for position in frontier for child in children(position).values()} - seen
                seen = seen | frontier
            assert len(seen) == record["reachable"]


def test_random_play_agrees_with_the_referee():
    rng = random.Random(1)
    for game in range(300):
        board = tiny_board(rng) if game % 2 else small_board(rng, small_rules(rng))
        for _ in range(30):
            after = children(board)
            assert after == {move: play(board, move) for move in legal_moves(board)}
            board = rng.choice(list(after.values())) if after else board
