"""The file that `play` keeps: the first board as far as it is known, what the player has yet to see, and the moves."""

import re
from dataclasses import replace
from typing import TextIO

from solver.formats.board import parse_boards
from solver.formats.cards import words
from solver.formats.notation import play_lines
from solver.formats.numbers import format_seed, parse_seed
from solver.formats.rules import Terms
from solver.formats.source import Line, Lines, at, limited
from solver.formats.text import Page
from solver.game.board import Board
from solver.game.errors import BadInput
from solver.game.history import History

FORMAT = 1

_FIELD = re.compile(r"(saved game|seed|never seen|moves) ?:(.*)")


def write_save(history: History, stream: TextIO) -> None:
    start = history.start
    stream.write(f"saved game: {FORMAT}\n" + (f"seed: {format_seed(start.seed)}\n" if start.seed else ""))
    Page(stream, columns=False).board(start, titled=False)
    stream.write(f"never seen: {' '.join(map(str, history.hidden))}\nmoves:\n")
    stream.writelines(f"{move}\n" for move in history.moves)


def is_save(head: list[str]) -> bool:
    return any(field[1] == "saved game" and field[2].strip().isdecimal() for field in map(_field, head) if field)


def read_save(lines: Lines, terms: Terms) -> History:
    """The game, with the seed that the file claims."""
    lines, board_lines, fields = limited(lines, "the saved game"), [], {}
    for line in lines:
        if field := _field(line.text):
            fields[field[1]] = Line(line.number, field[2].strip())
            if field[1] == "moves":
                break
        else:
            board_lines.append(line)
    if missing := [name for name in ("saved game", "moves") if name not in fields]:
        raise BadInput(f"a saved game has its '{missing[0]}:' line above the moves, and this one does not")
    if (version := fields["saved game"]).text != str(FORMAT):
        raise BadInput(f"{version}: this version reads saved games of format {FORMAT}, not {version.text[:20]}")
    boards = [board for board, _ in parse_boards(iter(board_lines), terms, named=False)]
    if len(boards) != 1:
        raise BadInput(f"a saved game has one board, and this one has {len(boards)}")
    start = boards[0]
    if seed := fields.get("seed"):
        with at(seed):
            start = replace(start, seed=parse_seed(seed.text))
    history = History(start, hidden=_hidden(fields["never seen"], start) if "never seen" in fields else None)
    return play_lines([fields["moves"], *lines], history)


def _field(line: str) -> re.Match[str] | None:
    return _FIELD.fullmatch(" ".join(words(line.partition("#")[0])).lower()) if ":" in line else None


def _hidden(line: Line, start: Board) -> list[int]:
    most = [*start.hidden, len(start.stock)]
    counts = [int(word) if re.fullmatch("[0-9]{1,3}", word) else -1 for word in line.text.split()]
    if len(counts) != len(most) or not all(0 <= count <= top for count, top in zip(counts, most, strict=True)):
        raise BadInput(f"{line}: expected how many face-down cards were never seen, for each column and the stock")
    return counts
