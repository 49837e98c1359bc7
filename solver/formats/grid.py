"""Boards as they lie on a table or a screen: rows of cards, lined up in columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, pairwise

from solver.formats.cards import FACE_DOWN_MARKS, find_card, parse_pile, words
from solver.formats.source import Line, Lines, at, check_size
from solver.game.cards import UNSEEN
from solver.game.errors import BadInput
from solver.game.rules import find_preset

_GAP = re.compile(r"[-_.\u2013\u2014·]+")  # stands where a column has no card
_RULER = re.compile(r"[-=+|:`\s─-╿]*")
_CELL = re.compile(r'[^\s,;|"│]+')
_SEPARATOR = re.compile("[\t,;|│]")
_NO_ROW = re.compile(r"[:=]|^\W*(?:col|stock|removed|deal|game|id\b|\d+[.)])", re.IGNORECASE)
_TITLE = re.compile(r"(?P<name>[^=:]*?)(?: \((?P<terms>\w+=.*?)\))?(?:, seed \w+)?(?:, id (?P<id>.+))?")
_INVISIBLE = str.maketrans("", "", "\ufe0e\ufe0f\u200b")
_ADVICE = "line the cards up under a row of column numbers, or write - for each column that has no card"

Span = tuple[int, int]


class Grid(Line):
    """Stands for rows that follow each other."""

    rows: list[Line]

    @property
    def is_board(self) -> bool:
        """False for an ornament, and for piles whose labels have no colon."""
        rows = [_cells(row.text) for row in self.rows]
        labels = [int(cells[0]) for cells in rows if cells[0].isdecimal()]
        if _is_header(rows[0]) and len(rows[0]) > 4:
            return True
        if len(labels) == len(rows):
            first = labels[0] if labels == sorted(labels) else 1
            if sorted(labels) == list(range(first, first + len(labels))):
                return False
        return sum(find_card(cell.strip("<>")) not in (None, UNSEEN) for cell in chain(*rows)) > 1

    @property
    def is_split(self) -> bool:
        """Whether blank lines set some of the cards apart from the others."""
        numbers = [row.number for row in self.rows if not _is_header(_cells(row.text))]
        return len({below - above for above, below in pairwise(numbers)}) > 1


class Column(Line):
    """The cards of one column of a grid."""

    label: str

    def __str__(self) -> str:
        return f"column {self.label} of the rows from line {self.number}"


def with_grids(lines: Lines) -> Lines:
    """The lines, with rows of cards gathered into Grids. The title that we write above columns names the game."""
    above: Line | None = None
    rows: list[Line] = []
    size = 0
    for line in chain(lines, [Line(0, "end:")]):
        check_size(size := size + len(line.text), f"line {line.number}: the board")
        if row := _row(line.text, rows[-1].text if rows else ""):
            rows.append(Line(line.number, row))
        elif words(line.text.partition("#")[0]) and not (rows and _RULER.fullmatch(line.text)):
            if above:
                yield from _as_game(above) if rows and _is_header(_cells(rows[0].text)) else [above]
            if rows:
                grid = Grid(rows[0].number, "rows")
                grid.rows = rows
                yield grid
            above, rows, size = line, [], 0


def _as_game(line: Line) -> list[Line]:
    title = _TITLE.fullmatch(line.text.strip()[:500])
    if not title or not (title["terms"] or find_preset(title["name"])):
        return [line]
    parts = {"game": title["name"], "rules": title["terms"], "id": title["id"]}
    return [Line(line.number, f"{label}: {text}") for label, text in parts.items() if text]


def _row(line: str, above: str) -> str:
    """The line without its comment if it is a row of cards, of which a few may be mistyped. A # may be a card."""
    if ":" in line and "#" not in line:
        return ""
    text = line.rstrip("\n").translate(_INVISIBLE)
    lone_hash = text.count("#") == 1 and text.lstrip().startswith("#") and not above.lstrip().startswith("#")
    if "#" in text and (lone_hash or not all(map(_is_cell, _cells(text)))):
        text = re.split(r"(?<!#)#(?!#)|###", text, maxsplit=1)[0]
    cells = _cells(text)
    if _NO_ROW.search(text) or _RULER.fullmatch(text):
        return ""
    return text if 2 * sum(map(_is_cell, cells)) > len(cells) else ""


def _cells(text: str) -> list[str]:
    return _CELL.findall(text)


def _is_cell(cell: str) -> bool:
    return bool(find_card(cell.strip("<>")) or cell.strip("<>").upper() in FACE_DOWN_MARKS or _GAP.fullmatch(cell))


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and cells == [str(number) for number in range(1, len(cells) + 1)]


def grid_columns(grid: Grid, width: int) -> Iterator[Column]:
    """Each column as board text has it. A card that could belong to either of two columns is refused."""
    rows = grid.rows.copy()
    full = [row.text for row in rows if len(_cells(row.text)) == width]
    if _is_header(numbers := _cells(rows[0].text)):
        if len(numbers) != width:
            raise BadInput(f"{rows[0]}: this game has {width} columns, not {len(numbers)}")
        del rows[0]
    piles: list[list[str]] = [[] for _ in range(width)]
    guide = _Guide(full, rows[0].text if rows else "", width)
    for depth, row in enumerate(rows):
        with at(row):
            cells = _cells(row.text)
            is_card = [not _GAP.fullmatch(cell) and bool(parse_pile(cell)) for cell in cells]
            for column, cell in compress(zip(guide.columns(row.text), cells, strict=True), is_card):
                if len(piles[column]) < depth:
                    raise BadInput(
                        f"{cell[:20]} stands in column {column + 1}, which has no card in the row above; "
                        "start with the bottom cards, and write ?? for each that is face down"
                    )
                piles[column].append(cell)
    for number, pile in enumerate(piles, 1):
        found = Column(grid.number, " ".join(pile))
        found.label = str(number)
        yield found


class _Guide:
    """Where the columns stand, by the rows that have a cell for each, or else by the spacing of the first row."""

    def __init__(self, full: Sequence[str], first: str, width: int) -> None:
        self._width, self._model = width, full[0] if full else first
        self._separated = bool(_SEPARATOR.search(self._model))
        spans = [self._spans(row) for row in full] or self._spaced(self._spans(first))
        self._extents = [(min(column)[0], max(end for _, end in column)) for column in zip(*spans, strict=True)]

    def columns(self, row: str) -> Sequence[int]:
        """The column of each cell."""
        cells = _cells(row)
        if len(cells) > self._width:
            raise BadInput(f"this row has {len(cells)} cards, and the game has {self._width} columns")
        if len(cells) == self._width:
            return range(self._width)
        if not self._extents:
            raise BadInput(f"no row reaches all {self._width} columns, so any of them could be empty; {_ADVICE}")
        if self._separated != bool(_SEPARATOR.search(row)) and row.index(cells[0]) + (not self._separated):
            raise BadInput(f"some rows are lined up with spaces, and others with tabs or commas; {_ADVICE}")
        found: list[int] = []
        for cell, (start, end) in zip(cells, self._spans(row), strict=True):
            under = [column for column, (left, right) in enumerate(self._extents) if start < right and left < end]
            if len(under) != 1 or under[0] in found:
                raise BadInput(f"{cell[:20]} does not stand clearly in one column; {_ADVICE}")
            found += under
        return found

    def _spans(self, row: str) -> list[Span]:
        """Where each cell starts and ends, in separators if the rows have them, and else in characters."""
        if not self._separated:
            return [cell.span() for cell in _CELL.finditer(row)]
        fields = enumerate(_SEPARATOR.split(row))
        return [(number, number + 1) for number, field in fields for _ in _cells(field)]

    def _spaced(self, spans: list[Span]) -> list[list[Span]]:
        """A row with every column, if the spacing of these cells leaves no doubt about the empty ones."""
        if self._separated:
            fields = _SEPARATOR.split(self._model.strip(" "))
            first = int(len(fields) == self._width + 2 and self._model.lstrip()[0] in "|│")
            fits = len(fields) <= self._width or first
            return [[(field, field + 1) for field in range(first, first + self._width)]] if fits else []
        for edges in ([start for start, _ in spans], [end - 1 for _, end in spans]):
            pitch = min((right - left for left, right in pairwise(edges)), default=1)
            places = range(edges[0], edges[-1] + 1, pitch)
            if len(edges) > 1 and len(places) == self._width and set(edges) <= set(places):
                return [[(place, place + 1) for place in places]]
        return []
