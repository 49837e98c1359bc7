"""Check exported solutions with the referee, and exported losses with a search."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from solver.api.boards import deal
from solver.api.losses import LossChecker
from solver.api.skim import CONFIRMED, skimmed_records
from solver.engine.settings import DEFAULTS, Settings
from solver.formats.claims import Claim, read_claim
from solver.formats.numbers import format_seed
from solver.formats.records import Record
from solver.formats.rules import describe_game
from solver.formats.source import at, open_input
from solver.game.errors import BadInput, IllegalMove
from solver.game.referee import Turned, is_won, replay
from solver.results.verdict import Verdict
from solver.runtime.workers import job_count

_WINS = (Verdict.WINNABLE, Verdict.WON)


@dataclass
class Verification:
    """What `verify` found, up to the first `fault`.

    `verified` lines held, and `unknown` records claim nothing. Of the `unwinnable` ones, it `confirmed` so many by
    proving them again, and the others were `too_large` for its limits. Wins that came without a line are
    `won_again` by a search, or else count as unknown.
    """

    verified: int = 0
    unwinnable: int = 0
    unknown: int = 0
    fault: str | None = None
    confirmed: int = 0
    won_again: int = 0

    @property
    def too_large(self) -> int:
        return self.unwinnable - self.confirmed


def verify(
    path: str | Path,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Verification:
    """Check an export: each board matches its seed, and each line is legal and ends as claimed.

    Each claimed loss is searched again without cuts, within `settings`. `progress` hears how many records are done.
    """
    result = Verification()
    with (
        open_input(path) as lines,
        closing(skimmed_records(lines, job_count(jobs))) as records,
        LossChecker(settings, jobs) as losses,
    ):
        for done, (number, record) in enumerate(records, 1):
            if CONFIRMED in record:
                result.verified += 1
            elif fault := _fault(number, record, losses, result):
                result.fault = fault
                break
            if progress:
                progress(done)
        if result == Verification():
            raise BadInput("it holds no solutions")
    return result


def _fault(number: int, record: Record, losses: LossChecker, result: Verification) -> str | None:
    """Check a record the careful way, and count it if it holds."""
    with at(f"line {number}"):
        claim = read_claim(record)
    fault = _board_fault(claim) or _line_fault(claim) or _count(claim, losses, result)
    name = f" (seed {format_seed(claim.seed)})" if claim.seed else claim.board.id and f" (id {claim.board.id})"
    return fault and f"line {number}{name or ''}: {fault}"


def _count(claim: Claim, losses: LossChecker, result: Verification) -> str | None:
    """Count a claim whose line holds, unless a search shows the opposite."""
    if claim.lacks_line and claim.verdict in _WINS:
        verdict = losses.verdict(claim.board)
        result.won_again += verdict is Verdict.WINNABLE
        result.unknown += verdict is Verdict.UNKNOWN
        return f"the verdict is {claim.verdict}, but the board is lost" if verdict is Verdict.UNWINNABLE else None
    if claim.verdict is not Verdict.UNWINNABLE:
        result.unknown += claim.verdict is Verdict.UNKNOWN
        result.verified += claim.verdict is not Verdict.UNKNOWN
        return None
    verdict = losses.verdict(claim.board)
    result.confirmed += verdict is Verdict.UNWINNABLE
    result.unwinnable += verdict is not Verdict.WINNABLE
    return "the verdict is unwinnable, but the board can be won" if verdict is Verdict.WINNABLE else None


def _board_fault(claim: Claim) -> str | None:
    if claim.rules != claim.board.rules:
        return f"the record is for {describe_game(claim.rules)}, but its board for {describe_game(claim.board.rules)}"
    if claim.seed is not None and claim.board != deal(claim.rules, claim.seed):
        return "the board is not the one that this seed deals"
    return None


def _line_fault(claim: Claim) -> str | None:
    if claim.lacks_line:
        return None
    try:
        steps, end = replay(claim.board, claim.moves)
    except IllegalMove as error:
        return str(error)
    for number, (step, note) in enumerate(zip(steps, claim.notes, strict=True), 1):
        truth: dict[str, list[object]] = {"cards": [*map(str, step.cards)], "turned": [], "removed": []}
        for effect in step.effects:
            if isinstance(effect, Turned):
                truth["turned"].append(str(effect.card))
            else:
                truth["removed"].append(effect.column + 1)
        for key in truth:
            if note.get(key, truth[key]) != truth[key]:
                return f"move {number} ({step.move}): '{key}' should be {truth[key]}, not {note[key]!r:.80}"
    if claim.verdict in _WINS:
        return None if is_won(end) else f"the line ends with {len(end.cards)} cards left, so it does not win"
    return f"the line wins, but the verdict is {claim.verdict}" if is_won(end) else None
