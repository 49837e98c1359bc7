"""Board text. One form is written; reading forgives how people type it, and checks everything."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from solver.formats.cards import Typed, find_card, find_suit, parse_pile, parse_suit, words
from solver.formats.grid import Grid, grid_columns, with_grids
from solver.formats.ids import parse_id
from solver.formats.printout import Narrated, plain_lines
from solver.formats.rules import Terms, build_rules, parse_terms, read_terms
from solver.formats.source import Line, Lines, at, check_size
from solver.formats.words import plural
from solver.game.board import Board
from solver.game.cards import RANKS, SUITS, UNSEEN, Card
from solver.game.errors import BadInput
from solver.game.pack import NO_SUIT, absent, removed_runs, stock_sizes, surplus, whole_runs
from solver.game.referee import Table
from solver.game.rules import Rules, find_preset

_LABEL = re.compile(
    r"""["\s]* (?: (game|rules|id|stock|removed) | (?:col(?:umn)?\s*)? ([0-9]{1,3}) )
        (?: ["\s]* (?P<mark> [:=)] | \.(?!\d) ) | ["\s,;] | $ )""",
    re.IGNORECASE | re.VERBOSE,
)
_STOCK_SIZE = re.compile(r"([0-9]{1,3}) ?(cards?|rows?|deals?)?(?: left)?", re.IGNORECASE)
_RULE_LIKE = re.compile(r"=\s*\w|^\W*(rule|house|remov|deal.on)", re.IGNORECASE)


def parse_boards(lines: Lines, terms: Terms, named: bool = True) -> Iterator[tuple[Board, list[Line]]]:
    """Each board, with the moves of the solution that follows it in our own text.

    Top cards may be unseen unless they must be `named`.
    """
    return ((draft.finish(terms, named), draft.narration) for draft in _drafts(lines))


def _drafts(lines: Lines) -> Iterator["_Draft"]:
    draft, label = _Draft(), ""
    prose: Line | None = None  # fine above or below a board, but inside one it may be a mistyped label

    def unpacked() -> Lines:
        """Rows are a board only where one has yet to begin."""
        for line in plain_lines(with_grids(lines)):
            yield from line.rows if isinstance(line, Grid) and (draft.has_piles or not line.is_board) else [line]

    for raw in unpacked():
        draft.size += len(raw.text)
        check_size(draft.size, f"line {raw.number}: the board")
        line = Line(raw.number, raw.text.partition("#")[0].strip())
        if isinstance(raw, Narrated):
            draft.narration.append(line)
        elif isinstance(raw, Grid):
            draft.grid, label, prose = raw, "", None
        elif not words(line.text):
            continue
        elif label == "stock" and not prose and _is_cards(line.text) and draft.has_piles:
            draft.more_stock.append(line.text)  # typed a row to a line
        elif labelled := _split_label(line.text):
            above, (label, rest) = label, labelled
            if label == "game" and label in draft.lines:
                if above == "id" and draft.lines["id"].number == line.number - 1:
                    raise BadInput(
                        f"{draft.lines['id']}: this id lies between two boards; put it below its 'game:' line"
                    )
                yield draft
                draft = _Draft()
            elif label == "id" and label in draft.lines and draft.has_piles:  # Each stands above its board.
                yield draft
                draft = _Draft()
            elif prose and draft.has_piles:
                raise _stray(prose)
            prose = None
            draft.add(label, Line(line.number, rest))
        else:
            _require_prose(line)
            prose = prose or line
    if prose and draft.has_piles and "stock" not in draft.lines:
        raise _stray(prose)
    if draft.lines or draft.grid:
        yield draft


def _split_label(line: str) -> tuple[str, str] | None:
    """A line's label and the rest. A title may start like a label, so one without a colon must fit what follows."""
    if not (match := _LABEL.match(line)) or re.match(r"\d+:\d\d\s+[a-z]{2}", line):  # a time of day
        return None
    label, rest = (match[1] or str(int(match[2]))).lower(), line[match.end() :]
    if match["mark"]:
        return label, rest
    fitting = {"game": find_preset(rest), "rules": "=" in rest, "id": len(words(rest)) == 1, "removed": True}
    fits = fitting.get(label, _is_cards(rest))
    return (label, rest) if fits or (label == "stock" and _STOCK_SIZE.fullmatch(" ".join(words(rest)))) else None


def _is_cards(text: str) -> bool:
    return all(map(find_card, words(re.sub("[<>]", " ", text))))


def _require_prose(line: Line) -> None:
    text = line.text.partition("#")[0]
    if _is_cards(text) and len(words(text)) > 1:
        raise BadInput(f"{line}: cards need a label such as '1:' or 'stock:'")
    if _RULE_LIKE.search(text):
        raise _stray(line)


def _stray(line: Line) -> BadInput:
    return BadInput(f"{line}: expected a label such as '1:', 'stock:' or 'rules:' before {line.text[:40]!r}")


def _stock(text: str, rules: Rules, on_table: int) -> list[Typed]:
    """The cards of the stock, or as many unseen ones as it says. A lone rank is a card if the board then adds up."""
    if not (match := _STOCK_SIZE.fullmatch(" ".join(words(text)))):
        return parse_pile(text)
    size, unit = int(match[1]), (match[2] or "").lower()
    if not (unit or rules.suits_matter or (on_table + 1) % rules.ranks) and find_card(match[1]):
        return parse_pile(match[1])
    if unit.startswith(("row", "deal")):
        if size >= len(sizes := stock_sizes(rules)):
            raise BadInput(f"the stock of {rules.name} has {plural(len(sizes) - 1, 'row')} at most")
        size = sizes[size]
    return [Typed(UNSEEN, True)] * size


@dataclass
class _Draft:
    """One board's lines, by label. A grid may stand for those of the columns."""

    lines: dict[str, Line] = field(default_factory=dict)
    more_stock: list[str] = field(default_factory=list)
    narration: list[Line] = field(default_factory=list)
    grid: Grid | None = None
    size: int = 0

    @property
    def has_piles(self) -> bool:
        return bool(self.grid) or any(label.isdigit() for label in self.lines)

    @property
    def _span(self) -> str:
        numbers = [line.number for line in (*self.lines.values(), *(self.grid.rows if self.grid else ()))]
        return f"lines {min(numbers)}-{max(numbers)}"

    def add(self, label: str, line: Line) -> None:
        if label in self.lines:
            raise BadInput(f"{line}: '{label}:' is already on {self.lines[label]}; each board starts with 'game:'")
        if label.isdigit() and self.grid:
            for row in self.grid.rows:
                _require_prose(row)
            self.grid = None
        self.lines[label] = line

    def finish(self, terms: Terms, named: bool) -> Board:
        rules = self._rules(terms)
        if self.grid:
            self.lines |= {column.label: column for column in grid_columns(self.grid, rules.columns)}
        piles = self._piles(rules)
        hidden = tuple(self._face_down(label, pile) for label, pile in piles.items() if label != "stock")
        rules = rules.in_suits(self._suits(piles))
        cards = {label: tuple([card for card, _ in pile]) for label, pile in piles.items()}
        if suitless := NO_SUIT in {card.suit for pile in cards.values() for card in pile}:
            cards = self._suited(rules, piles)
        self._check_surplus(rules, cards)
        claimed = self._removed(rules)
        with at(self._span):
            removed = removed_runs(rules, [card for pile in cards.values() for card in pile], claimed)
        *columns, stock = cards.values()
        table = Table(Board(rules, tuple(columns), hidden, stock, removed, suitless=suitless, id=self._id()))
        table.settle(range(rules.columns))
        for index, column in enumerate(table.columns):
            if named and column and column[-1] == UNSEEN:
                raise BadInput(f"{self.lines[str(index + 1)]}: the top card of a column is face up, so name it")
        return table.board

    def _id(self) -> str | None:
        if not (line := self.lines.get("id")):
            return None
        with at(line):
            return parse_id(line.text)

    def _rules(self, terms: Terms) -> Rules:
        own: dict[str, Any] = {}
        place = self.grid or next(iter(self.lines.values()))
        if line := self.lines.get("game"):
            own = read_terms({"name": " ".join(words(line.text))})
        elif not {"name", "depths"} & terms.keys() and "rules" not in self.lines:
            raise BadInput(f"{place}: no game is named; start with a line such as 'game: wisp', or give the game")
        if line := self.lines.get("rules"):
            with at(place := line):
                own |= parse_terms(line.text.replace('"', " "))
        with at(place):
            return build_rules(own, terms)

    def _piles(self, rules: Rules) -> dict[str, list[Typed]]:
        """The columns in order, then the stock."""
        labels = [str(number) for number in range(1, rules.columns + 1)]
        shape = f"{rules.name} has columns 1 to {rules.columns}"
        for label, line in self.lines.items():
            if label.isdigit() and label not in labels:
                raise BadInput(f"{line}: there is no column {label}: {shape}")
        piles = {}
        for label in labels:
            if label not in self.lines:
                *_, last = self.lines.values()
                raise BadInput(f"{last}: the board has no '{label}:' line: {shape}, even when they are empty")
            with at(self.lines[label]):
                piles[label] = parse_pile(self.lines[label].text)
        on_table = sum(map(len, piles.values()))
        if stock := self.lines.get("stock"):
            with at(stock):
                return piles | {"stock": _stock(" ".join([stock.text, *self.more_stock]), rules, on_table)}
        with at(self._span):
            size = self._stock_size(rules, [card for pile in piles.values() for card, _ in pile])
        self.lines["stock"] = self.lines[labels[-1]]
        return piles | {"stock": [Typed(UNSEEN, True)] * size}

    def _stock_size(self, rules: Rules, cards: list[Card]) -> int:
        """What the table leaves for a stock that is not given. A miscounted column must not pass for finished runs."""
        runs = self._removed(rules)
        size = rules.cards - len(cards) - len(runs or ()) * rules.ranks
        if not size and self.grid and self.grid.is_split:
            raise BadInput("a blank line splits the rows; remove it, or write 'stock:' before the cards of the stock")
        if size in stock_sizes(rules):
            return size
        if runs is None and UNSEEN not in cards and size % rules.ranks == 0:
            return 0
        raise BadInput(
            f"{len(cards)} cards on the table and {plural(len(runs or ()), 'finished run')} leave {size} for the "
            f"stock, which holds {', '.join(map(str, stock_sizes(rules)[:0:-1][:12]))} or none; count the face-down "
            "cards again, or add a 'stock:' or 'removed:' line"
        )

    def _suits(self, piles: dict[str, list[Typed]]) -> list[int]:
        """The suits that the board names, the commonest first."""
        suits = Counter(card.suit for pile in piles.values() for card, _ in pile if card != UNSEEN)
        if line := self.lines.get("removed"):
            suits.update(find_suit(letter) for letter in line.text)
        return [suit for suit, _ in suits.most_common() if suit != NO_SUIT]

    def _face_down(self, label: str, pile: list[Typed]) -> int:
        flags = [face_down or card == UNSEEN for card, face_down in pile]
        if flags != sorted(flags, reverse=True):
            raise BadInput(f"{self.lines[label]}: a face-down card lies on a face-up one; list the bottom card first")
        return sum(flags)

    def _suited(self, rules: Rules, piles: dict[str, list[Typed]]) -> dict[str, tuple[Card, ...]]:
        """Give each bare rank a suit that the pack has spare."""
        typed = [card for pile in piles.values() for card, _ in pile]
        spare = absent(rules, typed)

        def suited(card: Card) -> Card:
            if card.suit != NO_SUIT:
                return card
            if rules.suits_matter:
                raise BadInput(f"{RANKS[card.rank]} needs a suit, because suits matter in {rules.name}")
            for index, other in enumerate(spare):
                if other.rank == card.rank:
                    return spare.pop(index)
            counts = Counter(other.rank for other in typed)
            short = [RANKS[rank] for rank in range(1, rules.ranks + 1) if counts[rank] < rules.runs]
            missing = f"; too few of {' '.join(short)}" if short and UNSEEN not in typed else ""
            raise BadInput(f"more cards of rank {RANKS[card.rank]} than the pack has{missing}")

        cards = {}
        for label, pile in piles.items():
            with at(self.lines[label]):
                cards[label] = tuple(suited(card) for card, _ in pile)
        return cards

    def _check_surplus(self, rules: Rules, piles: dict[str, tuple[Card, ...]]) -> None:
        cards = [card for pile in piles.values() for card in pile]
        if not (extra := surplus(rules, cards)):
            return
        card = extra[0]
        *earlier, line = sorted(
            (self.lines[label] for label, pile in piles.items() if card in pile), key=lambda line: line.number
        )
        problem = f"{line}: {rules.name} has no {card}"
        if SUITS[card.suit] not in rules.suits:
            suits = " ".join(dict.fromkeys(rules.suits))
            raise BadInput(f"{problem}: its pack has {plural(len(set(rules.suits)), 'suit')}, here {suits}")
        if copies := rules.deck.count(card):
            others = f" (also on {', '.join(map(str, earlier))})" if earlier else ""
            problem = f"{line}: {card} appears {cards.count(card)} times{others}, and the pack has {copies}"
        if more := [str(other) for other in dict.fromkeys(extra) if other != card]:
            problem += f"; also too many {' '.join(more)}"
        if UNSEEN not in cards and (missing := whole_runs(rules, absent(rules, cards))[1]):
            problem += f"; missing {' '.join(map(str, missing))}"
        raise BadInput(problem)

    def _removed(self, rules: Rules) -> list[int] | None:
        if not (line := self.lines.get("removed")):
            return None
        with at(line):
            parts = words(line.text)
            if len(parts) != 1 or not re.fullmatch("[0-9]{1,2}", parts[0]):
                return [parse_suit(letter) for letter in "".join(parts)]
            if int(parts[0]) and len({rules.run.kinds[card.suit] for card in rules.deck}) > 1:
                raise BadInput(f"suits matter in {rules.name}, so give the runs' suits, such as 'removed: S H'")
            return [rules.deck[0].suit] * int(parts[0])
