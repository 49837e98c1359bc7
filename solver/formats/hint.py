"""A hint as text or JSON."""

import json
from typing import TextIO

from solver.formats.board import format_board
from solver.formats.records import FORMAT, step_record
from solver.formats.text import Page
from solver.results.hint import Hint


def write_hint_text(hint: Hint, stream: TextIO) -> None:
    page = Page(stream)
    page.board(hint.board)
    if not hint.board.cards:
        page.paragraph("The game is won.")
    elif not hint.steps:
        page.paragraph("No way was found to turn a card, deal a row or finish a run, so the blind player resigns.")
    else:
        page.line(hint.board, hint.steps)
        if hint.games:
            page.paragraph(_describe_chance(hint))


def _describe_chance(hint: Hint) -> str:
    if not hint.board.unseen:
        ending = "wins" if hint.wins else "does not win, but 'spidersolve solve' can tell whether anything does"
        return f"Every card is known. Following the hints {ending}."
    return (
        f"Chance of winning by following the hints: {hint.win_chance:.0%} "
        f"({hint.low:.0%} to {hint.high:.0%}, with 95% confidence).\n"
        f"The blind player won {hint.wins:,} of {hint.games:,} games from here, with the unseen cards shuffled."
    )


def write_hint_json(hint: Hint, stream: TextIO) -> None:
    moves = list(map(step_record, hint.steps))
    record = {"format": FORMAT, "game": hint.board.rules.name, "board": format_board(hint.board)}
    advice = {"move": moves[0] if moves else None, "moves": moves, "win_chance": hint.win_chance}
    evidence = {"low": hint.low, "high": hint.high, "games": hint.games, "wins": hint.wins}
    stream.write(json.dumps(record | advice | evidence) + "\n")
