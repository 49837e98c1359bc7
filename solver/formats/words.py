"""Moves and verdicts in words, for the terminal and the replay page alike."""

from collections.abc import Iterable, Iterator

from solver.formats.numbers import format_seed
from solver.formats.rules import describe_game
from solver.formats.spelling import spell_step, spelled
from solver.game.board import Board
from solver.game.cards import SUIT_SIGNS
from solver.game.moves import Remove
from solver.game.steps import Step
from solver.game.transcript import Transcript, encode_steps
from solver.results.solution import Solution
from solver.results.verdict import Verdict

_NO_SUITS = str.maketrans("", "", SUIT_SIGNS)
_LIMITS = {"budget": "the budget of positions", "time-limit": "time", "memory": "memory"}


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def as_typed(text: str, board: Board | Transcript) -> str:
    """Leave out the suits of a board that was typed without any."""
    return text.translate(_NO_SUITS) if board.suitless else text


def describe_deal(board: Board | Transcript) -> str:
    seed = f", seed {format_seed(board.seed)}" if board.seed else ""
    return describe_game(board.rules) + seed + (f", id {board.id}" if board.id else "")


def describe_step(step: Step) -> str:
    """Such as "9♠ 8♠ from column 3 to column 7 (turns up 5♥)"."""
    return spelled(spell_step, encode_steps([step]))


def numbered(steps: Iterable[Step]) -> Iterator[tuple[int | None, Step]]:
    """Number the steps that count towards a line's length. Removals get no number."""
    count = 0
    for step in steps:
        if isinstance(step.move, Remove):
            yield None, step
        else:
            count += 1
            yield count, step


def describe_outcome(solution: Solution) -> str:
    """The verdict, and the grade or the cause of the loss if there is one."""
    text = describe_verdict(solution)
    if solution.winnable_with_deal_on_empty:
        text += "\nIt is lost only because the rules forbid dealing while a column is empty: --deal-on-empty wins it."
    if graded := solution.difficulty:
        text += (
            f"\ndifficulty {graded.grade}: a simple randomised player wins {graded.win_share:.1%} of its games, "
            f"and gets {graded.progress:.0%} of the way on average"
        )
    return text


def describe_verdict(solution: Solution) -> str:
    effort = plural(solution.positions, "position")
    match solution.verdict:
        case Verdict.WINNABLE:
            return f"winnable in {plural(solution.length, 'move')} by a player who knows every card ({effort} searched)"
        case Verdict.UNWINNABLE:
            return f"unwinnable: a complete search of {effort} found no way to win"
        case Verdict.UNKNOWN:
            limit = solution.limit or "budget"
            return f"unknown: {_LIMITS[limit]} ran out after {effort}; raise it with --{limit}"
    return f"{solution.verdict} after {plural(solution.length, 'move')}"
