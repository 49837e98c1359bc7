"""Where input comes from: text files, and errors that say where in them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from solver.game.errors import BadInput

MAX_TYPED = 2**20  # characters in a board, move or rules file


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a file's name or a line's number in front of any complaint from the block."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def open_input(path: str | Path) -> Iterator[TextIO]:
    """A UTF-8 file, or standard input for "-". Complaints from the block get its name."""
    piped = str(path) == "-"
    with at("standard input" if piped else path):
        try:
            with TextIOWrapper(sys.stdin.buffer if piped else Path(path).open("rb"), encoding="utf-8-sig") as stream:
                yield stream
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}") from None
        except UnicodeDecodeError:
            raise BadInput("not UTF-8 text; save it again as UTF-8") from None


def read_typed(stream: TextIO) -> str:
    """All of a file of the kind that people type."""
    text = stream.read(MAX_TYPED + 1)
    if len(text) > MAX_TYPED:
        raise BadInput("larger than the limit of 1 MB")
    return text
