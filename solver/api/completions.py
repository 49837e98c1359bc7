"""The ways that a board's unseen cards can lie, and in how many of them it can be won."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import reduce
from math import factorial, prod
from random import Random

from solver.api.analyst import Analyst
from solver.game.board import Board
from solver.game.cards import UNSEEN, Card
from solver.game.errors import BadInput
from solver.game.pack import Place, completed, put
from solver.game.referee import Step, replay
from solver.results.completions import Completions
from solver.results.sight import shows_unseen, up_to_new_card
from solver.results.verdict import Verdict
from solver.study.statistics import Tally

CONFIDENCE = 0.95
_FIRST_SHARE = 4  # A search may spend this part of what is left, since one win often shows the way for the rest.
_HEAD_START_SHARE = 8  # of a search's budget, for trying an earlier win's opening first


def count_ways(board: Board) -> int:
    """Ways that differ only in cards that play alike count as one. All are equally likely."""
    return factorial(board.unseen) // prod(factorial(len(alike)) for alike in _unseen_cards(board))


def every_completion(board: Board) -> list[Board]:
    """In a fixed random order, so that the first few are a fair sample."""
    piles = enumerate((*board.columns, board.stock))
    places = [Place(pile, depth) for pile, cards in piles for depth, card in enumerate(cards) if card == UNSEEN]
    boards = [
        reduce(lambda so_far, pair: put(so_far, *pair), zip(places, order, strict=True), board)
        for order in _orders(_unseen_cards(board))
    ]
    Random(0).shuffle(boards)
    return boards


def judge_completions(
    analyst: Analyst, board: Board, boards: Sequence[Board], allowance: int, won: Container[int] = ()
) -> Completions:
    """Solve these completions of a board, but for those whose indexes are known to be `won`.

    They share about `allowance` positions, unless the settings give each a budget.
    """
    until, verdicts = analyst.spent + allowance, Counter[Verdict]()
    opening: tuple[Step, ...] = ()
    for index, one in enumerate(boards):
        share = max(until - analyst.spent, allowance // len(boards)) // min(_FIRST_SHARE, len(boards) - index)
        budget = analyst.settings.budget or min(share, analyst.settings.budget_for(board.rules))
        if index in won or (opening and _wins_after(analyst, one, opening, budget // _HEAD_START_SHARE)):
            verdicts[Verdict.WINNABLE] += 1
            continue
        verdicts[verdict := analyst.verdict(one, budget)] += 1
        if verdict is Verdict.WINNABLE and not _has_unseen_face_up(board):
            opening = up_to_new_card(board, analyst.knowledge.recall(one)[1], shows_unseen)
    tally = Tally(verdicts[Verdict.UNKNOWN], verdicts[Verdict.WINNABLE], verdicts[Verdict.UNWINNABLE])
    is_all = len(boards) >= (ways := count_ways(board))
    exact = tally.won / len(boards), (tally.won + tally.unknown) / len(boards)
    low, high = exact if is_all else tally.interval(CONFIDENCE)
    return Completions(tally.won, tally.lost, tally.unknown, is_all, board.unseen, ways, low, high, opening)


def require_face_up_seen(board: Board) -> Board:
    if _has_unseen_face_up(board):
        raise BadInput("a face-up card is unseen (??); name it")
    return board


def _has_unseen_face_up(board: Board) -> bool:
    return any(UNSEEN in column[hidden:] for column, hidden in zip(board.columns, board.hidden, strict=True))


def _wins_after(analyst: Analyst, board: Board, opening: tuple[Step, ...], budget: int) -> bool:
    return analyst.verdict(replay(board, (step.move for step in opening)).end, budget) is Verdict.WINNABLE


def _unseen_cards(board: Board) -> list[list[Card]]:
    """In lists of those that play alike."""
    group, run, alike = board.rules.group.kinds, board.rules.run.kinds, defaultdict(list)
    for shown, card in zip(board.cards, completed(board, 0).cards, strict=True):
        if shown == UNSEEN:
            alike[card.rank, group[card.suit], run[card.suit]].append(card)
    return list(alike.values())


def _orders(kinds: list[list[Card]]) -> Iterator[tuple[Card, ...]]:
    if not any(kinds):
        yield ()
    for index, alike in enumerate(kinds):
        if alike:
            yield from ((alike[0], *rest) for rest in _orders([*kinds[:index], alike[1:], *kinds[index + 1 :]]))
