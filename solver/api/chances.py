"""The chance of winning from a board, and after each of some moves, all over the same shuffles of its unseen cards."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from solver.api.analyst import Analyst, is_reversible
from solver.api.completions import CONFIDENCE, count_ways, every_completion, judge_completions
from solver.engine.settings import DEFAULTS
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.pack import completed, concealed
from solver.game.referee import Table, play
from solver.results.completions import Completions
from solver.results.hint import Chance, Choice, Versus
from solver.runtime.workers import spread
from solver.study.statistics import Tally

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer, Trials

USUAL_OPTIONS = 3
FEW_WAYS = 120  # Five different cards can lie in as many.
_HALF_WIDTH = 0.05
_BATCH, _FEWEST_GAMES = 8, 100
# Amounts of work, since a clock would give other answers on other machines.
_EFFORT = 1_800_000  # positions judged by the blind player for the usual options, or about a second
_ENDGAME_ALLOWANCE = 300_000  # positions for the solver
_EXPLORED_ALLOWANCE = 20_000_000  # the same where hidden cards are known, so that most of a game may lie ahead
_OPTION_SHARE = 4  # of that, again for each option

Results = Sequence[bool]  # whether each shuffle was won


def chances(
    player: "BlindPlayer", board: Board, hinted: Move | None, others: Sequence[Move], jobs: int | None
) -> tuple[Chance, tuple[Choice, ...]]:
    """The board's own chance, and a choice for the hinted move and for each of the others."""
    few = every_completion(board) if count_ways(board) <= FEW_WAYS else []
    by_hints, *by_others = _play_out(player, board, few, others, jobs)
    after = dict(zip(others, by_others, strict=True))
    after = after if hinted is None else {hinted: by_hints} | after
    overall, choices = _counted(by_hints), {move: _counted(won) for move, won in after.items()}
    versus = {move: _compare(won, by_hints) for move, won in after.items()}
    if few:
        verdicts, by_move = _solve(board, few, by_hints, after, jobs)
        overall = _solved(overall, verdicts)
        choices = {move: _solved(chance, by_move[move]) for move, chance in choices.items()}
        versus = {move: _compare_bounds(choices[move], choices[hinted]) for move in choices} if hinted else {}
    return overall, tuple(
        Choice(Table(board).play(move), None if move == hinted else versus.get(move), **vars(chance))
        for move, chance in choices.items()
    )


def _play_out(
    player: "BlindPlayer", board: Board, few: list[Board], others: Sequence[Move], jobs: int | None
) -> list[Results]:
    """Follow the hints, at once and after each other move, until the chance is known or the effort is spent."""

    batch = 1 if few else _BATCH  # With most cards known, a single game can take all the effort.

    def try_batch(start: int) -> "Trials":
        shuffles = [few[start]] if few else [completed(board, sample) for sample in range(start, start + batch)]
        return player.try_out(board, shuffles, others)

    starts: Iterable[int] = range(len(few)) if few else count(0, batch)
    games: list[tuple[bool, ...]] = []
    effort = _EFFORT * max(1 + len(others), USUAL_OPTIONS) // USUAL_OPTIONS
    with closing(spread(player, try_batch, starts, jobs)) as batches:
        for trials in batches:
            games, effort = games + trials.won, effort - trials.effort
            if effort <= 0 or (not few and _is_precise([won for won, *_ in games])):
                break
    return list(zip(*games, strict=True))


def _tally(results: Results) -> Tally:
    return Tally(won=sum(results), lost=len(results) - sum(results))


def _is_precise(results: Results) -> bool:
    return len(results) >= _FEWEST_GAMES and _tally(results).interval(CONFIDENCE).half_width <= _HALF_WIDTH


def _counted(results: Results) -> Chance:
    low, high = _tally(results).interval(CONFIDENCE)
    return Chance(games=len(results), wins=sum(results), low=low, high=high)


def _compare(results: Results, by_hints: Results) -> Versus:
    """A sign test: only the shuffles that one move wins and the other loses tell them apart."""
    decisive = [won for won, other in zip(results, by_hints, strict=True) if won != other]
    low, high = _tally(decisive).interval(CONFIDENCE) if decisive else (0, 1)
    return "better" if low > 0.5 else "worse" if high < 0.5 else "close"


def _solve(
    board: Board, boards: list[Board], by_hints: Results, after: dict[Move, Results], jobs: int | None
) -> tuple[Completions, dict[Move, Completions]]:
    """The solver's verdicts on the board and after each move. What the blind player won needs no search."""
    analyst = Analyst(DEFAULTS, jobs)
    allowance = _EXPLORED_ALLOWANCE if board.unseen < concealed(board).unseen else _ENDGAME_ALLOWANCE
    overall = judge_completions(analyst, board, boards, allowance, _won_by_any(by_hints, *after.values()))

    def judge(move: Move) -> Completions:
        if is_reversible(board, move):
            return replace(overall, line=())
        children, won = [play(one, move) for one in boards], _won_by_any(after[move])
        verdicts = judge_completions(analyst, play(board, move), children, allowance // _OPTION_SHARE, won)
        return replace(verdicts, line=())

    return overall, {move: judge(move) for move in after}


def _won_by_any(*results: Results) -> set[int]:
    return {index for each in results for index, won in enumerate(each) if won}


def _solved(chance: Chance, verdicts: Completions) -> Chance:
    return replace(chance, low=verdicts.low, high=verdicts.high, completions=verdicts)


def _compare_bounds(chance: Chance, hinted: Chance) -> Versus:
    return "better" if chance.low > hinted.high else "worse" if chance.high < hinted.low else "close"
