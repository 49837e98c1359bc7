"""Board text, as it is written."""

from functools import cache

from solver.formats.rules import format_terms
from solver.formats.spelling import spell_piles, spelled
from solver.game.board import Board
from solver.game.cards import SUITS
from solver.game.rules import Match, Rules
from solver.game.transcript import encode_piles
from solver.results.solution import Solution, transcript


def format_board(board: Board) -> str:
    piles = spelled(spell_piles, encode_piles(board))
    return format_game(board.rules) + format_id(board.id) + piles + format_removed(board)


def board_text(solution: Solution, piles: str) -> str:
    """`format_board` for a solution whose piles are spelled already. Only unseen cards need its Board built."""
    deal = transcript(solution)
    return format_board(solution.board) if "?" in piles else format_game(deal.rules) + format_id(deal.id) + piles


@cache
def format_game(rules: Rules) -> str:
    """The lines above the piles."""
    return f"game: {rules.name}\n" + (f"rules: {terms}\n" if (terms := format_terms(rules)) else "")


def format_id(name: str | None) -> str:
    return f"id: {name}\n" if name else ""


def format_removed(board: Board) -> str:
    """The line of finished runs, which is needed only where unseen cards hide what is missing."""
    if not (board.removed and board.unseen):
        return ""
    by_count = board.rules.run is Match.NOTHING
    return f"removed: {len(board.removed) if by_count else ' '.join(SUITS[suit] for suit in board.removed)}\n"
