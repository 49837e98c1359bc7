"""The commands that a player types, and the answers."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from difflib import get_close_matches
from pathlib import Path
from typing import TextIO

from solver.api.live_game import LiveGame
from solver.formats import screen
from solver.formats.analysis import write_analysis_text
from solver.formats.cards import words
from solver.formats.text import Page
from solver.game.errors import BadInput
from solver.game.pack import ImpossibleCard
from solver.game.steps import Step
from solver.results.sight import shows_card

ProgressBar = Callable[[], AbstractContextManager[Callable[[int], None] | None]]

COMMANDS = ("deal", "undo", "redo", "hint", "check", "review", "fix", "peek", "board", "save", "help", "quit")
_OTHER_NAMES = {"u": "undo", "h": "hint", "?": "help", "exit": "quit", "correct": "fix"}  # q would be a Queen


class Dialogue:
    """Shows a game on a stream, and then answers each line that it is told. `progress` is entered around searches."""

    def __init__(self, game: LiveGame, stream: TextIO, progress: ProgressBar = nullcontext) -> None:
        self.game, self._page, self._progress, self._quit = game, Page(stream), progress, False
        self._page.paragraph(screen.greeting(game.steps))
        self._show()

    @property
    def over(self) -> bool:
        return self._quit or self.game.won

    @property
    def prompt(self) -> str:
        return screen.prompt(self.game.unnamed)

    def tell(self, line: str) -> None:
        """Carry out a line. A slip raises BadInput and changes nothing."""
        typed = line.partition("#")[0].lower()
        first, *rest = words(typed) or [""]
        match [_OTHER_NAMES.get(first, first), *rest]:
            case [""] if "#" in line:
                pass
            case [""] if self.game.unnamed:
                self._show()
            case [""]:
                self._follow_hint()
            case ["hint"]:
                self._hint()
            case ["undo", *count] if _is_count(count):
                self._undo(*map(int, count))
            case ["redo", *count] if _is_count(count):
                self._played(self.game.redo(*map(int, count)))
            case ["fix", *cards]:
                self._fix(cards)
            case ["peek", pile, *cards] if pile == "stock" or _is_count([pile]):
                self.game.peek(None if pile == "stock" else int(pile) - 1, cards)
                self._show()
            case ["check"]:
                with self._progress() as advance:
                    found = self.game.check(advance)
                self._page.paragraph(screen.describe_check(found))
            case ["review"] | ["review", "spoilers"]:
                self._review(spoilers=bool(rest))
            case ["board"]:
                self._show()
            case ["save", _, *_]:
                self.game.save_as(path := Path(line.strip()[len(first) :].strip(" \t'\"")).expanduser())
                self._page.paragraph(f"The game is kept in {str(path)!r} from now on.")
            case ["help"]:
                self._page.paragraph(screen.HELP)
            case ["quit"]:
                self._quit = True
            case [name, *_] if name != "deal" and (close := get_close_matches(name, COMMANDS, 1, cutoff=0.7)):
                raise BadInput(f"did you mean '{screen.USAGE.get(close[0], close[0])}'? 'help' lists the commands")
            case _:
                self._play(typed if self.game.unnamed else _with_arrows(typed))

    def _play(self, typed: str) -> None:
        try:
            steps = self.game.play(typed)
        except ImpossibleCard as error:
            raise ImpossibleCard(f"{error}. Type again, or correct an earlier card with 'fix WRONG RIGHT'") from None
        self._played(steps)

    def _follow_hint(self) -> None:
        if steps := self.game.play_hint():
            self._played(steps)
        else:
            self._page.paragraph(screen.NO_HINT)

    def _hint(self) -> None:
        steps = self.game.hint().steps
        moves = screen.narrate((*self.game.steps, *steps), len(steps), self.game.board)
        self._page.paragraph(f"Enter would play:\n{moves}" if steps else screen.NO_HINT)

    def _undo(self, count: int = 1) -> None:
        was_asking, steps = self.game.unnamed, self.game.undo(count)
        moves = screen.narrate((*self.game.steps, *steps), len(steps), self.game.board)
        may_be_mistyped = self.game.seed is None and any(map(shows_card, steps)) and not was_asking
        self._page.paragraph(f"Taken back:\n{moves}" + (f"\n{screen.STILL_KNOWN}" if may_be_mistyped else ""))
        self._show()

    def _fix(self, typed: list[str]) -> None:
        match typed:
            case [right]:
                changes = self.game.fix(right)
            case [wrong, right] | [wrong, "to", right]:
                changes = self.game.fix(right, wrong)
            case [wrong, right, "in", column] if _is_count([column]):
                changes = self.game.fix(right, wrong, int(column) - 1)
            case _:
                raise BadInput("name the mistyped card and then the right one, as in 'fix 5H 5D' or 'fix 5H 5D in 3'")
        self._page.paragraph(screen.describe_fix(changes, self.game.board))
        self._show()

    def _review(self, spoilers: bool) -> None:
        with self._progress() as advance:
            analysis = self.game.review(spoilers, advance)
        self._page.stream.write("\n")
        write_analysis_text(analysis, self._page.stream)
        if analysis.completions and self.game.steps:
            self._page.paragraph(screen.PEEK_TO_REVIEW)

    def _played(self, steps: tuple[Step, ...]) -> None:
        if steps:
            self._page.paragraph(screen.narrate(self.game.steps, len(steps), self.game.board))
        self._show()

    def _show(self) -> None:
        game = self.game
        if game.unnamed:
            self._page.paragraph(screen.question(game.unnamed, game.board, opening=not game.steps))
        else:
            self._page.paragraph(
                screen.describe_win(game.steps) if game.won else screen.format_table(game.board, game.seed)
            )


def _is_count(typed: list[str]) -> bool:
    return bool(re.fullmatch("(?:[1-9][0-9]{0,5})?", " ".join(typed)))


def _with_arrows(line: str) -> str:
    """Two digits are a move, in which 0 is column 10."""
    return re.sub(r"^\s*(\d)(\d)(?=x\d+\s*$|\s*$)", lambda move: f"{int(move[1]) or 10}>{int(move[2]) or 10}", line)
