"""The records in a JSON, CSV or HTML export, one at a time, however another tool has laid them out since."""

import csv
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, dropwhile, takewhile

from solver.formats.bundle import CLOSING, OPENING, deals_in
from solver.formats.ids import id_in_cell
from solver.formats.records import DEAL_FIELDS, PAGE_RECORD, Record
from solver.formats.rules import parse_terms
from solver.formats.source import Line, Lines, at, check_size
from solver.game.errors import BadInput

MAX_RECORD = 2**26  # characters

_JSON_START = re.compile(r"""\s*(?:\[\s*)?\{\s*(?:["']|$)|\s*\[\s*$""")
_PAGE_START = re.compile("<!doctype html", re.IGNORECASE)
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def is_export(head: list[str]) -> bool:
    """Whether an export starts among these lines."""
    return any(_JSON_START.match(line) or _is_csv_header(line) or _PAGE_START.match(line) for line in head)


def read_records(lines: Lines) -> Iterator[tuple[int, Record]]:
    """Each record, with the number of its first line. Its fields are not checked yet."""
    for line in lines:
        if line.text == OPENING:
            as_list = (Line(rest.number, "]\n") if rest.text == CLOSING else rest for rest in lines)
            return _json_records(Line(line.number, "[\n"), as_list)
        if _JSON_START.match(line.text):
            return _json_records(line, lines)
        if _PAGE_START.match(line.text):
            comment = dropwhile(lambda line: line.text.strip() != PAGE_RECORD, lines)
            return read_records(takewhile(lambda line: line.text.strip() != "-->", comment))
        if _is_csv_header(line.text):
            return _csv_records(line, lines)
    raise BadInput("no solutions found; export some as JSON or CSV")


def _is_csv_header(line: str) -> bool:
    return {"verdict", "type", "board"} <= {cell.strip('" \n') for cell in re.split("[,;\t]", line.lower())}


def _json_records(first: Line, lines: Lines) -> Iterator[tuple[int, Record]]:
    """Objects that follow each other or stand in lists, with line breaks anywhere."""
    decoder = json.JSONDecoder()
    number, text = first
    start = open_lists = 0
    while True:
        between = _BETWEEN_RECORDS.match(text, start)
        assert between
        open_lists += between[0].count("[") - between[0].count("]")
        number, start = number + between[0].count("\n"), between.end()
        try:
            record, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            check_size(len(text) - start, f"line {number}: the record", MAX_RECORD)
            # No token spans lines, so only a fault on the last line can be for want of more text.
            if "\n" not in text[error.pos :] and (more := _take(lines, len(text) - start)):
                text, start = text[start:] + more, 0
                continue
            if start == len(text) and not open_lists:
                return
            number += text.count("\n", start, min(error.pos, len(text.rstrip())))
            raise BadInput(f"line {number}: not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError):
            raise BadInput(f"line {number}: not valid JSON: a number is too long, or the nesting too deep") from None
        if not isinstance(record, dict):
            raise BadInput(f"line {number}: expected a solution object")
        with at(f"line {number}"):
            bundled = deals_in(record)
        yield from ((number, deal) for deal in ([record] if bundled is None else bundled))
        number, start = number + text.count("\n", start, end), end


def _take(lines: Lines, size: int) -> str:
    """More than that much text, if there is any. Doubling a record's text keeps all the tries at it linear."""
    parts = []
    for line in lines:
        parts.append(line.text)
        if (size := size - len(line.text)) < 0:
            break
    return "".join(parts)


def _csv_records(header: Line, lines: Lines) -> Iterator[tuple[int, Record]]:
    first, record, deal, size = header.number, None, None, 0
    for number, row in _csv_rows(header, lines):
        if "board" in row:
            if record:
                yield first, record
            with at(f"line {number}"):
                first, record, size = number, _csv_deal(row), 0
            deal = [*map(row.get, DEAL_FIELDS)]
        if record is None or deal != [*map(row.get, DEAL_FIELDS)]:
            raise BadInput(f"line {number}: a deal's first row must hold its board, and its other rows follow it")
        if (size := size + sum(map(len, row.values()))) > MAX_RECORD:
            check_size(size, f"line {first}: the record", MAX_RECORD)
        if "type" in row:
            record["moves"].append(_csv_move(row))
    if record:
        yield first, record


def _csv_rows(header: Line, lines: Lines) -> Iterator[tuple[int, dict[str, str]]]:
    """The filled cells of each row that has any, by the names of their columns."""
    reader = csv.reader((line.text for line in chain([header], lines)), delimiter=max(",;\t", key=header.text.count))
    try:
        names = [name.strip().lower() for name in next(reader)]
        for cells in reader:
            if row := {name: cell for name, cell in zip(names, map(str.strip, cells), strict=False) if cell}:
                yield header.number + reader.line_num - 1, row
    except csv.Error as error:
        raise BadInput(f"line {header.number + reader.line_num - 1}: not valid CSV: {error}") from None


def _csv_deal(row: dict[str, str]) -> Record:
    record: Record = {key: row[key] for key in DEAL_FIELDS if key in row}
    record |= {"id": id_in_cell(row["id"])} if "id" in row else {}
    board = re.sub(" ?/ ?", "\n", row["board"]) + "\n"
    return record | {"rules": parse_terms(row.get("rules", "")), "board": board, "moves": []}


def _csv_move(row: dict[str, str]) -> Record:
    move: Record = {"type": row["type"].lower()}
    for key in ("from", "to"):
        if key in row:
            move[key] = _csv_value(row[key])
    for key in ("cards", "turned", "removed"):
        if key in row:
            move[key] = list(map(_csv_value, row[key].split()))
    return move


@lru_cache(256)
def _csv_value(word: str) -> object:
    digits = word.removesuffix(".0")  # pandas writes a column with gaps as floats
    return int(digits) if digits.isdecimal() and len(digits) < 9 else word.upper()
