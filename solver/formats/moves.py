"""Move lists: an export in any format, or moves typed one a line."""

import io
import re
from collections.abc import Iterator
from difflib import get_close_matches

from solver.formats.cards import NO_SUIT, find_card, parse_card, words
from solver.formats.claims import Claim, read_claim
from solver.formats.records import is_export, read_records
from solver.formats.source import at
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
_VERDICT = re.compile(r"^(?:winnable in|won after|resigned after) [\d,]+ move", re.MULTILINE)
_NARRATED = re.compile(r"\d+\. |remove ")
_MAX_LINE = 200
_ADVICE = "write 3>7, 3>7x2, deal or remove 4, one on each line"


def exported_claims(text: str) -> list[Claim] | None:
    """The records of a JSON or CSV export, or None for any other text."""
    if not is_export(text.lstrip().partition("\n")[0]):
        return None
    claims = []
    for number, record in read_records(io.StringIO(text)):
        with at(f"line {number}"):
            claims.append(read_claim(record))
    return claims


def parse_moves(text: str, board: Board) -> list[Move]:
    """The moves in the text, which must be legal from this board on."""
    claims = exported_claims(text)
    if claims is not None:
        for claim in claims:
            if claim.board == board:
                replay(board, claim.moves)
                return claim.moves
        raise BadInput("this export is for another deal, or for other rules")
    table, moves, titled = Table(board), [], False
    for number, line in _move_lines(text):
        with at(f"line {number}"):
            move = _read_move(line, table)
            if move is not None:
                moves.append(move)
            elif moves or not _is_title(line):
                raise BadInput(f"{line[:40]!r} is not a move; {_ADVICE}")
            titled |= move is None
    if titled and not moves:
        raise BadInput(f"no moves found; {_ADVICE}")
    return moves


def _move_lines(text: str) -> Iterator[tuple[int, str]]:
    narrated = _VERDICT.search(text)  # our own text export, which also holds boards
    for number, raw in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        line = " ".join(words(raw.partition("#")[0])).lower()
        if line and (not narrated or _NARRATED.match(line)):
            yield number, _EFFECTS.sub("", _NUMBERING.sub("", line)).removesuffix(".")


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
