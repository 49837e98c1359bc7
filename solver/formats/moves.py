"""Move lists: an export in any format, or moves typed one a line."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import TypeVar

from solver.formats.board import parse_boards
from solver.formats.cards import NO_SUIT, find_card, parse_card, words
from solver.formats.claims import read_claim
from solver.formats.exports import is_export, read_records
from solver.formats.printout import has_board_and_verdict, narration
from solver.formats.source import Line, Lines, at, limited, lines_of, peek
from solver.game.board import Board
from solver.game.cards import Card, faces
from solver.game.errors import BadInput, IllegalMove
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.referee import Table, replay

_COLUMN = r"(?:col(?:umn)? ?)?(\d{1,3})"
_ARROW = r"(?: ?(?:[-=]*>|[-\u2013→]) ?| (?:on)?to )"
_NUMBERING = re.compile(r"^(?:(?:move )?\d{1,6}[.):]|[-*•]) ")
_EFFECTS = re.compile(r" \((?:turns|removes) [^()]*\)$")
_DEAL = re.compile(r"(?:d|deal|stock)(?: a row| row| cards)?((?: \S+)*)")
_REMOVE = re.compile(rf"(?:r|remove) ?(?:the run \S+ to \S+ )?(?:from )?{_COLUMN}")
_SHIFT = re.compile(rf"(?:move )?((?:\S+ )*?)(?:from )?{_COLUMN}(?:{_ARROW}| ){_COLUMN}(?: ?[x×*] ?(\d{{1,3}}))?")
_MOVE_LIKE = re.compile(
    r"^\W*\d|[>→]|\b\d\d?\b\D+\b\d\d?\b|^(?:deal|draw|remove|undo)|\b(?:ace|jack|queen|king|[2-9atjqk]\d?[cshd♣♠♥♦])\b"
)
_MAX_LINE = 200
_ADVICE = "write 3>7, 3>7x2, deal or remove 4, one on each line"
_WHICH_DEAL = "say which deal these moves are for, with `board` or a game and seed"

Moves = TypeVar("Moves")  # as a record or as text holds them
Game = tuple[Board, list[Move]]


def parse_moves(text: str, board: Board) -> list[Move]:
    """The moves in the text, which must be legal from this board on."""
    return read_game(lines_of(text), board)[1]


def read_game(lines: Lines, board: Board | None) -> Game:
    """A board and legal moves from it. Without `board`, the lines must be an export of one deal."""
    head, lines = peek(lines)
    if is_export(head):
        board, moves = _choose(_exported(lines), board)
        replay(board, moves)
        return board, moves
    if has_board_and_verdict(head):
        board, told = _choose(parse_boards(lines, {}), board)
        return board, _typed_moves(told, board)
    if board is None:
        raise BadInput(_WHICH_DEAL)
    if any(narration(lines_of("".join(head)))):  # a solution that was copied without its board
        lines = narration(lines)
    return board, _typed_moves(limited(lines, "the move list"), board)


def _exported(lines: Lines) -> Iterator[Game]:
    for number, record in read_records(lines):
        with at(f"line {number}"):
            claim = read_claim(record)
        yield claim.board, claim.moves


def _choose(deals: Iterator[tuple[Board, Moves]], board: Board | None) -> tuple[Board, Moves]:
    """The moves for this board, or else for the same cards under other rules."""
    if board is None:
        if len(only := list(islice(deals, 2))) != 1:
            raise BadInput(_WHICH_DEAL)
        return only[0]
    alike = None
    for other, moves in deals:
        if other == board:
            return board, moves
        if alike is None and _same_cards(other, board):
            alike = moves
    if alike is None:
        raise BadInput("this export is for another deal")
    return board, alike


def _same_cards(one: Board, other: Board) -> bool:
    suitless = one.suitless or other.suitless
    first, second = (
        [[card.rank if suitless else card for card in pile] for pile in (*board.columns, board.stock)]
        for board in (one, other)
    )
    return first == second and one.hidden == other.hidden


def _typed_moves(lines: Iterable[Line], board: Board) -> list[Move]:
    table, moves, titled = Table(board), [], False
    for line in lines:
        if not (text := " ".join(words(line.text.partition("#")[0])).lower()):
            continue
        text = _EFFECTS.sub("", _NUMBERING.sub("", text)).removesuffix(".")
        with at(line):
            move = _read_move(text, table)
            if move is not None:
                moves.append(move)
            elif moves or not _is_title(text):
                raise BadInput(f"{text[:40]!r} is not a move; {_ADVICE}")
            titled |= move is None
    if titled and not moves:
        raise BadInput(f"no moves found; {_ADVICE}")
    return moves


def _is_title(line: str) -> bool:
    """A mistyped first move must not pass for one."""
    first, *rest = line.split() or [""]
    if find_card(first) or _MOVE_LIKE.search(line) or get_close_matches(first, ("deal", "remove"), cutoff=0.75):
        return False
    return bool(rest) or first.startswith("move") or first.endswith(":")


def _read_move(line: str, table: Table) -> Move | None:
    """Play the move on this line, if there is one."""
    move: Move
    named: list[Card] = []
    if len(line) > _MAX_LINE:
        return None
    if match := _REMOVE.fullmatch(line):
        move = Remove(int(match[1]) - 1)
    elif (match := _DEAL.fullmatch(line)) and all(map(find_card, match[1].split())):
        move, named = Deal(), [parse_card(word) for word in match[1].split()]
    elif (match := _SHIFT.fullmatch(line)) and all(map(find_card, match[1].split())):
        named = [parse_card(word) for word in match[1].split()]
        if match[1].replace(" ", "").isdigit() and "from" not in line:
            raise BadInput(f"{line!r} could be read in several ways; write 3>7x2 for two cards from column 3 to 7")
        source, target = int(match[2]) - 1, int(match[3]) - 1
        move = Shift(source, target, int(match[4]) if match[4] else _count(table, source, target, named))
    else:
        return None
    moved = table.play(move).cards
    if named and not _agree(named, moved[:1] if len(named) == 1 and isinstance(move, Shift) else moved, table):
        raise IllegalMove(f"this move takes {faces(moved)}, not the cards named")
    return move


def _agree(named: list[Card], cards: tuple[Card, ...], table: Table) -> bool:
    return len(named) == len(cards) and all(
        name.rank == card.rank and (name.suit in (card.suit, NO_SUIT) or table.suitless)
        for name, card in zip(named, cards, strict=True)
    )


def _count(table: Table, source: int, target: int, named: list[Card]) -> int:
    """How many cards move when the line gives no number. If none can, a count for the referee to object to."""
    counts = [
        move.count
        for move in table.legal_moves()
        if isinstance(move, Shift)
        and (move.source, move.target) == (source, target)
        and (not named or table.columns[source][-move.count].rank == named[0].rank)
    ]
    if len(counts) > 1:
        raise BadInput(
            f"1 to {max(counts)} cards could go into the empty column; "
            f"say how many, as in {Shift(source, target, max(counts))}"
        )
    return counts[0] if counts else len(named) or 1
