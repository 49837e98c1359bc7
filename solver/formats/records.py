"""Solutions as JSON and CSV, around their spelled piles and moves."""

import csv
import io
import json
from collections.abc import Iterable
from functools import cache
from typing import Any, TextIO

from solver.formats.board_text import board_text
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
CSV_HEADER = ",".join((*DEAL_FIELDS, *_MOVE_FIELDS, *_ONCE_FIELDS)) + "\n"


def step_record(step: Step) -> Record:
    record: Record = json.loads(spelled(spell_json, encode_steps([step])))
    return record


def solution_record(solution: Solution) -> Record:
    """The solution as a JSON object."""
    deal = transcript(solution)
    record: Record = json.loads(json_line(solution, spelled(spell_piles, deal.piles), spelled(spell_json, deal.steps)))
    return record


def json_line(solution: Solution, piles: str, moves: str) -> str:
    deal, notes = transcript(solution), _notes(solution)
    seed = "null" if deal.seed is None else f'"{format_seed(deal.seed)}"'
    return (
        f'{_json_game(deal.rules)}, "seed": {seed}, "board": {json.dumps(board_text(solution, piles))}, '
        f'"verdict": "{solution.verdict}", "moves": [{moves}], "positions": {solution.positions}, '
        f'"seconds": {round(solution.seconds, 6)}{", " + json.dumps(notes)[1:] if notes else "}"}\n'
    )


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
    if solution.difficulty:
        notes |= {"difficulty": solution.difficulty.grade, "win_share": solution.difficulty.win_share}
    elif solution.verdict is Verdict.UNWINNABLE:
        notes["difficulty"] = None  # so that every deal in a pack has the field
    return notes


def write_page_record(solution: Solution, stream: TextIO) -> None:
    """An HTML comment, by which a replay page can be read back like any other export."""
    record = json.dumps(solution_record(solution)).replace("<", r"\u003c").replace(">", r"\u003e")
    stream.write(f"{PAGE_RECORD}\n{record}\n-->\n")


def csv_rows(solution: Solution, piles: str, moves: str) -> str:
    """`moves` has a line with the cells of each move."""
    deal, notes = transcript(solution), _notes(solution)
    start = f"{_csv_game(deal.rules)},{'' if deal.seed is None else format_seed(deal.seed)},{solution.verdict},"
    board = " / ".join(board_text(solution, piles).splitlines())
    once = solution.positions, round(solution.seconds, 6), *map(notes.get, _ONCE_FIELDS[2:-1]), board
    first, _, rest = moves.partition("\n")
    head, end = f"{start}{first or ',' * (len(_MOVE_FIELDS) - 1)},{_cells(once)}\n", "," * len(once) + "\n"
    return "".join((head, start, rest[:-1].replace("\n", end + start), end)) if rest else head


@cache
def _csv_game(rules: Rules) -> str:
    return _cells((rules.name, format_terms(rules)))


def _cells(values: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(values)
    return text.getvalue()
