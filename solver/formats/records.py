"""Solutions as JSON and CSV, around their spelled piles and moves."""

import json
from functools import cache
from json.encoder import encode_basestring_ascii
from typing import Any, TextIO

from solver.formats.board_text import board_text, format_id
from solver.formats.ids import csv_cell, id_cell
from solver.formats.numbers import format_seed
from solver.formats.rules import format_terms, house_terms
from solver.formats.spelling import spell_json, spell_piles, spelled
from solver.game.rules import Rules
from solver.game.steps import Step
from solver.game.transcript import encode_steps
from solver.results.solution import Solution, transcript
from solver.results.verdict import Verdict

FORMAT = 1
PAGE_RECORD = "<!-- solution"

Record = dict[str, Any]

DEAL_FIELDS = ("game", "rules", "seed", "verdict")  # on every row
_MOVE_FIELDS = ("step", "type", "from", "to", "cards", "turned", "removed")
_ONCE_FIELDS = ("positions", "seconds", "limit", "difficulty", "win_share", "board")  # on a deal's first row
CSV_HEADER = ",".join((*DEAL_FIELDS, *_MOVE_FIELDS, *_ONCE_FIELDS, "id")).encode() + b"\n"
_NO_MOVE, _NOT_FIRST = b"," * (len(_MOVE_FIELDS) - 1), b"," * len(_ONCE_FIELDS)


def step_record(step: Step) -> Record:
    record: Record = json.loads(spelled(spell_json, encode_steps([step])))
    return record


def solution_record(solution: Solution) -> Record:
    """The solution as a JSON object."""
    deal = transcript(solution)
    piles, moves = spelled(spell_piles, deal.piles), spelled(spell_json, deal.steps)
    record: Record = json.loads(json_line(solution, piles, moves.encode()))
    return record


def json_line(solution: Solution, piles: str, moves: bytes) -> bytes:
    deal, notes = transcript(solution), _notes(solution)
    seed = "null" if deal.seed is None else f'"{format_seed(deal.seed)}"'
    name = f', "id": {encode_basestring_ascii(deal.id)}' if deal.id else ""
    board, end = encode_basestring_ascii(board_text(solution, piles)), ", " + json.dumps(notes)[1:] if notes else "}"
    head = f'{_json_game(deal.rules)}, "seed": {seed}{name}'
    before = f'{head}, "board": {board}, "verdict": "{solution.verdict}", "moves": ['
    after = f'], "positions": {solution.positions}, "seconds": {round(solution.seconds, 6)}{end}\n'
    return b"".join((before.encode(), moves, after.encode()))


@cache
def _json_game(rules: Rules) -> str:
    house = {"rules": house_terms(rules)} if format_terms(rules) else {}
    return json.dumps({"format": FORMAT, "game": rules.name, **house}).removesuffix("}")


def _notes(solution: Solution) -> Record:
    """The fields that only some solutions have."""
    notes: Record = {}
    if solution.limit:
        notes["limit"] = solution.limit
    if solution.winnable_with_deal_on_empty:
        notes["winnable_with_deal_on_empty"] = True
    if graded := solution.difficulty:
        notes |= {"difficulty": graded.grade, "win_share": graded.win_share, "progress": graded.progress}
    elif solution.verdict is Verdict.UNWINNABLE:
        notes["difficulty"] = None  # so that every deal in a pack has the field
    return notes


def write_page_record(solution: Solution, stream: TextIO) -> None:
    """An HTML comment, by which a replay page can be read back like any other export."""
    record = json.dumps(solution_record(solution)).replace("<", r"\u003c").replace(">", r"\u003e")
    stream.write(f"{PAGE_RECORD}\n{record}\n-->\n")


def csv_rows(solution: Solution, piles: str, moves: bytes) -> bytes:
    """`moves` has a line with the cells of each move."""
    deal, notes = transcript(solution), _notes(solution)
    seed = "" if deal.seed is None else format_seed(deal.seed)
    start = f"{_csv_game(deal.rules)},{seed},{solution.verdict},".encode()
    board = csv_cell(board_text(solution, piles).replace(format_id(deal.id), "", 1)[:-1].replace("\n", " / "))
    end = f",{id_cell(deal.id)}\n".encode()
    noted = ",".join(["" if notes.get(key) is None else str(notes[key]) for key in _ONCE_FIELDS[2:-1]])
    once = f",{solution.positions},{round(solution.seconds, 6)},{noted},{board}".encode()
    first, _, rest = moves[:-1].partition(b"\n")
    others = (start, rest.replace(b"\n", _NOT_FIRST + end + start), _NOT_FIRST, end) if rest else ()
    return b"".join((start, first or _NO_MOVE, once, end, *others))


@cache
def _csv_game(rules: Rules) -> str:
    return f"{rules.name},{csv_cell(format_terms(rules))}"
