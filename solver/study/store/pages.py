"""The rows of an SQLite file, straight from its pages: https://sqlite.org/fileformat2.html

SQLite gives up on a file whose header is damaged, and on all the rows below a damaged page of a tree. This reads every
leaf by itself. What comes out may be nonsense, and has to be checked.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from solver.study.store.layout import PAGE_SIZE

_TABLE_LEAF = b"\x0d"
_LEAF_HEADER = 8
_MOST_LOCAL = PAGE_SIZE - 35  # bytes of a row on its leaf; the rest goes to a chain of overflow pages
_LEAST_LOCAL = (PAGE_SIZE - 12) * 32 // 255 - 23
_NUMBER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 7: 8}  # by serial type
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_BLOB = 7, 12


def leaf_rows(path: Path, pages: int | None = None) -> Iterator[tuple[int, list[Any]]]:
    """The rowid and the values of each row that can be read, from all the pages or from the first few."""
    size = path.stat().st_size
    with path.open("rb") as file:
        for number in range(2, 1 + (pages or -(-size // PAGE_SIZE))):  # page 1 has the schema
            page = _page(file, number)
            if not page.startswith(_TABLE_LEAF):
                continue
            cells = min(int.from_bytes(page[3:5]), PAGE_SIZE // 2)
            for pointer in range(_LEAF_HEADER, _LEAF_HEADER + 2 * cells, 2):
                with suppress(ValueError, LookupError, struct.error):
                    yield _cell(file, page, int.from_bytes(page[pointer : pointer + 2]), size)


def _page(file: BinaryIO, number: int) -> bytes:
    file.seek((number - 1) * PAGE_SIZE)
    return file.read(PAGE_SIZE)


def _cell(file: BinaryIO, page: bytes, place: int, most: int) -> tuple[int, list[Any]]:
    size, place = _varint(page, place)
    rowid, place = _varint(page, place)
    local = size
    if size > _MOST_LOCAL:
        local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (PAGE_SIZE - 4)
        local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    record, link = bytearray(page[place : place + local]), page[place + local : place + local + 4]
    if size > most:
        raise ValueError("the row is larger than the file")
    while len(record) < size and int.from_bytes(link) and (overflow := _page(file, int.from_bytes(link)))[4:]:
        link = overflow[:4]
        record += overflow[4:]
    values = _values(bytes(record[:size]).ljust(size, b"\xff"))  # a broken chain spares the first values
    if values[0] is None:  # an INTEGER PRIMARY KEY
        values[0] = rowid
    return rowid, values


def _values(record: bytes) -> list[Any]:
    header_size, place = _varint(record, 0)
    values: list[Any] = []
    start = header_size
    while place < header_size:
        serial, place = _varint(record, place)
        if serial in _CONSTANTS:
            values.append(_CONSTANTS[serial])
            continue
        size = (serial - _FIRST_BLOB) // 2 if serial >= _FIRST_BLOB else _NUMBER_SIZES[serial]
        field, start = record[start : start + size], start + size
        if serial >= _FIRST_BLOB:
            values.append(field.decode() if serial % 2 else field)
        else:
            values.append(struct.unpack(">d", field)[0] if serial == _FLOAT else int.from_bytes(field, signed=True))
    if start != len(record):
        raise ValueError("the values do not fill the record")
    return values


def _varint(data: bytes, place: int) -> tuple[int, int]:
    """A number in groups of seven bits, and the place after it. No store has one that needs a ninth byte."""
    number = 0
    for end in range(place, place + 8):
        number = (number << 7) | (data[end] & 0x7F)
        if data[end] < 0x80:
            return number, end + 1
    raise ValueError("the number is too long")
