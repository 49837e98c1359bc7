"""What the solver found out about one board."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from solver.game.board import Board
from solver.game.moves import Move
from solver.game.steps import Step
from solver.game.transcript import Transcript, decode_board, decode_moves, decode_steps, transcript_of
from solver.results.verdict import Verdict


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


@dataclass(frozen=True)
class Difficulty:
    """A grade, and what it rests on: the share of games that a simple player wins, and how far it gets on average."""

    grade: Grade
    win_share: float
    progress: float = 0.0


@dataclass(frozen=True)
class Solution:
    """A verdict and its line, as the referee replayed it. `limit` names what ran out when the verdict is unknown."""

    board: Board
    verdict: Verdict
    steps: tuple[Step, ...] = field(default_factory=tuple)  # A plain default would hide __getattr__.
    positions: int = 0
    seconds: float = 0.0
    limit: str | None = None
    difficulty: Difficulty | None = None
    winnable_with_deal_on_empty: bool = False  # a loss that was then won under that house rule

    @property
    def moves(self) -> tuple[Move, ...]:
        return decode_moves(self._transcript.moves)

    @property
    def length(self) -> int:
        """Moves and deals. Removals do not count."""
        return self._transcript.length

    @cached_property
    def _transcript(self) -> Transcript:
        return transcript_of(self.board, self.steps)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """A solution from a batch has only its transcript, until someone asks for its board or its steps."""
            if name == "board":
                value = decode_board(self._transcript.rules, self._transcript.piles, self._transcript.seed)
            elif name == "steps":
                value = decode_steps(self._transcript.steps)
            else:
                raise AttributeError(f"'Solution' object has no attribute {name!r}")
            return vars(self).setdefault(name, value)


def transcribed(transcript: Transcript, fields: dict[str, object]) -> Solution:
    """A solution whose steps, and whose board unless it is among the fields, are built when they are first used."""
    solution = object.__new__(Solution)
    vars(solution).update(fields, _transcript=transcript)
    return solution


def graded(solution: Solution, difficulty: Difficulty) -> Solution:
    """Unlike `replace`, this builds no steps."""
    return transcribed(solution._transcript, vars(solution) | {"difficulty": difficulty})


def transcript(solution: Solution) -> Transcript:
    return solution._transcript
