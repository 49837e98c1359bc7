"""Solutions as JSON and CSV. Both hold the same record, so CSV is written from and read into the JSON form."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, starmap
from typing import Any, TextIO

from solver.formats.board import format_board
from solver.formats.numbers import format_seed
from solver.formats.rules import format_terms, house_terms, parse_terms
from solver.formats.source import at
from solver.game.errors import BadInput
from solver.game.moves import Remove, Shift
from solver.game.referee import Step, Turned
from solver.results.solution import Solution
from solver.results.verdict import Verdict

FORMAT = 1
MAX_RECORD = 2**26  # characters

Record = dict[str, Any]

_DEAL_FIELDS = ("game", "rules", "seed", "verdict")  # on every row
_MOVE_FIELDS = ("step", "type", "from", "to", "cards", "turned", "removed")
_ONCE_FIELDS = ("positions", "seconds", "limit", "difficulty", "win_share", "board")  # on a deal's first row


def step_record(step: Step) -> Record:
    move = step.move
    record: Record
    if isinstance(move, Shift):
        cards = list(map(str, step.cards))
        record = {"type": "move", "from": move.source + 1, "to": move.target + 1, "cards": cards}
    elif isinstance(move, Remove):
        record = {"type": "remove", "from": move.source + 1}
    else:
        record = {"type": "deal"}
    for effect in step.effects:
        if isinstance(effect, Turned):
            record.setdefault("turned", []).append(str(effect.card))
        else:
            record.setdefault("removed", []).append(effect.column + 1)
    return record


def solution_record(solution: Solution) -> Record:
    """The solution as a JSON object."""
    board = solution.board
    record: Record = {"format": FORMAT, "game": board.rules.name}
    if format_terms(board.rules):
        record["rules"] = house_terms(board.rules)
    record |= {
        "seed": None if board.seed is None else format_seed(board.seed),
        "board": format_board(board),
        "verdict": solution.verdict.value,
        "moves": [step_record(step) for step in solution.steps],
        "positions": solution.positions,
        "seconds": round(solution.seconds, 6),
    }
    if solution.limit:
        record["limit"] = solution.limit
    if solution.difficulty:
        record |= {"difficulty": solution.difficulty.grade, "win_share": solution.difficulty.win_share}
    elif solution.verdict is Verdict.UNWINNABLE:
        record["difficulty"] = None  # so that every deal in a pack has the field
    return record


def write_json(solutions: Iterable[Solution], stream: TextIO) -> None:
    for solution in solutions:
        stream.write(json.dumps(solution_record(solution), check_circular=False) + "\n")


def write_csv(solutions: Iterable[Solution], stream: TextIO) -> None:
    _write_rows([(*_DEAL_FIELDS, *_MOVE_FIELDS, *_ONCE_FIELDS)], stream)
    for solution in solutions:
        record = solution_record(solution)
        record["rules"] = format_terms(solution.board.rules)
        record["board"] = " / ".join(record["board"].splitlines())
        deal, once = [record[key] for key in _DEAL_FIELDS], [record.get(key) for key in _ONCE_FIELDS]
        first, *rest = list(starmap(_move_cells, enumerate(record["moves"], 1))) or [[""] * len(_MOVE_FIELDS)]
        blank = [""] * len(once)
        _write_rows([deal + first + once, *(deal + cells + blank for cells in rest)], stream)


def _write_rows(rows: Iterable[Iterable[object]], stream: TextIO) -> None:
    """One write for all the rows, since standard output may be unbuffered."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    stream.write(text.getvalue())


def _move_cells(number: int, move: Record) -> list[object]:
    cards, turned = " ".join(move.get("cards", ())), " ".join(move.get("turned", ()))
    removed = " ".join(map(str, move["removed"])) if "removed" in move else ""
    return [number, move["type"], move.get("from"), move.get("to"), cards, turned, removed]


def is_export(line: str) -> bool:
    """Whether a JSON or CSV export starts with this line."""
    return _is_json(line) or _is_csv_header(line)


def read_records(stream: TextIO) -> Iterator[tuple[int, Record]]:
    """Each record of a JSON or CSV export, with the number of its first line. Its fields are not checked yet."""
    lines = enumerate(iter(partial(_read_line, stream), ""), 1)
    for number, line in lines:
        if _is_json(line):
            return _json_records(chain([(number, line)], lines))
        if _is_csv_header(line):
            return _csv_records(number, line, (line for _, line in lines))
    raise BadInput("no solutions found; export some with 'solve --format json' or '--format csv'")


def _is_json(line: str) -> bool:
    return line.lstrip().startswith(("{", "[{")) or line.strip() == "["


def _is_csv_header(line: str) -> bool:
    return all(name in line.lower() for name in ("verdict", "type", "board"))


def _read_line(stream: TextIO) -> str:
    line = stream.readline(MAX_RECORD)
    if len(line) == MAX_RECORD:
        raise BadInput("a line is longer than the limit of 64 MB")
    return line


def _json_records(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, Record]]:
    for number, text in lines:
        if text.strip() in ("{", "["):  # spread over lines, as jq prints it
            parts = [text]
            for _, line in lines:
                parts.append(line)
                if line.startswith(("}", "]")):
                    break
            text = "".join(parts)
        if not text.strip():
            continue
        try:
            value = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"line {number}: not valid JSON: {getattr(error, 'msg', 'too large or too deep')}") from None
        for record in value if isinstance(value, list) else [value]:
            if not isinstance(record, dict):
                raise BadInput(f"line {number}: expected a solution object")
            yield number, record


def _csv_records(start: int, header: str, lines: Iterator[str]) -> Iterator[tuple[int, Record]]:
    reader = csv.reader(chain([header], lines), delimiter=max(",;\t", key=header.count))
    first, record, deal = start, None, None
    try:
        names = [name.strip().lower() for name in next(reader)]
        for cells in reader:
            number = start + reader.line_num - 1
            row = {name: cell.strip() for name, cell in zip(names, cells, strict=False) if cell.strip()}
            if row.get("board"):
                if record:
                    yield first, record
                with at(f"line {number}"):
                    first, record = number, _csv_deal(row)
                deal = [row.get(key) for key in _DEAL_FIELDS]
            if not row:
                continue
            if record is None or deal != [row.get(key) for key in _DEAL_FIELDS]:
                raise BadInput(f"line {number}: a deal's first row must hold its board, and its other rows follow it")
            if "type" in row:
                record["moves"].append(_csv_move(row))
    except csv.Error as error:
        raise BadInput(f"line {start + reader.line_num - 1}: not valid CSV: {error}") from None
    if record:
        yield first, record


def _csv_deal(row: dict[str, str]) -> Record:
    record: Record = {key: row[key] for key in _DEAL_FIELDS if key in row}
    return record | {"rules": parse_terms(row.get("rules", "")), "board": row["board"].replace("/", "\n"), "moves": []}


def _csv_move(row: dict[str, str]) -> Record:
    def value(word: str) -> object:
        digits = word.removesuffix(".0")  # pandas writes a column with gaps as floats
        return int(digits) if digits.isdecimal() and len(digits) < 9 else word.upper()

    move: Record = {"type": row["type"].lower()}
    move |= {key: value(row[key]) for key in ("from", "to") if key in row}
    return move | {key: list(map(value, row[key].split())) for key in ("cards", "turned", "removed") if key in row}
