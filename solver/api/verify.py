"""Check exported solutions with the referee."""

from dataclasses import dataclass
from pathlib import Path

from solver.api.boards import deal
from solver.formats.claims import Claim, read_claim
from solver.formats.exports import read_records
from solver.formats.numbers import format_seed
from solver.formats.records import step_record
from solver.formats.rules import describe_game
from solver.formats.source import at, open_input
from solver.game.errors import BadInput, IllegalMove
from solver.game.referee import is_won, replay
from solver.results.verdict import Verdict


@dataclass
class Verification:
    """How many lines held, how many records had no line to check, and the first fault, where reading stopped."""

    verified: int = 0
    unwinnable: int = 0
    unknown: int = 0
    fault: str | None = None


def verify(path: str | Path) -> Verification:
    """Check a JSON or CSV export: each board matches its seed, and each line is legal and ends as claimed."""
    result = Verification()
    with open_input(path) as lines:
        for number, record in read_records(lines):
            with at(f"line {number}"):
                claim = read_claim(record)
            if fault := _board_fault(claim) or _line_fault(claim):
                result.fault = f"line {number}{f' (seed {format_seed(claim.seed)})' if claim.seed else ''}: {fault}"
                break
            result.unwinnable += claim.verdict is Verdict.UNWINNABLE
            result.unknown += claim.verdict is Verdict.UNKNOWN
            result.verified += claim.verdict not in (Verdict.UNWINNABLE, Verdict.UNKNOWN)
        if result == Verification():
            raise BadInput("it holds no solutions")
    return result


def _board_fault(claim: Claim) -> str | None:
    if claim.rules != claim.board.rules:
        return f"the record is for {describe_game(claim.rules)}, but its board for {describe_game(claim.board.rules)}"
    if claim.seed is not None and claim.board != deal(claim.rules, claim.seed):
        return "the board is not the one that this seed deals"
    return None


def _line_fault(claim: Claim) -> str | None:
    try:
        steps, end = replay(claim.board, claim.moves)
    except IllegalMove as error:
        return str(error)
    for number, (step, note) in enumerate(zip(steps, claim.notes, strict=True), 1):
        truth = step_record(step)
        if note == truth:
            continue
        truth = {"cards": [str(card) for card in step.cards], "turned": [], "removed": []} | truth
        for key in ("cards", "turned", "removed"):
            if note.get(key, truth[key]) != truth[key]:
                return f"move {number} ({step.move}): '{key}' should be {truth[key]}, not {note[key]!r:.80}"
    if claim.verdict in (Verdict.WINNABLE, Verdict.WON):
        return None if is_won(end) else f"the line ends with {len(end.cards)} cards left, so it does not win"
    return f"the line wins, but the verdict is {claim.verdict}" if is_won(end) else None
