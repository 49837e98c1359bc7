"""Which moves keep the win, which move lost it, and how far a lost game can get."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from time import perf_counter

from solver.api.analyst import Analyst
from solver.api.boards import require_settled
from solver.api.completions import count_ways, every_completion, judge_completions, require_face_up_seen
from solver.api.dealing_ban import with_ban_checked
from solver.api.difficulty import difficulty
from solver.api.review import find_mistake
from solver.engine.settings import DEFAULTS, SINGLE_BUDGET, Settings
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.pack import completed
from solver.game.referee import Step, replay
from solver.results.analysis import Analysis, Furthest
from solver.results.solution import Solution
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly

FURTHEST_ROOM = 700_000  # positions, at about 200 bytes each
MOST_WAYS, SAMPLE = 720, 100  # Six different cards can lie in 720 ways.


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

    A board with unseen cards gets `completions`. Without `spoilers`, the result holds no hidden card.
    """
    played, end = replay(require_settled(board), moves)
    analyst = Analyst(settings, jobs, progress)
    if board.unseen:
        analysis = _analyze_completions(analyst, board, played, require_face_up_seen(end))
    else:
        analysis = _analyze_position(analyst, board, played, end if played else board, spoilers)
    return analysis if spoilers else analysis.without_spoilers()


def _analyze_position(analyst: Analyst, start: Board, played: tuple[Step, ...], end: Board, spoilers: bool) -> Analysis:
    solution, options = analyst.position(end)
    mistake = furthest = None
    if solution.verdict is Verdict.WINNABLE:
        solution = replace(solution, difficulty=interruptibly(partial(difficulty, end)))
    elif solution.verdict is Verdict.UNWINNABLE:
        solution = with_ban_checked(solution, analyst.settings)
        mistake = find_mistake(analyst, start, tuple(step.move for step in played)) if played else None
        furthest = interruptibly(partial(_furthest, end)) if spoilers else None
    return Analysis(start, played, solution, options, mistake, furthest)


def _analyze_completions(analyst: Analyst, start: Board, played: tuple[Step, ...], end: Board) -> Analysis:
    started = perf_counter()
    few = count_ways(end) <= MOST_WAYS
    boards = every_completion(end) if few else [completed(end, sample) for sample in range(SAMPLE)]
    found = judge_completions(analyst, end, boards, SINGLE_BUDGET)
    solution = Solution(end, found.verdict, (), analyst.spent, perf_counter() - started)
    return Analysis(start, played, solution, (), completions=found)


def _furthest(board: Board) -> Furthest:
    from solver.engine.grading.furthest import furthest_line

    line, proved = furthest_line(board, FURTHEST_ROOM)
    return Furthest(*replay(board, line), proved)
