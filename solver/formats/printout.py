"""Read back what text.py writes for people: boards that stand in columns, and the words that follow a board."""

import re
from itertools import dropwhile, islice, takewhile

from solver.formats.source import Line, Lines, check_size
from solver.game.rules import MAX_CARDS

_VERDICT = re.compile(r"(?P<played>(?:winnable in|won after|resigned after) [\d,]+ move)|unwinnable: |unknown: ")
_MOVE = re.compile(r"\s*(?:\d+\. (?:deal |[^#]{1,60} from column )|remove the run )")
_ADDED_MOVE = re.compile(r"\s*(?:\d+\. |remove )", re.IGNORECASE)  # perhaps typed below ours
_LABEL = re.compile(r"\W*(?:game\b|(?:rules|stock|removed|(?:col\w* ?)?\d+)\W*:)", re.IGNORECASE)
_COLUMN_NUMBERS = re.compile(r" *1 {5}2(?: {4,5}\d+)*\s*")
_TITLE = re.compile(r"(?P<name>[^=]*?)(?: \((?P<terms>\w+=.*)\))?(?:, seed \w+)?")


class Narrated(Line):
    """One move of a solution."""


def has_board_and_verdict(head: list[str]) -> bool:
    """Whether a file that starts with these lines is our own text about a deal."""
    below_stock = dropwhile(lambda line: not line.lstrip().startswith("stock"), head)
    return any(map(_VERDICT.match, below_stock))


def narration(lines: Lines) -> Lines:
    return (line for line in plain_lines(lines) if isinstance(line, Narrated))


def plain_lines(lines: Lines) -> Lines:
    """Board text, and the Narrated moves of each solution. Whatever else we say after a board is left out."""
    in_comments = in_solution = False
    for line in _columns_as_board_text(lines):
        if verdict := _VERDICT.match(line.text):
            in_comments, in_solution = True, bool(verdict["played"])
        elif _MOVE.match(line.text) or (in_solution and _ADDED_MOVE.match(line.text)):
            in_comments = True
            if in_solution:
                yield Narrated(*line)
        elif not in_comments or _LABEL.match(line.text):
            in_comments = in_solution = False
            yield line


def _columns_as_board_text(lines: Lines) -> Lines:
    held: Line | None = None  # it is a title if columns follow, unless it is the move that led to them
    for line in lines:
        check_size(len(line.text), f"line {line.number}")
        if held and _COLUMN_NUMBERS.fullmatch(line.text) and (title := _TITLE.fullmatch(held.text.strip()[:300])):
            rows = list(takewhile(lambda row: row.text.strip(), islice(lines, MAX_CARDS + 1)))
            if _MOVE.match(held.text):
                yield held
            else:
                yield Line(held.number, f"game: {title['name']}")
                if title["terms"]:
                    yield Line(held.number, f"rules: {title['terms']}")
                yield from _columns(line, rows)
            held = None
        elif line.text.strip():
            if held:
                yield held
            held = line
    if held:
        yield held


def _columns(numbers: Line, rows: list[Line]) -> Lines:
    """Each card belongs to the number that stands most nearly above it."""
    places = {match[0]: match.end() for match in re.finditer(r"\d{1,2}", numbers.text[:200])}
    piles: dict[str, list[str]] = {label: [] for label in places}
    for row in rows:
        for card in re.finditer(r"\S+", row.text[:200]):
            _, label = min((abs(place - card.end()), label) for label, place in places.items())
            piles[label].append(card[0])
    return (Line(numbers.number, f"{label}: {' '.join(pile)}") for label, pile in piles.items())
