"""Solutions from an engine. The referee replays every line before anyone sees it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING, Any

from solver.engine.outcome import Answer
from solver.game.board import Board
from solver.game.errors import IllegalMove, SolverError
from solver.game.moves import Move
from solver.game.referee import Step, is_won, replay
from solver.game.rules import Rules
from solver.game.transcript import Transcript
from solver.results.solution import Solution, transcribed
from solver.results.verdict import Verdict

if TYPE_CHECKING:
    from solver.engine.searcher import Batch, Searcher


def solve_with(
    searcher: "Searcher",
    board: Board,
    shorten: int = 0,
    jobs: int = 1,
    progress: Callable[[int], None] | None = None,
    alone: bool = False,
) -> Solution:
    started = perf_counter()
    outcome = searcher.solve(board, jobs, progress, alone)
    if outcome.verdict is not Verdict.WINNABLE:
        return Solution(board, outcome.verdict, (), outcome.positions, perf_counter() - started, outcome.limit)
    moves = searcher.tidy(board, outcome.moves, perf_counter() - started)
    seconds = perf_counter() - started
    solution = Solution(board, outcome.verdict, refereed_win(board, moves), outcome.positions, seconds)
    return shortened(searcher, solution, shorten, jobs)


def solve_batch(searcher: "Searcher", batch: "Batch", shorten: int = 0) -> list[Solution]:
    """What `solve_with` gives for each deal. Boards and steps are built only if they are asked for."""
    rules, answers = searcher.rules, searcher.solve_batch(batch)
    lines = refereed_wins(rules, answers)
    solutions = []
    deal: Any  # a seed or a board
    for deal, (verdict, positions, seconds, limit, piles, moves), steps in zip(batch, answers, lines, strict=True):
        fields: dict[str, object] = {"verdict": verdict, "positions": positions, "seconds": seconds, "limit": limit}
        if not isinstance(deal, Board):
            solution = transcribed(Transcript(rules, deal, False, piles, moves, steps), fields)
        else:
            fields["board"] = deal
            solution = transcribed(Transcript(rules, deal.seed, deal.suitless, piles, moves, steps, deal.id), fields)
        if verdict is Verdict.WINNABLE and not steps:  # The board was won already, or else this says what is wrong.
            solution = replace(solution, steps=refereed_win(solution.board, solution.moves))
        solutions.append(shortened(searcher, solution, shorten))
    return solutions


def refereed_wins(rules: Rules, answers: list[Answer]) -> list[bytes]:
    """The steps of each line, if it wins."""
    from solver.compiled.referee import winning_steps

    return winning_steps(rules, [answer.piles for answer in answers], [answer.moves for answer in answers])


def shortened(searcher: "Searcher", won: Solution, positions: int, jobs: int = 1) -> Solution:
    if not positions or won.verdict is not Verdict.WINNABLE:
        return won
    started = perf_counter()
    moves = searcher.shorten(won.board, won.moves, positions, won.seconds, jobs)
    return replace(won, steps=refereed_win(won.board, moves), seconds=won.seconds + perf_counter() - started)


def refereed_win(board: Board, moves: Iterable[Move]) -> tuple[Step, ...]:
    """The steps of a line that the engine says wins."""
    try:
        steps, end = replay(board, moves)
        if not is_won(end):
            raise IllegalMove("it does not win")
    except IllegalMove as error:
        raise SolverError(f"the referee rejected the solver's line, which is a bug in spidersolve: {error}") from None
    return steps
