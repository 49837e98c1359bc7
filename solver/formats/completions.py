"""Verdicts on the ways that unseen cards can lie, as text or JSON."""

from decimal import Decimal

from solver.formats.records import Record, step_record
from solver.formats.text import Page
from solver.formats.words import plural
from solver.game.board import Board
from solver.results.completions import Completions

_MANY = 10**9


def describe_completions(found: Completions) -> str:
    cards = f"the {plural(found.unseen, 'unseen card')} can lie"
    if not found.all:
        ways = f"{found.ways:,}" if found.ways < _MANY else f"roughly {Decimal(found.ways):.0e}".replace("+", "")
        text = (
            f"Winnable in {found.winnable} of a random sample of {found.tried} of the {ways} ways that {cards}.\n"
            f"That is {found.low:.0%} to {found.high:.0%} of them all, with 95% confidence."
        )
    elif found.winnable == found.tried:
        text = f"Winnable however {cards} ({plural(found.tried, 'way')})."
    elif found.unwinnable == found.tried:
        text = f"Unwinnable however {cards} ({plural(found.tried, 'way')})."
    else:
        least = "at least " if found.unknown else ""
        text = f"Winnable in {least}{found.winnable} of the {plural(found.tried, 'way')} that {cards}."
    if found.winnable and found.ways > 1:
        text += "\nThat is for a player who knows every card, or may undo. One who must guess may win fewer."
    return text


def write_opening(found: Completions, board: Board, page: Page) -> None:
    """With many cards unseen, the way that one shuffle is won is no advice."""
    if found.all and found.line:
        page.paragraph("One of the solver's wins begins:" if found.unseen else "The solver wins by:")
        page.line(board, found.line)


def completions_record(found: Completions | None) -> Record | None:
    if found is None:
        return None
    counts = {"winnable": found.winnable, "unwinnable": found.unwinnable, "unknown": found.unknown, "all": found.all}
    return counts | {"low": found.low, "high": found.high, "line": list(map(step_record, found.line))}
