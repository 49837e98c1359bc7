"""What the analyzer found out about a game in progress."""

from dataclasses import dataclass, replace

from solver.game.board import Board
from solver.game.pack import concealed
from solver.game.referee import Step
from solver.results.completions import Completions
from solver.results.sight import up_to_new_card
from solver.results.solution import Solution
from solver.results.verdict import Verdict


@dataclass(frozen=True)
class Option:
    """A legal move, and the verdict on the position that it leaves. `line` wins from there, if anything does."""

    step: Step
    verdict: Verdict
    line: tuple[Step, ...] = ()

    def as_seen_on(self, board: Board) -> "Option":
        """The option on a board that may hide cards, with its line cut at the first new one."""
        step, *line = up_to_new_card(board, (step.move for step in (self.step, *self.line)))
        return Option(step, self.verdict, tuple(line))


@dataclass(frozen=True)
class Mistake:
    """The game was proved lost after `lost_after` of the played moves, and 0 means from the start.

    It could still be won after `alive_after` of them (None if never proved), at `board`, and `better` then kept the
    win. The two numbers differ by more than 1 only when a limit ran out on the positions between them.
    """

    lost_after: int
    alive_after: int | None = None
    better: tuple[Option, ...] = ()
    board: Board | None = None

    @property
    def pinned(self) -> bool:
        """Whether the very move is known."""
        return self.alive_after == self.lost_after - 1

    def without_spoilers(self) -> "Mistake":
        if self.board is None:
            return self
        board = _as_seen(self.board)
        return replace(self, better=tuple(option.as_seen_on(board) for option in self.better), board=board)


@dataclass(frozen=True)
class Furthest:
    """A line that finishes the most runs, then turns the most cards, then deals the most; `proved` if none beats it."""

    line: tuple[Step, ...]
    end: Board
    proved: bool


@dataclass(frozen=True)
class Analysis:
    """`solution` and `options` are for the position after the `played` moves from `start`.

    With unseen cards there are `completions` instead of options, and the solution has their verdict and no line.
    """

    start: Board
    played: tuple[Step, ...]
    solution: Solution
    options: tuple[Option, ...]
    mistake: Mistake | None = None
    furthest: Furthest | None = None
    completions: Completions | None = None
    spoilers: bool = True

    @property
    def verdict(self) -> Verdict:
        return self.solution.verdict

    def without_spoilers(self) -> "Analysis":
        """The same verdicts, with boards as the player saw them and lines cut at the first new card."""
        board = _as_seen(self.solution.board)
        if completions := self.completions:
            completions = replace(completions, line=up_to_new_card(board, (step.move for step in completions.line)))
        return replace(
            self,
            start=_as_seen(self.start),
            solution=replace(self.solution, board=board, steps=up_to_new_card(board, self.solution.moves)),
            options=tuple(option.as_seen_on(board) for option in self.options),
            mistake=self.mistake.without_spoilers() if self.mistake else None,
            furthest=None,
            completions=completions,
            spoilers=False,
        )


def _as_seen(board: Board) -> Board:
    return replace(concealed(board), seed=None)  # A seed names every card.
