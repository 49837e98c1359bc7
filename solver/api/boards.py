"""Games, and boards from seeds or from text."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from solver.formats.deals import boards_in
from solver.formats.numbers import parse_seed
from solver.formats.rules import (
    Terms,
    all_terms,
    build_rules,
    describe_game,
    in_suit_order,
    read_rules_file,
    read_terms,
)
from solver.formats.source import lines_of, open_game
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.numbers import whole_number
from solver.game.referee import Table
from solver.game.rules import Rules
from solver.runtime.startup import interruptibly

Game = str | Rules


def game_terms(game: Game | None = None, file: str | Path | None = None, **changes: object) -> Terms:
    """What a game, a rules file and single changes say together, each overriding the one before."""
    terms = all_terms(game) if isinstance(game, Rules) else read_terms({} if game is None else {"name": game})
    if file is not None:
        terms |= read_rules_file(file, terms)
    return terms | in_suit_order(read_terms(changes))


def rules(game: Game | None = None, file: str | Path | None = None, **changes: object) -> Rules:
    """A game's rules: `rules("wisp")`, `rules("wisp", deal_on_empty=True)` or `rules(file="mini.toml")`."""
    return build_rules(game_terms(game, file, **changes))


class Deals(Iterator[Board]):
    """The boards of a range of seeds. A batch takes the seeds themselves, so that no Board is built."""

    def __init__(self, game: Rules, seeds: range) -> None:
        self.rules, self._seeds = game, seeds
        self._boards: Iterator[Board] | None = None

    def __next__(self) -> Board:
        if not self._seeds:
            raise StopIteration
        self._boards = self._boards or _dealer()(self.rules, self._seeds.start, self._seeds.stop - self._seeds.start)
        self._seeds = self._seeds[1:]
        return next(self._boards)

    def take(self, count: int) -> range:
        """The next seeds, in place of their boards."""
        taken, self._seeds, self._boards = self._seeds[:count], self._seeds[count:], None
        return taken


@cache
def _dealer() -> Callable[[Rules, int, int], Iterator[Board]]:
    def load() -> Callable[[Rules, int, int], Iterator[Board]]:
        from solver.engine.core.shuffle import deal_boards

        next(deal_boards(rules("wisp"), 1, 1))  # compile
        return deal_boards

    return interruptibly(load)


def deals(game: Game, seed: int | str = 1, count: int = 1) -> Iterator[Board]:
    """The deals of `count` seeds from `seed` on, made as they are needed."""
    chosen, count = rules(game), whole_number(count, "count", least=1)
    first = parse_seed(seed, count)
    return Deals(chosen, range(first, first + count))


def deal(game: Game, seed: int | str) -> Board:
    """PySolFC's deal of that number, which may also be text such as ms32000."""
    return next(deals(game, seed))


def parse_board(text: str, game: Game | None = None) -> Board:
    """The one board in a piece of board text. `game` is needed where the text has no `game:` line."""
    board, *others = boards_in(lines_of(text), game_terms(game))
    if others:
        raise BadInput(f"expected one board, but there are {1 + len(others)}")
    return board


def read_boards(path: str | Path, game: Game | None = None, **changes: object) -> list[Board]:
    """Every board in a file, or on standard input for "-". `changes` are house rules, as for `rules`."""
    return list(stream_boards(path, game_terms(game, None, **changes)))


def stream_boards(path: str | Path, terms: Terms) -> Iterator[Board]:
    with open_game(path) as source:
        yield from boards_in(source, terms)


def require_one_game(boards: Iterable[Board]) -> Iterator[Board]:
    """The boards, as long as they share their rules."""
    first = None
    for board in boards:
        if board.rules != (first := first or board.rules):
            found = f"{describe_game(first)} and {describe_game(board.rules)}"
            raise BadInput(f"a win rate needs boards of one game, but found {found}")
        yield board


def require_seen(board: Board) -> Board:
    """The board, if it can be searched. Cards that a player has not seen are never guessed."""
    if board.unseen:
        raise BadInput(
            f"the board has {board.unseen} unseen cards (??), and a verdict needs every card; "
            "name them, or ask `hint` for the best move without them"
        )
    return require_settled(board)


def require_settled(board: Board) -> Board:
    """The board, if play could stand there. Only a Board built by hand can fail."""
    if Table(board).settle(range(len(board.columns))):
        raise BadInput("the board has a face-down top card, or a finished run that should have left it")
    return board
