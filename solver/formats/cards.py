"""Cards as people type them: 10h, TH, T♥ and 10♥️ are one card."""

import re
from functools import lru_cache
from typing import NamedTuple

from solver.game.cards import RANKS, SUIT_SIGNS, SUITS, UNSEEN, Card
from solver.game.errors import BadInput
from solver.game.pack import NO_SUIT

FACE_DOWN_MARKS = {*(sign * count for sign in "?X*#░▒▓█■" for count in (1, 2, 3)), "[]", "[?]", "🂠"}

_RANKS = {letter: rank for rank, letter in enumerate(RANKS) if rank} | {"1": 1, "10": 10, "11": 11, "12": 12, "13": 13}
_SUITS = {sign: suit for signs in (SUITS, SUIT_SIGNS, "♧♤♡♢") for suit, sign in enumerate(signs)}
_RANK = re.compile("10|[2-9atjqk]", re.IGNORECASE)
_SUITED_CARD = re.compile(f"(?:{_RANK.pattern}|1)[{''.join(_SUITS)}]", re.IGNORECASE)
_NOTHING = ("-", "\u2013", "\u2014", "empty", "(empty)", "none")
_TIDY = str.maketrans({"\ufe0e": "", "\ufe0f": "", "\u200b": "", ",": " ", ";": " ", '"': " ", "|": " "})


class Typed(NamedTuple):
    card: Card
    face_down: bool


def words(text: str) -> list[str]:
    """Split at spaces, tabs, commas and semicolons, and drop what spreadsheets and emoji keyboards add."""
    return text.translate(_TIDY).split()


@lru_cache(1024)
def find_card(word: str) -> Card | None:
    word = word.upper()
    if word in ("?", "??"):
        return UNSEEN
    if word in _RANKS:
        return Card(_RANKS[word], NO_SUIT)
    for rank, suit in ((word[:-1], word[-1:]), (word[1:], word[:1])):
        if rank in _RANKS and suit in _SUITS:
            return Card(_RANKS[rank], _SUITS[suit])
    return None


def find_cards(word: str) -> list[Card]:
    """The card in a word, or the cards that were typed without spaces, as in kh10s. Empty if it is anything else."""
    if card := find_card(word):
        return [card]
    for pattern in (_SUITED_CARD, _RANK):
        if "".join(parts := pattern.findall(word)) == word:
            return [parse_card(part) for part in parts]
    return []


def parse_card(word: str) -> Card:
    if card := find_card(word):
        return card
    raise BadInput(f"{word[:20]!r} is not a card; write cards like KS, 10h or T♥")


def find_suit(word: str) -> int:
    return _SUITS.get(word.upper(), NO_SUIT)


def parse_suit(word: str) -> int:
    if (suit := find_suit(word)) == NO_SUIT:
        raise BadInput(f"{word[:20]!r} is not a suit; the suits are {' '.join(SUITS)}")
    return suit


def parse_pile(text: str) -> list[Typed]:
    """Cards in a row. Angle brackets around one card or several mark them face down."""
    pile: list[Typed] = []
    face_down = False
    parts = words(text.replace("<", " < ").replace(">", " > "))
    if len(parts) == 1 and parts[0].lower() in _NOTHING:
        return pile
    for word in parts:
        if word not in ("<", ">"):
            pile.append(_typed(word, face_down))
        elif face_down == (word == "<"):
            raise BadInput(f"a {word!r} is out of place; write a face-down card like <KS>")
        else:
            face_down = not face_down
    if face_down:
        raise BadInput("a '<' is never closed; write a face-down card like <KS>")
    return pile


@lru_cache(1024)
def _typed(word: str, face_down: bool) -> Typed:
    return Typed(UNSEEN if word.upper() in FACE_DOWN_MARKS else parse_card(word), face_down)
