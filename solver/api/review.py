"""Find the move that lost a game.

No position after a lost one can be won, so a game is winnable up to some move and lost from then on. The positions
that are not yet known to be either are the *gap*. Wins close it from the front, and proofs from the back.
"""

from dataclasses import dataclass

from solver.api.analyst import Analyst, Engine
from solver.api.knowledge import positions_along
from solver.engine.settings import ONE_DECK_RUNS
from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import is_reversible
from solver.results.analysis import Mistake
from solver.results.verdict import Verdict

_GROWTH, _LEAST_BUDGET = 4, 20_000
_FIRST_TRIES = 8  # A hard position's first tries each get this part of what is left for it.
_BETTER_BUDGET = 2_000_000  # for each move at the mistake. Only their wins matter, and those come early.


def find_mistake(analyst: Analyst, start: Board, moves: tuple[Move, ...]) -> Mistake:
    """The mistake in a game whose last position is lost."""
    history = list(positions_along(start, moves))
    # A move that can be taken back cannot lose, so only the positions before the others are in question.
    turns = [played for played, move in enumerate(moves) if not is_reversible(history[played], move)]
    gap = _Gap(analyst, [history[played] for played in turns], 0, len(turns))
    for budget in _rising_to(analyst.settings.budget_for(start.rules)):
        gap.narrow(budget)
    gap.insist(analyst.settings.budget_for(start.rules, alone=True))
    lost_after = turns[gap.end - 1] + 1 if gap.end else 0
    if not gap.start:
        return Mistake(lost_after)
    alive_after = turns[gap.start - 1]
    options = analyst.options(history[alive_after], analyst.settings.budget or _BETTER_BUDGET)
    better = tuple(option for option in options if option.verdict is Verdict.WINNABLE)
    return Mistake(lost_after, alive_after, better, history[alive_after])


def _rising_to(budget: int) -> list[int]:
    return [budget] if budget < _GROWTH * _LEAST_BUDGET else [*_rising_to(budget // _GROWTH), budget]


@dataclass
class _Gap:
    """The `boards` before `start` can be won, and those from `end` on cannot."""

    analyst: Analyst
    boards: list[Board]
    start: int
    end: int

    def narrow(self, budget: int) -> None:
        """Close in from both ends, as far as searches of this size reach."""
        if self.start < self.end and not self.start:
            self._close_in(budget, from_back=False, stride=len(self.boards))
        self._close_in(budget, from_back=True)
        if self.start < self.end:  # Finding is a matter of luck, and a win here would settle all the rest.
            self._ask(self.end - 1, budget)
        self._close_in(budget, from_back=False)

    def insist(self, allowance: int) -> None:
        """Spend this on the first position that was not won. It is probably lost, and that proof closes the gap."""
        until = self.analyst.spent + allowance
        while self.start < self.end:
            first = (until - self.analyst.spent) // _FIRST_TRIES
            if not (
                self._ask(self.start, first, to_prove=True)
                or self._ask(self.start, first)
                or self._ask(self.start, until - self.analyst.spent, to_prove=True)
            ):
                return

    def _close_in(self, budget: int, from_back: bool, stride: int = 1) -> None:
        """Stride in from one end, ever faster, and bisect once a search fails. Failures cost the most."""
        start, end = self.start, self.end
        while (start := max(start, self.start)) < (end := min(end, self.end)):
            offset = min(stride - 1, (end - start) // 2)
            index = end - 1 - offset if from_back else start + offset
            if self._ask(index, budget, to_prove=from_back):
                stride *= 2
            elif from_back:
                start = index + 1
            else:
                end = index

    def _ask(self, index: int, budget: int, to_prove: bool = False) -> bool:
        """Search a position, and say whether that decided it."""
        board = self.boards[index]
        verdict = self.analyst.verdict(board, budget, _best_at_proving(board) if to_prove else None)
        if verdict is Verdict.WINNABLE:
            self.start = index + 1
        elif verdict is Verdict.UNWINNABLE:
            self.end = index
        return verdict is not Verdict.UNKNOWN


def _best_at_proving(board: Board) -> Engine | None:
    """With two decks and a row to come, the usual schedule expects a win and gives the prover little."""
    return "dfs" if board.rules.runs > ONE_DECK_RUNS and board.stock else None
