"""A game that is being played: with real cards, which are named as they turn up, or with cards that we hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from solver.api.analyze import analyze
from solver.api.boards import Game, require_settled, rules
from solver.api.hint import hint
from solver.api.knowledge import Knowledge
from solver.api.moves import resume
from solver.api.solve import solve
from solver.engine.blind.strengths import DEFAULT_STRENGTH, strength_named
from solver.engine.settings import DEFAULTS, Settings
from solver.formats.cards import parse_card
from solver.formats.notation import play_line
from solver.formats.output import STANDARD_OUTPUT, open_output
from solver.formats.saves import write_save
from solver.game.board import Board
from solver.game.cards import UNSEEN, Card
from solver.game.corrections import corrected, find_seen, peeked
from solver.game.errors import BadInput
from solver.game.history import History
from solver.game.moves import Move
from solver.game.numbers import whole_number
from solver.game.pack import Place, undealt
from solver.game.referee import is_won, replay
from solver.game.rules import PRESETS
from solver.game.steps import Step
from solver.results.analysis import Analysis
from solver.results.completions import Completions
from solver.results.hint import Hint
from solver.results.verdict import Verdict

_ENDGAME = 200_000  # positions for a hint once every card is known, and as many again to shorten its line
_EACH_WAY = 100_000  # positions for each of the ways that unseen cards may lie


class LiveGame:
    """`game` is a board, whose hidden cards are held, or a game's name or rules for play with real cards.

    The file `save` is rewritten before any change counts, and resumed if it exists. A call that raises changes nothing.
    """

    def __init__(
        self,
        game: Game | Board | None = None,
        moves: Iterable[Move] = (),
        *,
        save: str | Path | None = None,
        strength: str = DEFAULT_STRENGTH,
        settings: Settings = DEFAULTS,
        jobs: int | None = None,
    ) -> None:
        strength_named(strength)
        self._strength, self._settings, self._jobs = strength, settings, jobs
        self._undone: list[Move] = []
        self._last_named: Place | None = None
        self._wins = Knowledge()  # so that hints keep to one line
        self.save_file = save
        wanted = game if game is None or isinstance(game, Board) else rules(game)
        if save is not None and _holds_something(save):
            self._history = resume(save, wanted)
        elif wanted is None:
            raise BadInput(f"name a game ({', '.join(PRESETS)}), or a saved one to resume")
        else:
            self._commit(History(require_settled(wanted) if isinstance(wanted, Board) else undealt(wanted), moves))

    @property
    def board(self) -> Board:
        """The position as the player knows it. Cards that were seen before an undo stay named."""
        return self._history.view

    @property
    def seed(self) -> int | None:
        return self._history.start.seed

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self._history.steps)

    @property
    def unnamed(self) -> tuple[int, ...]:
        """The columns whose new card must be named before play goes on."""
        return tuple(sighting.column for sighting in self._history.unnamed)

    @property
    def won(self) -> bool:
        return is_won(self._history.position)

    def play(self, moves: Move | str | Iterable[Move]) -> tuple[Step, ...]:
        """Play moves, or a line of a move list, which may also name new cards or hold nothing else."""
        before = len(self._history.steps)
        with self._change() as history:
            if not isinstance(moves, str):
                for move in moves if isinstance(moves, Iterable) else [moves]:
                    history.play(move)
            elif not play_line(moves, history):
                wanted = "a card, such as KS or 10h" if history.unnamed else "a move, such as 3>7 or deal"
                raise BadInput(f"{moves.strip()[:40]!r} is not {wanted}")
        for step in (steps := self.steps[before:]):
            self._undone = self._undone[:-1] if self._undone[-1:] == [step.move] else []
        return steps

    def undo(self, count: int = 1) -> tuple[Step, ...]:
        """Take back that many moves, and return them in the order in which they were played."""
        history, count = self._history, whole_number(count, "count", least=1)
        if count > len(history.steps):
            raise BadInput(
                f"there are only {len(history.steps)} to undo" if history.steps else "there is no move to undo"
            )
        self._commit(History(history.start, history.moves[:-count], history.hidden))
        self._undone += reversed(history.moves[-count:])
        return tuple(history.steps[-count:])

    def redo(self, count: int = 1) -> tuple[Step, ...]:
        if (count := whole_number(count, "count", least=1)) > len(self._undone):
            raise BadInput(
                f"there are only {len(self._undone)} to redo" if self._undone else "there is no move to redo"
            )
        return self.play(self._undone[: -count - 1 : -1])

    def fix(
        self, right: Card | str, wrong: Card | str | None = None, column: int | None = None
    ) -> tuple[tuple[Card, Card], ...]:
        """Correct a card, by default the last that was named. Returns each card that changed, with its successor."""
        place = self._last_named if wrong is None else find_seen(self._history, _card(wrong), column)
        if place is None:
            raise BadInput("say which card was mistyped, and then the right one, as in 'fix 5H 5D'")
        before = self._history.start.cards
        self._commit(corrected(self._history, place, _card(right)))
        return tuple((old, new) for old, new in zip(before, self._history.start.cards, strict=True) if old != new)

    def peek(self, column: int | None, cards: Iterable[Card | str]) -> None:
        """Name the unseen cards of a column from the bottom up, or those of the stock for None, next card first."""
        history, width = self._history, self._history.start.rules.columns
        history.require_named()
        if column is not None and column not in range(width):
            raise BadInput(f"there is no column {column + 1}")
        self._commit(peeked(history, width if column is None else column, list(map(_card, cards))))

    def hint(self) -> Hint:
        """The moves up to the next new card, from what the player has seen. With every card known, a win if found."""
        self._history.require_named()
        board = self.board
        if not board.unseen:
            if self._wins.recall(board)[0] is Verdict.UNKNOWN:
                self._wins.learn(solve(board, Settings(_ENDGAME), jobs=self._jobs, shorten=_ENDGAME))
            if line := self._wins.recall(board)[1]:
                return Hint(board, replay(board, line).steps)
        return hint(board, strength=self._strength, chance=False, use_known=True, jobs=self._jobs)

    def play_hint(self) -> tuple[Step, ...]:
        """Nothing is played if there is no hint."""
        return self.play(step.move for step in self.hint().steps)

    def check(self, progress: Callable[[int], None] | None = None) -> Verdict | Completions:
        """Whether the game can still be won. Where we hold no cards: in how many of the ways that they can lie."""
        self._history.require_named()
        position = self._history.position
        if not position.unseen:
            return solve(position, self._limits(), jobs=self._jobs, shorten=0, progress=progress).verdict
        found = analyze(position, (), self._limits(), spoilers=False, jobs=self._jobs, progress=progress).completions
        assert found is not None
        return found

    def review(self, spoilers: bool = False, progress: Callable[[int], None] | None = None) -> Analysis:
        """The analysis of the game so far, which names the move that lost it."""
        history = self._history
        history.require_named()
        settings = self._limits() if history.start.unseen else self._settings
        return analyze(history.start, history.moves, settings, spoilers=spoilers, jobs=self._jobs, progress=progress)

    def save_as(self, path: str | Path) -> None:
        """Keep the game in that file from now on. No other file is overwritten."""
        if _holds_something(path) and not (self.save_file and Path(path).resolve() == Path(self.save_file).resolve()):
            raise BadInput(f"{str(path)!r} exists already; name another file")
        _write(self._history, path)
        self.save_file = path

    def _limits(self) -> Settings:
        """A player is waiting, so searches are shorter than in `solve`."""
        start = self._history.start
        usual = _EACH_WAY if start.unseen else self._settings.budget_for(start.rules)
        return replace(self._settings, budget=self._settings.budget or usual)

    @contextmanager
    def _change(self) -> Iterator[History]:
        old = self._history
        yield (new := History(old.start, old.moves, old.hidden))
        self._commit(new)
        self._last_named = new.last_named or self._last_named

    def _commit(self, history: History) -> None:
        if self.save_file is not None:
            _write(history, self.save_file)
        self._history = history


def _holds_something(path: str | Path) -> bool:
    if str(path) in STANDARD_OUTPUT:
        raise BadInput("a game is saved to a file, not to standard output")
    return Path(path).is_file() and Path(path).stat().st_size > 0


def _write(history: History, path: str | Path) -> None:
    with open_output(path) as stream:
        write_save(history, stream)


def _card(name: Card | str) -> Card:
    if (card := parse_card(name) if isinstance(name, str) else name) == UNSEEN:
        raise BadInput("name the card, such as KS or 10h")
    return card
