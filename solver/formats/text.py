"""Boards and solutions for people to read."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import TextIO

from solver.formats.board_text import board_text, format_board, format_removed
from solver.formats.spelling import INDENT, spell_narration, spelled
from solver.formats.words import as_typed, describe_deal, describe_outcome
from solver.game.board import Board
from solver.game.referee import Table
from solver.game.steps import Step
from solver.game.transcript import Transcript, encode_steps
from solver.results.solution import Solution, transcript

_RED, _DIM, _RESET = "\x1b[31m", "\x1b[2m", "\x1b[0m"


def _row(label: str, cells: Iterable[str]) -> str:
    return (label.ljust(len(INDENT)) + "".join(cell.rjust(6) for cell in cells)).rstrip() + "\n"


def format_columns(board: Board) -> str:
    """The board as it lies on a table. Each stock card stands under the column that it will reach."""
    width = board.rules.columns
    columns = [
        [as_typed(f"<{card.face}>" if depth < hidden else f"{card.face} ", board) for depth, card in enumerate(column)]
        for column, hidden in zip(board.columns, board.hidden, strict=True)
    ]
    text = _row("", (f"{number} " for number in range(1, width + 1)))
    text += "".join(_row("", cells) for cells in zip_longest(*columns, fillvalue=""))
    for start in range(0, len(board.stock), width):
        cells = (as_typed(f"<{card.face}>", board) for card in board.stock[start : start + width])
        text += _row("", cells) if start else "\n" + _row("stock", cells)
    return text


class Page:
    """A stream for people: a terminal gets boards in columns and coloured suits, anything else plain board text."""

    def __init__(self, stream: TextIO, columns: bool | None = None) -> None:
        self.stream = stream
        self.columns = stream.isatty() if columns is None else columns
        self.colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._blank = True

    def paragraph(self, text: str) -> None:
        """Write some lines, with a blank one before them unless they are the first."""
        if self.colour:
            text = re.sub(r"<\S+>", rf"{_DIM}\g<0>{_RESET}", text)
            text = re.sub(r"\w+[♥♦]>?", rf"{_RED}\g<0>{_RESET}", text)
        self.stream.write(("" if self._blank else "\n") + text.rstrip("\n") + "\n")
        self._blank = False

    def board(self, board: Board, titled: bool = True) -> None:
        if self.columns:
            no_stock = "" if board.stock else "\nstock: empty\n"
            self.paragraph(f"{describe_deal(board)}\n\n{format_columns(board)}{no_stock}{format_removed(board)}")
        else:
            self.paragraph(_plain_board(board, format_board(board), titled))

    def line(self, board: Board, steps: Sequence[Step], with_boards: bool = False) -> None:
        """Numbered moves, each followed by the board that it leaves if `with_boards`."""
        narration = as_typed(spelled(spell_narration, encode_steps(steps)), board)
        if with_boards:
            table = Table(board)
            for step, text in zip(steps, narration.splitlines(), strict=True):
                table.play(step.move)
                self.paragraph(f"{text}\n\n{format_columns(table.board)}")
        elif steps:
            self.paragraph(narration)


def _plain_board(deal: Board | Transcript, text: str, titled: bool) -> str:
    title = f"# {describe_deal(deal)}\n" if titled and deal.seed else ""
    return title + (re.sub(r"(?<=[ <][2-9ATJQK])[CSHD]\b", "", text) if deal.suitless else text)


def plain_text(solution: Solution, piles: str, narration: bytes) -> bytes:
    """A solution as a file gets it."""
    deal = transcript(solution)
    head = f"{_plain_board(deal, board_text(solution, piles), True)}\n{describe_outcome(solution)}\n"
    if deal.suitless:
        narration = as_typed(narration.decode(), deal).encode()
    return b"\n".join((head.encode(), narration)) if narration else head.encode()


def show_solutions(solutions: Iterable[Solution], stream: TextIO, steps: bool) -> None:
    """Solutions as a terminal gets them, or with the board after each move."""
    page = Page(stream)
    for solution in solutions:
        page.board(solution.board)
        page.paragraph(describe_outcome(solution))
        page.line(solution.board, solution.steps, steps)
