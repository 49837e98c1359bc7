"""Solutions as JSON and CSV. Both hold the same record, so CSV is written from the JSON form."""

import csv
import io
import json
from collections.abc import Iterable
from itertools import starmap
from typing import Any, TextIO

from solver.formats.board import format_board
from solver.formats.numbers import format_seed
from solver.formats.rules import format_terms, house_terms
from solver.game.moves import Remove, Shift
from solver.game.referee import Step, Turned
from solver.results.solution import Solution
from solver.results.verdict import Verdict

FORMAT = 1
PAGE_RECORD = "<!-- solution"

Record = dict[str, Any]

DEAL_FIELDS = ("game", "rules", "seed", "verdict")  # on every row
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
    if solution.winnable_with_deal_on_empty:
        record["winnable_with_deal_on_empty"] = True
    if solution.difficulty:
        record |= {"difficulty": solution.difficulty.grade, "win_share": solution.difficulty.win_share}
    elif solution.verdict is Verdict.UNWINNABLE:
        record["difficulty"] = None  # so that every deal in a pack has the field
    return record


def write_json(solutions: Iterable[Solution], stream: TextIO) -> None:
    for solution in solutions:
        stream.write(json.dumps(solution_record(solution), check_circular=False) + "\n")


def write_page_record(solution: Solution, stream: TextIO) -> None:
    """An HTML comment, by which a replay page can be read back like any other export."""
    record = json.dumps(solution_record(solution)).replace("<", r"\u003c").replace(">", r"\u003e")
    stream.write(f"{PAGE_RECORD}\n{record}\n-->\n")


def write_csv(solutions: Iterable[Solution], stream: TextIO) -> None:
    _write_rows([(*DEAL_FIELDS, *_MOVE_FIELDS, *_ONCE_FIELDS)], stream)
    for solution in solutions:
        record = solution_record(solution)
        record["rules"] = format_terms(solution.board.rules)
        record["board"] = " / ".join(record["board"].splitlines())
        deal, once = [record[key] for key in DEAL_FIELDS], [record.get(key) for key in _ONCE_FIELDS]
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
