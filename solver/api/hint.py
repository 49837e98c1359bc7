"""The next move, and the chance of winning, for a player who cannot see every card."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from solver.api.alternatives import alternatives
from solver.api.boards import require_settled
from solver.api.chances import THOROUGH, USUAL, USUAL_OPTIONS, chances
from solver.api.completions import require_face_up_seen
from solver.engine.blind.strengths import DEFAULT_STRENGTH
from solver.engine.player import Player
from solver.formats.moves import parse_moves
from solver.game.board import Board
from solver.game.errors import BadInput, IllegalMove
from solver.game.moves import Move
from solver.game.pack import concealed
from solver.game.referee import Step, Table
from solver.results.hint import Hint
from solver.results.sight import shows_card
from solver.runtime.startup import interruptibly
from solver.runtime.workers import stopping

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer


def hint(
    board: Board,
    *,
    strength: str = DEFAULT_STRENGTH,
    chance: bool = True,
    consider: Iterable[Move | str] | Move | str = (),
    use_known: bool = False,
    jobs: int | None = None,
) -> Hint:
    """What the blind player does next. Hidden cards that the board names are ignored, unless `use_known`.

    Nearly all of the time goes on the `chance` of winning, after the hint and after its main alternatives. The moves
    to `consider` are added to those.
    """
    shown = require_face_up_seen(require_settled(board) if use_known else concealed(require_settled(board)))
    ideas = [_idea(shown, idea) for idea in ([consider] if isinstance(consider, Move | str) else consider)]
    if ideas and not chance:
        raise BadInput("`consider` weighs a move by its chance, so that cannot be left out")
    player = Player(board.rules, strength=strength).start_blind()
    with stopping(player):
        advice = Hint(shown, interruptibly(partial(_steps_to_new_card, player, shown)))
        if not chance:
            return advice
        usual = alternatives(shown, advice.move)[: USUAL_OPTIONS - 1]
        others = [move for move in dict.fromkeys((*usual, *ideas)) if move != advice.move]
        return chances(player, strength, advice, others, THOROUGH if ideas else USUAL, use_known, jobs)


def _idea(board: Board, idea: Move | str) -> Move:
    """A legal move, which may be given as text."""
    try:
        moves = parse_moves(idea, board) if isinstance(idea, str) else [Table(board).play(idea).move]
    except (BadInput, IllegalMove) as error:
        raise type(error)(f"`consider` {str(idea)[:40]!r}: {str(error).removeprefix('line 1: ')}") from None
    if len(moves) != 1:
        raise BadInput("`consider` takes one move, such as 3>7 or deal; give it again for another")
    return moves[0]


def _steps_to_new_card(player: "BlindPlayer", board: Board) -> tuple[Step, ...]:
    table, steps = Table(board), list[Step]()
    while moves := player.plan(table.board):
        for move in moves:
            steps.append(step := table.play(move))
            if shows_card(step):
                return tuple(steps)
    return tuple(steps)
