"""A self-contained page that replays a line. It knows no rules: it is told which cards go where."""

import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from solver.formats.words import as_typed, describe_deal, describe_step, describe_verdict, numbered
from solver.game.errors import BadInput
from solver.game.moves import Remove, Shift
from solver.game.referee import Finished, Step, Turned
from solver.results.solution import Solution


def _transfers(step: Step) -> list[tuple[int | str, int | str, int]]:
    """Each pile that gives cards, the pile that takes them, and how many."""
    transfers: list[tuple[int | str, int | str, int]]
    if isinstance(step.move, Shift):
        transfers = [(step.move.source, step.move.target, step.move.count)]
    elif isinstance(step.move, Remove):
        transfers = [(step.move.source, "done", len(step.cards))]
    else:
        transfers = [("stock", column, 1) for column in range(len(step.cards))]
    return transfers + [(run.column, "done", len(run.cards)) for run in step.effects if isinstance(run, Finished)]


def _game(solution: Solution) -> dict[str, Any]:
    board = solution.board
    return {
        "columns": [[as_typed(card.face, board) for card in column] for column in board.columns],
        "hidden": board.hidden,
        "stock": [as_typed(card.face, board) for card in board.stock],
        "ranks": board.rules.ranks,
        "length": solution.length,
        "steps": [
            {
                "number": number,
                "text": as_typed(describe_step(step), board),
                "transfers": _transfers(step),
                "turned": [effect.column for effect in step.effects if isinstance(effect, Turned)],
            }
            for number, step in numbered(solution.steps)
        ],
    }


def write_html(solutions: Iterable[Solution], stream: TextIO) -> None:
    solution, *others = solutions
    if others:
        raise BadInput("an HTML page replays one deal")
    page = Template(files(__package__).joinpath("replay.html").read_text(encoding="utf-8"))
    stream.write(
        page.safe_substitute(
            TITLE=escape(describe_deal(solution.board)),
            VERDICT=escape(describe_verdict(solution)),
            GAME=json.dumps(_game(solution), separators=(",", ":")).replace("<", r"\u003c"),
        )
    )
