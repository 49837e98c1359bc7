"""How much of a line a player at the table can follow."""

from collections.abc import Callable, Iterable

from solver.game.board import Board
from solver.game.cards import UNSEEN
from solver.game.moves import Deal, Move
from solver.game.referee import Step, Table, Turned


def shows_card(step: Step) -> bool:
    return isinstance(step.move, Deal) or any(isinstance(effect, Turned) for effect in step.effects)


def shows_unseen(step: Step) -> bool:
    return UNSEEN in (*step.cards, *(effect.card for effect in step.effects if isinstance(effect, Turned)))


def up_to_new_card(
    board: Board, moves: Iterable[Move], is_new: Callable[[Step], bool] = shows_card
) -> tuple[Step, ...]:
    """The steps as far as the first that shows a card. Where a card goes after that would give it away."""
    table, steps = Table(board), []
    for move in moves:
        steps.append(step := table.play(move))
        if is_new(step):
            break
    return tuple(steps)
