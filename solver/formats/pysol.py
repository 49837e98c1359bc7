"""PySolFC's saved games: a position, and the history that led to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from solver.formats.board import parse_boards
from solver.formats.board_text import format_board
from solver.formats.numbers import parse_seed
from solver.formats.pickles import read_pickles
from solver.formats.rules import Terms
from solver.formats.source import lines_of
from solver.game.board import Board
from solver.game.cards import Card
from solver.game.errors import BadInput, IllegalMove
from solver.game.history import History
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.referee import legal_moves
from solver.game.rules import PRESETS, Removal, Rules

_GAMES = {48: "wisp", 24: "spiderette", 11: "spider", 270: "spider-2", 269: "spider-1", 680: "tarantula-colour"}
# A save has only its game's number. These are the best known games, and those most like ours.
_OTHER_GAMES = {
    1: "Gypsy",
    2: "Klondike",
    8: "FreeCell",
    9: "Seahaven Towers",
    10: "Relaxed Spider",
    13: "Forty Thieves",
    14: "Grounds for a Divorce",
    19: "Yukon",
    20: "Russian Solitaire",
    29: "Scorpion",
    31: "Baker's Dozen",
    36: "Golf",
    38: "Pyramid",
    45: "Baker's Game",
    47: "Baby Spiderette",
    49: "Black Widow",
    50: "Simple Simon",
    105: "Canfield",
    185: "Wasp",
    258: "Eight Off",
    309: "Mrs. Mop",
    384: "Big Spider",
    445: "Big Spider (1 Suit)",
    446: "Big Spider (2 Suits)",
    449: "Spider 3x3",
    454: "Spider (4 Decks)",
    461: "Open Spider",
    870: "Fair Maids",
    22231: "Three Peaks",
}
_MS_BIT = 1 << 1000
_STOCK = 0  # the first stack. A foundation for each run follows, and then the columns.
_MAX_STEPS = 200_000


class _Transfer(NamedTuple):
    """Cards went from one stack to another."""

    source: int
    target: int
    cards: int


class _Save(NamedTuple):
    rules: Rules
    seed: int | None
    stacks: list[list[Card]]  # bottom card first
    hidden: tuple[int, ...]
    transfers: list[_Transfer]


def pysol_position(data: bytes, terms: Terms) -> Board:
    """The position. PySolFC lets a finished run stay, and where one has, removal is optional."""
    with _damage():
        return _position(_read(data), terms)


def pysol_history(data: bytes, terms: Terms) -> History:
    """The deal, with the seed that the file claims, and the moves that have not been undone."""
    with _damage():
        save = _read(data)
        position, moves = _position(save, terms), list(_moves(save))
        start = replace(_start(save), rules=position.rules)
    optional = replace(start, rules=replace(start.rules, removal=Removal.OPTIONAL))
    unaided: list[Move] = [move for move in moves if not isinstance(move, Remove)]
    attempts = [(start, unaided), (optional, moves)]
    for board, line in attempts[position.rules.removal is Removal.OPTIONAL :]:
        with suppress(IllegalMove):
            history = History(board, line)
            if replace(history.position, rules=position.rules) == position:
                return history
    raise BadInput(
        "its moves do not lead to its position, as when a row was dealt before a card was turned; "
        "`board` reads the position alone"
    )


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise BadInput("it is not a whole saved game of PySolFC") from None


def _read(data: bytes) -> _Save:
    values = read_pickles(data)

    def whole(most: int) -> int:
        return _whole(next(values), most)

    if next(values) not in ("PySolFC", "PySol"):
        raise ValueError
    _, _, bookmark, _ = islice(values, 4)
    if (game := whole(10**9)) not in _GAMES:
        name = _OTHER_GAMES.get(game, f"game number {game}")
        raise BadInput(f"it is a saved game of PySolFC's {name}, which is none of {', '.join(_GAMES.values())}")
    rules, seed, _ = PRESETS[_GAMES[game]], _seed(next(values)), next(values)
    stacks = [[(whole(rules.cards - 1), whole(1)) for _ in range(whole(rules.cards))] for _ in range(whole(100))]
    ids = sorted(card for stack in stacks for card, _ in stack)
    if len(stacks) != 1 + rules.runs + rules.columns or ids != list(range(rules.cards)):
        raise ValueError
    *_, moves = islice(values, 3 if bookmark == 2 else 5)
    steps = list(islice((step for move in moves["history"][: moves["index"]] for step in move), _MAX_STEPS))
    if len(steps) == _MAX_STEPS:
        raise BadInput(f"its history is longer than the limit of {_MAX_STEPS:,} steps")
    last = len(stacks) - 1
    transfers = [
        _Transfer(
            _whole(step["from_stack_id"], last), _whole(step["to_stack_id"], last), _whole(step.get("ncards", 1), 13)
        )
        for step in steps
        if step.get("from_stack_id") is not None  # the others turn a card
    ]
    hidden = tuple(sum(not face_up for _, face_up in stack) for stack in stacks[-rules.columns :])
    return _Save(rules, seed, [[rules.deck[card] for card, _ in stack] for stack in stacks], hidden, transfers)


def _whole(value: Any, most: int) -> int:
    if not isinstance(value, int) or not 0 <= value <= most:
        raise ValueError
    return int(value)


def _seed(number: Any) -> int | None:
    """None for a deal that has no number, or one that we lack."""
    with suppress(ValueError):
        number = _whole(number, 2 * _MS_BIT)
        return parse_seed(f"ms{number - _MS_BIT}" if number & _MS_BIT else number)
    return None


def _board(rules: Rules, stacks: list[list[Card]], hidden: tuple[int, ...]) -> Board:
    return Board(rules, tuple(map(tuple, stacks[-rules.columns :])), hidden, tuple(reversed(stacks[_STOCK])))


def _position(save: _Save, terms: Terms) -> Board:
    board = _board(save.rules, save.stacks, save.hidden)
    optional = replace(board, rules=replace(save.rules, removal=Removal.OPTIONAL))
    if any(isinstance(move, Remove) for move in legal_moves(optional)):
        board = optional
    return next(parse_boards(lines_of(format_board(board)), terms))[0]  # which checks it, and applies the terms


def _start(save: _Save) -> Board:
    """Take every move back. That also works for a deal without a number."""
    stacks = [stack.copy() for stack in save.stacks]
    for source, target, cards in reversed(save.transfers):
        stacks[source] += reversed([stacks[target].pop() for _ in range(cards)])
    if tuple(map(len, stacks[1:])) != (0,) * save.rules.runs + save.rules.depths:
        raise ValueError
    return replace(_board(save.rules, stacks, tuple(depth - 1 for depth in save.rules.depths)), seed=save.seed)


def _moves(save: _Save) -> Iterator[Move]:
    first = len(save.stacks) - save.rules.columns
    for source, target, cards in save.transfers:
        if source != _STOCK:
            yield Shift(source - first, target - first, cards) if target >= first else Remove(source - first)
        elif target == first:
            yield Deal()
