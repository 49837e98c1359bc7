"""The search by sets reaches exactly the positions that the referee does, and has a legal line to each."""

import csv
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

import solver
from solver.engine.core.memory import Ledger, Share
from solver.engine.core.packing import pack_board, pack_rules, unpack_board, unpack_line
from solver.engine.core.status import FULL, LOST, PAUSED, WON
from solver.engine.searcher import Searcher
from solver.engine.sets.diagrams import EMPTY, END, HEADER, NODE
from solver.engine.sets.exploration import Exploration
from solver.game.referee import is_won, legal_moves, play, replay
from tests.support.backwards import play_backwards
from tests.support.games import small_board, small_rules
from tests.support.known import FIXTURES, hard_wins
from tests.support.oracle import reachable, tiny_board

NO_MOVES = np.zeros(0, np.int32)
LEDGER = Ledger(1 << 40)


@pytest.fixture
def explore():
    """Searches a board to its end, `step` positions at a time at first. Gives the search and all its samples."""
    with LEDGER.account() as account:
        memory = Share(account)

        def run(board, step=10**8, limit=1 << 30, halted=False, most=10**7, pruning=False):
            memory.free_all()
            memory.limit = limit
            sets = Exploration(pack_rules(board.rules), pack_board(board), pruning, memory, np.array([halted]))
            samples, slice_size = [], step
            while sets.status == PAUSED and sets.positions < most:
                before = sets.expanded
                samples += list(sets.advance(slice_size))
                slice_size = step if sets.expanded > before else 2 * slice_size
            assert memory.room >= 0
            return sets, samples

        yield run


def count_positions(sets):
    words = sets.arena.words

    @cache
    def count(members):
        if members <= END:
            return members == END
        size = int(words[members : members + HEADER].view(NODE)[0]["size"])
        return sum(map(count, words["rest"][members + HEADER :][:size].tolist()))

    return sum(map(count, sets.sets.tolist()))


def without_order(board):
    """A position, but for the order of the columns that the stock will never reach."""
    columns = list(zip(board.columns, board.hidden, strict=True))
    return *columns[: len(board.stock)], *sorted(columns[len(board.stock) :]), board.stock


def line_to(sets, board, sample):
    moves = unpack_line(sets.line_through(sample, NO_MOVES, 10**8))
    end = replay(board, moves).end
    assert without_order(end) == without_order(unpack_board(board.rules, sample))
    return end


def has_few_runs(rules):
    return rules.cards <= 4 * rules.ranks


def wander(rng, board):
    for _ in range(rng.randrange(8)):
        board = play(board, rng.choice(legal)) if (legal := legal_moves(board)) else board
    return board


@pytest.mark.slow
def test_tiny_games_have_the_referees_positions(explore):
    rng, tally = random.Random(11), Counter()
    while tally.total() < 200:
        board = wander(rng, tiny_board(rng))
        if not has_few_runs(board.rules) or not len(set(board.rules.deck)) == board.rules.cards <= 10:
            continue
        positions = reachable(board)
        sets, samples = explore(board, step=rng.choice([1, 10**8]))
        assert sets.status == (WON if any(map(is_won, positions)) else LOST), board
        # The won position is the last in the order of faces, so either way all have been met.
        assert count_positions(sets) == len(set(map(without_order, positions))), board
        line_to(sets, board, rng.choice(samples))
        tally[sets.status, board.rules.removal, board.rules.deal_on_empty] += 1
    assert len(tally) == 8
    assert min(tally.values()) > 1


@pytest.mark.slow
@pytest.mark.parametrize("pruning", [False, True])
def test_small_games_agree_with_the_unpruned_prover(explore, pruning):
    rng, tally, cut = random.Random(12 + pruning), Counter(), 0
    while tally.total() < 500:
        rules = small_rules(rng)
        if not has_few_runs(rules) or rules.cards > 20:
            continue
        prover = Searcher(rules, solver.Settings(budget=30_000, engine="dfs", pruning=False))
        for board in (wander(rng, small_board(rng, rules)) for _ in range(5)):
            truth, (sets, samples) = prover.solve(board).verdict, explore(board, 20_000, most=20_000, pruning=pruning)
            if truth is not solver.Verdict.UNKNOWN and sets.status != PAUSED:
                assert sets.status == (WON if truth is solver.Verdict.WINNABLE else LOST), board
                assert not samples or is_won(line_to(sets, board, samples[-1])) == (sets.status == WON)
                tally[truth] += 1
                cut += EMPTY in sets.sets
    assert min(tally.values()) > 75
    assert cut > 200 if pruning else cut == 0


@pytest.mark.slow
def test_positions_that_were_reached_backwards_from_a_win_are_won(explore):
    rng, tried = random.Random(13), 0
    while tried < 300:
        rules = small_rules(rng)
        if has_few_runs(rules) and rules.cards <= 16:
            board, _ = play_backwards(rng, rules, 200)
            sets, samples = explore(board, pruning=tried % 3 > 0)
            assert is_won(line_to(sets, board, samples[-1])), board
            tried += 1


@pytest.mark.slow
def test_no_burial_on_the_line_of_a_hard_deal_is_dropped(explore):
    tried = 0
    for board, moves in hard_wins():
        for move in moves:
            if len(board.stock) < board.rules.columns and not is_reversible(board, move):
                assert explore(board, step=1000, most=1, pruning=True)[0].sets[0] != EMPTY, board
                tried += 1
            board = play(board, move)
    assert tried > 500


def is_reversible(board, move):
    if not isinstance(move, solver.Shift):
        return False
    *_, under, card = None, *board.columns[move.source][: len(board.columns[move.source]) - move.count + 1]
    return under is None or under.rank == card.rank + 1


def test_dropping_hopeless_members_shortens_a_proof(explore):
    board = solver.deal("wisp", 2_000_006_028)
    pruned = explore(board, step=100_000, pruning=True)[0]
    status, positions = pruned.status, pruned.positions
    assert (status, explore(board, step=100_000, most=3 * positions)[0].status) == (LOST, PAUSED)


def test_lost_wisp_deals_have_their_known_positions(explore):
    rows = [
        row for row in csv.DictReader((FIXTURES / "wisp-verdicts.csv").read_text().splitlines()) if row["reachable"]
    ]
    assert rows
    for row in rows:
        sets, _ = explore(solver.deal("wisp", int(row["seed"])))
        assert (sets.status, count_positions(sets)) == (LOST, int(row["reachable"]))


@pytest.mark.slow
def test_short_memory_changes_no_count_until_it_ends_the_search(explore):
    board = solver.deal("wisp", 12801)
    sets, samples = explore(board, limit=64 << 20)
    assert (sets.status, count_positions(sets)) == (LOST, 219_726_620_252)
    line_to(sets, board, samples[-1])
    assert explore(board, limit=16 << 20)[0].status == FULL


def test_a_halted_search_claims_nothing(explore):
    sets, _ = explore(solver.deal("wisp", 474), halted=True, most=1)
    assert (sets.status, sets.positions < 10) == (PAUSED, True)
