"""Rules as data, and the games that come built in."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from solver.game.cards import SUITS, Card
from solver.game.errors import BadInput
from solver.game.numbers import whole_number

MAX_RUNS = 8
MAX_CARDS = 13 * MAX_RUNS
MAX_COLUMNS = 12
MAX_SEED = 10**20 - 1

# PySolFC's "ms" numbers all use Microsoft's generator. The low ones are the plain seeds, and the rest lie above those.
FIRST_TWISTER_SEED = 32000
MAX_MS_NUMBER = 2**33 - 1
MS_OFFSET = 10**21

_NAME_SIGNS = " _-'’‘–.!?&+()·・\u200c\u200d"  # the last two shape Persian and Indic letters


class Match(StrEnum):
    """What the cards of a group, or of a finished run, must share."""

    NOTHING = "nothing"
    COLOUR = "colour"
    SUIT = "suit"

    @property
    def kinds(self) -> tuple[int, ...]:
        """A number for each suit. Suits match when their numbers are equal."""
        return {"nothing": (0, 0, 0, 0), "colour": (0, 0, 1, 1), "suit": (0, 1, 2, 3)}[self]


class Removal(StrEnum):
    """Whether a finished run leaves the table at once, or by a move."""

    AUTOMATIC = "automatic"
    OPTIONAL = "optional"


def tidy_name(name: str) -> str:
    """A name as every file gives it back: with single spaces, and one spelling of each accent."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _check_name(name: str) -> None:
    """Any script will do, but no sign that means something in board text, a spreadsheet or a terminal."""
    if not re.fullmatch(r"\w.{0,39}", name):
        raise BadInput("name must start with a letter or a digit, and have at most 40 characters")
    for sign in name:
        if sign == "\ufffd":
            raise BadInput("name has a letter that could not be read; save the file as UTF-8")
        if unicodedata.category(sign)[0] not in "LMN" and sign not in _NAME_SIGNS:
            raise BadInput(f"name cannot hold {sign!r}; use letters, digits, spaces, hyphens and apostrophes")


@dataclass(frozen=True)
class Rules:
    """One game of the Spider family. `suits` lists one deck's suits, with repeats: two-suit Spider has "CCHH"."""

    name: str
    depths: tuple[int, ...]
    decks: int = 1
    suits: str = SUITS
    ranks: int = 13
    group: Match = Match.SUIT
    run: Match = Match.SUIT
    removal: Removal = Removal.AUTOMATIC
    deal_on_empty: bool = False

    def __post_init__(self) -> None:
        self._normalise()
        _check_name(self.name)
        if not 2 <= self.columns <= MAX_COLUMNS:
            raise BadInput(f"depths must list 2 to {MAX_COLUMNS} columns, not {self.columns}")
        if min(self.depths) < 1:
            raise BadInput("depths must give each column at least 1 card")
        if self.decks < 1:
            raise BadInput(f"decks must be at least 1, not {self.decks}")
        if not re.fullmatch(f"[{SUITS}]{{1,4}}", self.suits):
            raise BadInput(f"suits must be 1 to 4 of the letters {SUITS}, not {self.suits!r}")
        if not 2 <= self.ranks <= 13:
            raise BadInput(f"ranks must be from 2 to 13, not {self.ranks}")
        if self.runs > MAX_RUNS:
            raise BadInput(
                f"decks and suits make {self.runs} runs, and the limit is {MAX_RUNS}: two decks of four suits"
            )
        if sum(self.depths) > self.cards:
            raise BadInput(f"depths need {sum(self.depths)} cards, but decks, suits and ranks make {self.cards}")

    def _normalise(self) -> None:
        """Callers may pass lists, floats and plain strings. Everyone else relies on hashing, `is` and exact types."""
        values: dict[str, object] = {
            "name": tidy_name(self.name),
            "depths": tuple(whole_number(depth, "depths") for depth in self.depths),
            "decks": whole_number(self.decks, "decks"),
            "ranks": whole_number(self.ranks, "ranks"),
            "deal_on_empty": bool(self.deal_on_empty),
        }
        for field, kind in (("group", Match), ("run", Match), ("removal", Removal)):
            if getattr(self, field) not in list(kind):
                raise BadInput(f"{field} must be one of {', '.join(kind)}, not {getattr(self, field)!r:.40}")
            values[field] = kind(getattr(self, field))
        for field, value in values.items():
            object.__setattr__(self, field, value)

    @property
    def columns(self) -> int:
        return len(self.depths)

    @property
    def cards(self) -> int:
        return self.runs * self.ranks

    @property
    def runs(self) -> int:
        return self.decks * len(self.suits)

    @property
    def suit_kinds(self) -> int:
        """How many kinds of suit a group or a run tells apart."""
        suits = [SUITS.index(letter) for letter in self.suits]
        return max(len({match.kinds[suit] for suit in suits}) for match in (self.group, self.run))

    @property
    def suits_matter(self) -> bool:
        return self.suit_kinds > 1

    def in_suits(self, named: Sequence[int]) -> "Rules":
        """Spider with one suit or two, in the first suits named. Programs differ in which they deal."""
        usual = [SUITS.index(letter) for letter in dict.fromkeys(self.suits)]
        if self.suits not in ("CCCC", "CCHH") or set(named) <= set(usual):
            return self
        if len(named) == 1:  # the other suit is not in sight
            named = [*named, *(suit for suit in usual if suit // 2 != named[0] // 2)]
        chosen = sorted(named[: len(usual)])
        if Match.COLOUR in (self.group, self.run) and len({suit // 2 for suit in chosen}) < len(chosen):
            return self
        return replace(self, suits="".join(SUITS[suit] * (4 // len(chosen)) for suit in chosen))

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        """The whole pack before the shuffle."""
        ranks = range(1, self.ranks + 1)
        return tuple(Card(rank, SUITS.index(letter)) for letter in self.suits * self.decks for rank in ranks)


_SPIDER = Rules("spider", (6, 5, 5, 6, 5, 5, 6, 5, 5, 6), decks=2)

PRESETS = {
    rules.name: rules
    for rules in (
        Rules("wisp", (3,) * 7),
        Rules(
            "tarantula", (6,) * 4 + (5,) * 6, decks=2, group=Match.NOTHING, run=Match.NOTHING, removal=Removal.OPTIONAL
        ),
        Rules("spiderette", (1, 2, 3, 4, 5, 6, 7)),
        _SPIDER,
        replace(_SPIDER, name="spider-2", suits="CCHH"),
        replace(_SPIDER, name="spider-1", suits="CCCC"),
        replace(_SPIDER, name="tarantula-colour", group=Match.COLOUR),
    )
}

ALIASES = {"will-o-the-wisp": "wisp", "spider-4": "spider", "tarantula-color": "tarantula-colour"}


def _letters(name: str) -> str:
    """A name without its case and punctuation. "Spider (2 suits)" reads as "spider-2"."""
    return re.sub(r"suits?$", "", re.sub(r"[\W_]", "", name.casefold()))


_BY_LETTERS = {_letters(name): PRESETS[ALIASES.get(name, name)] for name in (*PRESETS, *ALIASES)}


def find_preset(name: str) -> Rules | None:
    return _BY_LETTERS.get(_letters(name))


def preset(name: str) -> Rules:
    """The built-in game of that name, whatever its case and punctuation."""
    if rules := find_preset(name):
        return rules
    raise BadInput(f"unknown game {name[:40]!r}; the games are {', '.join(PRESETS)}")


def last_seed(first: int) -> int:
    """Where the seeds from `first` on end. A range never leads from the plain seeds to the "ms" ones."""
    return MS_OFFSET + MAX_MS_NUMBER if first >= MS_OFFSET + FIRST_TWISTER_SEED else MAX_SEED


def check_seeds(first: int, count: int = 1) -> range:
    """The seeds from `first` on, if PySolFC has them all."""
    first, count = whole_number(first, "seed"), whole_number(count, "count", least=1)
    if first < 1 or first + count - 1 > last_seed(first):
        raise BadInput(f"a seed is out of range: seeds run from 1 to {MAX_SEED}, and from ms1 to ms{MAX_MS_NUMBER}")
    return range(first, first + count)
