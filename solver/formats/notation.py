"""Moves as people type them, any number on a line, with the cards that they take before and the new cards after."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from solver.formats.cards import find_card, find_cards, words
from solver.formats.source import Line, at
from solver.game.cards import UNSEEN, Card, faces
from solver.game.errors import BadInput, IllegalMove
from solver.game.history import History
from solver.game.moves import Deal, Remove, Shift
from solver.game.pack import NO_SUIT, card_at, is_called
from solver.game.referee import legal_moves

_COLUMN = r"(?:col(?:umn)? ?)?"
_ARROW = r"(?: ?(?:[-=]*>|[-\u2013→]) ?| (?:on)?to )"
_TARGET = rf"{_COLUMN}(?P<target>\d{{1,3}})(?: ?[x×*] ?(?P<count>\d{{1,3}}))?"
_SOURCE = rf"(?P<from>from )?{_COLUMN}(?P<source>\d{{1,3}})"
_REMOVE = rf"(?:r|remove) ?(?:the run \S+ to \S+ )?(?:from )?{_COLUMN}(?P<remove>\d{{1,3}})"
_DEAL = r"(?:d|deal|stock)(?: a row| row| cards)?"
_MOVE = re.compile(rf"(?<!\S)(?:{_REMOVE}|{_DEAL}|{_SOURCE}{_ARROW}{_TARGET})(?!\S)")
_BARE_SHIFT = re.compile(rf"(?<!\S){_SOURCE} {_TARGET}(?!\S)")
_BARE_SHIFTS = re.compile(r"(?:(?:\d\d? \d\d?|d|deal) ?(?:[,;] ?|$)){2,}")
_REMARK = re.compile(
    r"""(?<!\S) (?: (?:move[ ])? \d{1,6}[.):] (?=[ ]) | move | then | and ) (?!\S) | ^[-*•][ ] | \.(?!\S)
      | \(? \b (?: turns[ ]up (?:[ ]a[ ]card)? | removes[ ]the[ ]run[ ]\S+[ ]to[ ]\S+[ ]from[ ]column[ ]\d+ ) | [()]""",
    re.VERBOSE,
)
_MOVE_LIKE = re.compile(
    r"^\W*\d|[>→]|\b\d\d?\b\D+\b\d\d?\b|^(?:deal|draw|remove|undo)|\b(?:ace|jack|queen|king|[2-9atjqk]\d?[cshd♣♠♥♦])\b"
)
_ADVICE = "write moves like 3>7, 3>7x2, deal or remove 4"


class _Phrase(NamedTuple):
    """Some cards, and then a move unless the line ends there."""

    cards: list[Card]
    move: re.Match[str] | None


def play_lines(lines: Iterable[Line], history: History) -> History:
    """Play a move list, which may have a title."""
    titled = False
    for line in lines:
        with at(line):
            if not play_line(line.text, history):
                text = _tidy(line.text)
                if history.steps or not _is_title(text):
                    raise BadInput(f"{text[:40]!r} is not a move; {_ADVICE}")
                titled = True
    if titled and not history.steps:
        raise BadInput(f"no moves found; {_ADVICE}")
    return history


def has_only_moves(line: str) -> bool:
    return bool(_phrases(line))


def play_line(line: str, history: History) -> bool:
    """Play the moves on a line and name its new cards. False, with nothing done, if it holds something else."""
    if history.unnamed and (cards := _cards(_tidy(line))):
        phrases = [_Phrase(cards, None)]
    elif not (phrases := _phrases(line)):
        return not _tidy(line)
    for number, (cards, match) in enumerate(phrases):
        cards = (_name_shown if number else _name_unnamed)(history, cards.copy())
        if match and match["source"]:
            _shift(history, match, cards)
        elif cards:
            raise _not_shown(history, cards[0])
        elif match:
            history.play(Remove(int(match["remove"]) - 1) if match["remove"] else Deal())
    return True


def _tidy(line: str) -> str:
    return " ".join(words(line.partition("#")[0])).lower()


def _cards(text: str) -> list[Card] | None:
    found = [find_cards(word) for word in text.split()]
    return [card for cards in found for card in cards] if all(found) else None


def _phrases(line: str) -> list[_Phrase]:
    """Empty unless the line has a move, and nothing else but cards and remarks."""
    if _BARE_SHIFTS.fullmatch(" ".join(line.partition("#")[0].lower().split())):  # as in "7 6, 3 2"
        line = re.sub(r"(?<=\d)\s+(?=\d)", ">", line)
    text = " ".join(_REMARK.sub(" ", _tidy(line)).split())
    matches = list(_MOVE.finditer(text))
    if not matches and (bare := _BARE_SHIFT.search(text)):
        if not bare["from"] and any(map(str.isdigit, (text[: bare.start()] + text[bare.end() :]).split())):
            raise _ambiguous(text)
        matches = [bare]
    phrases, start = [], 0
    for match in (*matches, None):
        if (cards := _cards(text[start : match.start() if match else None])) is None:
            return []
        phrases.append(_Phrase(cards, match))
        start = match.end() if match else 0
    return phrases if matches else []


def _ambiguous(text: str) -> BadInput:
    return BadInput(f"{text[:40]!r} could be read in several ways; write 3>7x2 for two cards from column 3 to 7")


def _name_unnamed(history: History, cards: list[Card]) -> list[Card]:
    """Take the names that earlier lines left out. The rest are left for the next move."""
    while cards and cards[0] != UNSEEN and (unnamed := history.unnamed):
        history.name(unnamed[0].place, cards.pop(0))
    return cards


def _name_shown(history: History, cards: list[Card]) -> list[Card]:
    """Take or check the names of all that the last move showed. The rest are left for the next move."""
    named = 0
    while cards and named < len(history.shown):
        place = history.shown[named].place
        known = card_at(history.start, place)
        if known == UNSEEN != cards[0]:
            history.name(place, cards[0])
        elif cards[0] != UNSEEN and not is_called(known, cards[0], history.start):
            break
        named += 1
        del cards[0]
    last = history.steps[-1]
    if isinstance(last.move, Deal) and 0 < named < len(last.cards) and not (cards or history.unnamed):
        raise BadInput(f"this deal has {len(last.cards)} cards; name them all, or none")
    return cards


def _not_shown(history: History, card: Card) -> BadInput:
    name = Card(card.rank, 0).face[:-1] if card.suit == NO_SUIT else card.face
    if not history.steps:
        return BadInput(f"there is no place for {name}: every face-up card is named")
    return IllegalMove(f"{history.steps[-1].move} does not show {name} there; after a move, name only its new cards")


def _shift(history: History, match: re.Match[str], named: list[Card]) -> None:
    history.require_named()
    before = match.string[max(match.start() - 3, 0) : match.start()].split()
    if named and before[-1].isdigit() and all(card.suit == NO_SUIT for card in named) and not match["from"]:
        raise _ambiguous(match.string[max(match.start() - 20, 0) : match.end()])
    source, target = int(match["source"]) - 1, int(match["target"]) - 1
    count = int(match["count"]) if match["count"] else _count(history, source, target, named)
    moved = history.play(Shift(source, target, count)).cards
    meant = moved[:1] if len(named) == 1 else moved
    if named and (len(named) != len(meant) or not all(map(is_called, meant, named, [history.start] * len(meant)))):
        raise IllegalMove(f"this move takes {faces(moved)}, not the cards named")


def _count(history: History, source: int, target: int, named: list[Card]) -> int:
    """How many cards move when the line gives no number. If none can, a count for the referee to object to."""
    board = history.position
    counts = [
        move.count
        for move in legal_moves(board)
        if isinstance(move, Shift)
        and (move.source, move.target) == (source, target)
        and (not named or board.columns[source][-move.count].rank == named[0].rank)
    ]
    if len(counts) > 1:
        raise BadInput(
            f"1 to {max(counts)} cards could go into the empty column; "
            f"say how many, as in {Shift(source, target, max(counts))}"
        )
    return counts[0] if counts else len(named) or 1


def _is_title(line: str) -> bool:
    """A mistyped first move must not pass for one."""
    first, *rest = line.split() or [""]
    if find_card(first) or _MOVE_LIKE.search(line) or get_close_matches(first, ("deal", "remove"), cutoff=0.75):
        return False
    return bool(rest) or first.startswith("move") or first.endswith(":")
