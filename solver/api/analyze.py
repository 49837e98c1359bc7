"""Which moves keep the win, which move lost it, and how far a lost game can get."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from solver.api.analyst import Analyst
from solver.api.boards import require_seen
from solver.api.dealing_ban import with_ban_checked
from solver.api.difficulty import difficulty
from solver.api.knowledge import positions_along
from solver.api.review import find_mistake
from solver.engine.settings import DEFAULTS, Settings
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import replay
from solver.results.analysis import Analysis, Furthest
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly

FURTHEST_ROOM = 700_000  # positions, at about 200 bytes each


def analyze(
    board: Board,
    moves: Iterable[Move] = (),
    settings: Settings = DEFAULTS,
    *,
    spoilers: bool = True,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Analysis:
    """Analyze the position after `moves`. Each search gets the full limits; `progress` hears the positions so far.

    Without `spoilers`, the result holds no card that the player has not seen.
    """
    line = tuple(moves)
    played, end = replay(require_seen(board), line)
    history = list(positions_along(board, line))
    analyst = Analyst(settings, jobs, progress)
    solution, options = analyst.position(history[-1])
    mistake = furthest = None
    if solution.verdict is Verdict.WINNABLE:
        solution = replace(solution, difficulty=interruptibly(partial(difficulty, end)))
    elif solution.verdict is Verdict.UNWINNABLE:
        solution = with_ban_checked(solution, settings)
        mistake = find_mistake(analyst, history) if played else None
        furthest = interruptibly(partial(_furthest, end)) if spoilers else None
    analysis = Analysis(board, played, solution, options, mistake, furthest)
    return analysis if spoilers else analysis.without_spoilers()


def _furthest(board: Board) -> Furthest:
    from solver.engine.grading.furthest import furthest_line

    line, proved = furthest_line(board, FURTHEST_ROOM)
    return Furthest(*replay(board, line), proved)
