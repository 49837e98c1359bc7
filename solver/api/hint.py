"""The next move, and the chance of winning, for a player who cannot see every card."""

from contextlib import closing
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from solver.api.boards import require_settled
from solver.engine.blind.strengths import DEFAULT_STRENGTH
from solver.engine.player import Player
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.moves import Deal
from solver.game.pack import concealed
from solver.game.referee import Step, Table, Turned
from solver.results.hint import Hint
from solver.runtime.startup import interruptibly
from solver.runtime.workers import spread, stopping
from solver.study.statistics import Tally

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer

_CONFIDENCE, _HALF_WIDTH = 0.95, 0.05
_BATCH, _FEWEST_GAMES = 8, 100
_EFFORT = 2_500_000  # positions judged, or about a second. A clock would give other answers on other machines.


def hint(
    board: Board,
    *,
    strength: str = DEFAULT_STRENGTH,
    chance: bool = True,
    use_known: bool = False,
    jobs: int | None = None,
) -> Hint:
    """What the blind player does next. Hidden cards that the board names are ignored, unless `use_known`.

    Nearly all of the time goes on the `chance` of winning.
    """
    shown = require_settled(board) if use_known else concealed(require_settled(board))
    if concealed(board).unseen > sum(board.hidden) + len(board.stock):
        raise BadInput("a face-up card is unseen (??); name it")
    player = Player(board.rules, strength=strength).start_blind()
    with stopping(player):
        steps = interruptibly(partial(_steps_to_new_card, player, shown))
        if not chance:
            return Hint(shown, steps)
        tally = _try_out(player, shown, jobs)
    low, high = tally.interval(_CONFIDENCE) if shown.unseen else (tally.won, tally.won)
    return Hint(shown, steps, tally.deals, tally.won, low, high)


def _steps_to_new_card(player: "BlindPlayer", board: Board) -> tuple[Step, ...]:
    table, steps = Table(board), list[Step]()
    while moves := player.plan(table.board):
        for move in moves:
            steps.append(step := table.play(move))
            if isinstance(move, Deal) or any(isinstance(effect, Turned) for effect in step.effects):
                return tuple(steps)
    return tuple(steps)


def _try_out(player: "BlindPlayer", board: Board, jobs: int | None) -> Tally:
    """Play the board on until its chance is known well enough, or the effort is spent."""
    batches = (range(start, start + _BATCH) for start in count(0, _BATCH)) if board.unseen else [range(1)]
    tally, effort = Tally(), 0
    with closing(spread(player, partial(player.try_out, board), batches, jobs)) as results:
        for trials in results:
            tally, effort = tally.plus(Tally(won=trials.won, lost=trials.resigned)), effort + trials.effort
            precise = tally.deals >= _FEWEST_GAMES and tally.interval(_CONFIDENCE).half_width <= _HALF_WIDTH
            if precise or effort >= _EFFORT:
                break
    return tally
