"""The chance of winning from a board, and after each of some moves, all over the same shuffles of its unseen cards."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import count
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from solver.api.analyst import Analyst
from solver.api.completions import CONFIDENCE, count_ways, every_completion, judge_completions
from solver.api.stand_in import LEADS, STAND_IN, adjusted
from solver.engine.blind.strengths import Strength
from solver.engine.settings import DEFAULTS
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.pack import completed, concealed
from solver.game.referee import Table, is_reversible, play
from solver.results.completions import Completions
from solver.results.hint import Chance, Choice, Hint, Versus
from solver.runtime.workers import spread
from solver.study.statistics import Tally

if TYPE_CHECKING:
    from solver.engine.blind.player import BlindPlayer, Trials

USUAL_OPTIONS = 3
FEW_WAYS = 120  # Five different cards can lie in as many.
_BATCH = 8
# Limits are amounts of work, since a clock would give other answers on other machines.
_ENDGAME_ALLOWANCE = 300_000  # positions for the solver
_EXPLORED_ALLOWANCE = 20_000_000  # the same where hidden cards are known, so that most of a game may lie ahead
_OPTION_SHARE = 4  # of that, again for each option

Results = Sequence[bool]  # whether each shuffle was won


class Care(NamedTuple):
    """Play stops at this precision, or else once the blind player has judged `effort` positions for each option."""

    half_width: float
    fewest_games: int
    effort: int


USUAL, THOROUGH = Care(0.075, 40, 330_000), Care(0.05, 100, 1_300_000)  # The usual takes about a second.


def chances(
    player: "BlindPlayer",
    strength: str,
    advice: Hint,
    others: Sequence[Move],
    care: Care,
    undoes: bool,
    jobs: int | None,
) -> Hint:
    """The advice with its chance, and with an option for its move and for each of the others."""
    board, hinted = advice.board, advice.move
    few = every_completion(board) if count_ways(board) <= FEW_WAYS else []
    stand_in = STAND_IN if strength in LEADS and not few else None
    moves = [None if few else hinted, *others]  # A stand-in might not begin with the hinted move.
    (by_hints, *by_others), expected = _play_out(player, stand_in, board, few, moves, care, jobs)
    after = ({} if hinted is None else {hinted: by_hints}) | dict(zip(others, by_others, strict=True))
    exact = len(by_hints) == len(few)
    counts = [_counted(won, exact) for won in (by_hints, *by_others)]
    if stand_in and board == concealed(board):  # Neither the network nor the look ahead knows of remembered cards.
        counts = [adjusted(*pair, strength, board.unseen) for pair in zip(counts, expected, strict=True)]
    overall, choices = counts[0], dict(zip(after, counts[hinted is None :], strict=True))
    if few:
        judge = _Judge(Analyst(DEFAULTS, jobs), board, few)
        verdicts = judge.position([by_hints, *by_others])
        overall = replace(overall, completions=verdicts)
        # What the solver wins is within reach only of a player who need not guess.
        if undoes or len(few) == 1:
            overall, exact = _solved(overall, verdicts), True
            choices = {move: _solved(choices[move], judge.move(move, won, verdicts)) for move, won in after.items()}

    def versus_hint(move: Move) -> Versus | None:
        if hinted is None or move == hinted:
            return None
        return _by_bounds(choices[move], choices[hinted]) if exact else _by_signs(after[move], by_hints)

    options = (Choice(Table(board).play(move), versus_hint(move), **vars(chance)) for move, chance in choices.items())
    return replace(advice, options=tuple(options), **vars(overall))


def _play_out(
    player: "BlindPlayer",
    stand_in: Strength | None,
    board: Board,
    few: list[Board],
    moves: Sequence[Move | None],
    care: Care,
    jobs: int | None,
) -> tuple[list[Results], list[float]]:
    """Play on after each move, until the chance is known or the effort is spent. Add what the network expected."""
    batch = 1 if few else _BATCH  # With most cards known, a single game can take all the effort.

    def try_batch(start: int) -> "Trials":
        shuffles = [few[start]] if few else [completed(board, sample) for sample in range(start, start + batch)]
        return player.try_out(board, shuffles, moves, stand_in)

    starts: Iterable[int] = range(len(few)) if few else count(0, batch)
    games: list[tuple[bool, ...]] = []
    expected: list[tuple[float, ...]] = []
    effort = care.effort * max(len(moves), USUAL_OPTIONS)
    with closing(spread(player, try_batch, starts, jobs)) as batches:
        for trials in batches:
            games, expected, effort = games + trials.won, expected + trials.expected, effort - trials.effort
            if effort <= 0 or (not few and _is_precise([won for won, *_ in games], care)):
                break
    return list(zip(*games, strict=True)), list(map(fmean, zip(*expected, strict=True)))


def _tally(results: Results) -> Tally:
    return Tally(won=sum(results), lost=len(results) - sum(results))


def _is_precise(results: Results, care: Care) -> bool:
    return len(results) >= care.fewest_games and _tally(results).interval(CONFIDENCE).half_width <= care.half_width


def _counted(results: Results, exact: bool) -> Chance:
    share = sum(results) / len(results)
    low, high = (share, share) if exact else _tally(results).interval(CONFIDENCE)
    return Chance(win_chance=share, games=len(results), wins=sum(results), low=low, high=high)


def _solved(chance: Chance, verdicts: Completions) -> Chance:
    share = verdicts.winnable / verdicts.tried
    return replace(chance, basis="solver", win_chance=share, low=verdicts.low, high=verdicts.high, completions=verdicts)


def _by_signs(results: Results, by_hints: Results) -> Versus:
    """A sign test: only the shuffles that one move wins and the other loses tell them apart."""
    decisive = [won for won, other in zip(results, by_hints, strict=True) if won != other]
    low, high = _tally(decisive).interval(CONFIDENCE) if decisive else (0, 1)
    return "better" if low > 0.5 else "worse" if high < 0.5 else "close"


def _by_bounds(chance: Chance, hinted: Chance) -> Versus:
    return "better" if chance.low > hinted.high else "worse" if chance.high < hinted.low else "close"


class _Judge(NamedTuple):
    """The solver's verdicts on the `completions` of a board. What the blind player won needs no search."""

    analyst: Analyst
    board: Board
    completions: list[Board]

    def position(self, played: list[Results]) -> Completions:
        won = {index for results in played for index, won in enumerate(results) if won}
        return judge_completions(self.analyst, self.board, self.completions, self._allowance, won)

    def move(self, move: Move, played: Results, verdicts: Completions) -> Completions:
        if not is_reversible(self.board, move):
            board, *after = (play(one, move) for one in (self.board, *self.completions))
            won = {index for index, won in enumerate(played) if won}
            verdicts = judge_completions(self.analyst, board, after, self._allowance // _OPTION_SHARE, won)
        return replace(verdicts, line=())

    @property
    def _allowance(self) -> int:
        return _EXPLORED_ALLOWANCE if self.board.unseen < concealed(self.board).unseen else _ENDGAME_ALLOWANCE
