"""A board's id: its maker's own name for it, which goes wherever the board does."""

import re

from solver.game.errors import BadInput

MAX_ID = 200  # characters

# What a spreadsheet would run as a formula, and the apostrophe that tells it not to. A negative number is harmless.
_NEEDS_APOSTROPHE = re.compile(r"(?!-[0-9]+$)'*[-+=@]")


def parse_id(text: str) -> str:
    """The id without the padding that a spreadsheet puts around a cell."""
    name = text.strip().strip(' \t",;')
    if not name or "#" in name:
        raise BadInput("an id needs some text, and cannot hold a #, which starts a comment")
    if len(name) > MAX_ID or not name.isprintable():
        raise BadInput(f"an id is one line of at most {MAX_ID} printable characters")
    if "\N{REPLACEMENT CHARACTER}" in name:
        raise BadInput("this id has letters in another encoding; save the file as UTF-8")
    return name


def id_cell(name: str | None) -> str:
    """The id as a CSV cell that stays text."""
    return csv_cell(f"'{name}" if name and _NEEDS_APOSTROPHE.match(name) else name or "")


def csv_cell(text: str) -> str:
    """One line of text, quoted if a spreadsheet might split it."""
    return '"' + text.replace('"', '""') + '"' if "," in text or ";" in text or '"' in text else text


def id_in_cell(cell: str) -> str:
    return cell.removeprefix("'") if _NEEDS_APOSTROPHE.match(cell) else cell
