"""The moves that a player is most likely to weigh against a hint."""

from solver.game.board import Board
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.referee import is_reversible, legal_moves


def alternatives(board: Board, hinted: Move | None) -> list[Move]:
    """The other moves, most tempting first, and only one for each group of cards."""
    chosen: dict[object, Move] = {}
    for move in sorted(legal_moves(board), key=lambda move: _appeal(board, move), reverse=True):
        if hinted is None or _purpose(board, move) != _purpose(board, hinted):
            chosen.setdefault((move.source, move.count) if isinstance(move, Shift) else move, move)
    return list(chosen.values())


def _purpose(board: Board, move: Move) -> object:
    """The same for moves that differ only in which space they fill."""
    return (move.source, move.count) if isinstance(move, Shift) and not board.columns[move.target] else move


def _appeal(board: Board, move: Move) -> int:
    if isinstance(move, Deal | Remove):
        return 3 if isinstance(move, Deal) else 16
    source, target, kinds = board.columns[move.source], board.columns[move.target], board.rules.run.kinds
    left = len(source) - move.count
    in_suit = bool(target) and board.rules.suits_matter and kinds[target[-1].suit] == kinds[source[left].suit]
    digs = left == board.hidden[move.source] and bool(left or target)  # It turns a card, or makes a space.
    # After a move that can be taken back, the hints mostly lead to the same game.
    return 4 * (not is_reversible(board, move)) + 2 * in_suit + 4 * digs - 3 * (not target)
