"""Where input comes from: the lines of text files, read as they are needed, and errors that say where in them."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from solver.game.errors import BadInput

MAX_TYPED = 2**20  # characters in one board, move list or rules file
MAX_PICKLES = 2**22  # bytes
_PICKLES = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))
_CHUNK = 2**16
_HEAD = 150  # lines: enough for a title, the tallest board and its verdict


class Line(NamedTuple):
    """A line with its ending. One longer than MAX_TYPED comes in several pieces, so that no file can fill memory."""

    number: int
    text: str

    def __str__(self) -> str:
        return f"line {self.number}"


Lines = Iterator[Line]


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a file's name or a line's number in front of any complaint from the block."""
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{place}: {error}") from None


@contextmanager
def open_input(path: str | Path) -> Iterator[Lines]:
    """The lines of a file, or of standard input for "-". Complaints from the block get its name."""
    with _open_chunks(path) as chunks:
        yield _decoded(chunks)


@contextmanager
def open_game(path: str | Path) -> Iterator[Lines | bytes]:
    """The same, but a file of pickles, which is how PySolFC saves a game, comes whole."""
    with _open_chunks(path) as chunks:
        if (first := next(chunks, b"")).startswith(_PICKLES):
            data = b"".join([first, *islice(chunks, MAX_PICKLES // _CHUNK)])
            check_size(len(data), "the saved game", MAX_PICKLES)
            yield data
        else:
            yield _decoded(chain([first], chunks))


@contextmanager
def _open_chunks(path: str | Path) -> Iterator[Iterator[bytes]]:
    piped = str(path) == "-"
    with at("standard input" if piped else path):
        if piped and sys.stdin is None:
            raise BadInput("it is closed")
        try:
            with nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as stream:
                yield iter(partial(stream.read, _CHUNK), b"")
        except OSError as error:
            raise BadInput(f"cannot read it: {error.strerror}") from None


def _decoded(chunks: Iterator[bytes]) -> Lines:
    import webencodings  # type: ignore[import-untyped, unused-ignore]

    return _split(webencodings.iter_decode(chunks, "utf-8")[0])


def lines_of(text: str) -> Lines:
    return _split([text])


def _split(chunks: Iterable[str]) -> Lines:
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 1, ""
    for chunk in chain(chunks, [""]):
        if "\0" in chunk:
            raise BadInput("it is not text, but a store or another binary file")
        *whole, rest = (rest + newlines.decode(chunk, final=not chunk)).split("\n")
        for text in whole:
            yield Line(number, text.removeprefix("\ufeff") + "\n")  # joined files have a mark each
            number += 1
        if len(rest) > MAX_TYPED or (rest and not chunk):
            yield Line(number, rest.removeprefix("\ufeff"))
            rest = ""


def peek(lines: Lines) -> tuple[list[str], Lines]:
    """The first lines, which tell what kind of file this is, and then all the lines."""
    head: list[Line] = []
    for line in islice(lines, _HEAD):
        head.append(line)
        if len(line.text) > MAX_TYPED:
            break
    return [line.text for line in head], chain(head, lines)


def check_size(size: int, what: str, limit: int = MAX_TYPED) -> None:
    if size > limit:
        raise BadInput(f"{what} is larger than the limit of {limit >> 20} MB")


def limited(lines: Iterable[Line], what: str) -> Lines:
    """The lines of one thing that people type."""
    size = 0
    for line in lines:
        check_size(size := size + len(line.text), what)
        yield line
