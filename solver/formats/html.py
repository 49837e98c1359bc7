"""A self-contained page that replays a line. It knows no rules: it is told which cards go where."""

import json
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, TextIO

from solver.formats.words import as_typed, describe_deal, describe_step, describe_verdict, numbered
from solver.game.board import Board
from solver.game.cards import SUIT_SIGNS, Card
from solver.game.errors import BadInput
from solver.game.moves import Remove, Shift
from solver.game.referee import Finished, Step
from solver.game.rules import Match
from solver.results.solution import Solution
from solver.results.verdict import Verdict

_ENDINGS = {
    Verdict.WINNABLE: ("Won", "Every run is finished, by a player who knew every card."),
    Verdict.UNWINNABLE: ("Lost", "No line wins from this position."),
    Verdict.UNKNOWN: ("Unknown", "The search stopped early, so there is no line to replay."),
    Verdict.WON: ("Won", "Played blind, without looking at a face-down card."),
    Verdict.RESIGNED: ("Resigned", "Played blind, so the deal may still be winnable."),
}


def _with_removals_apart(steps: Iterable[Step]) -> Iterator[Step]:
    """Make each automatic removal a step of its own, so that the run is seen whole before it leaves."""
    for move, cards, effects in steps:
        step = Step(move, cards, ())
        for effect in effects:
            if isinstance(effect, Finished):
                yield step
                step = Step(Remove(effect.column), effect.cards, ())
            else:
                step = step._replace(effects=(*step.effects, effect))
        yield step


def _transfers(step: Step) -> list[tuple[int | str, int | str, int]]:
    """Each pile that gives cards, the pile that takes them, and how many."""
    if isinstance(step.move, Shift):
        return [(step.move.source, step.move.target, step.move.count)]
    if isinstance(step.move, Remove):
        return [(step.move.source, "done", len(step.cards))]
    return [("stock", column, 1) for column in range(len(step.cards))]


def _earlier_runs(board: Board) -> list[str]:
    """The runs finished before this position, each from its Ace up. Where a run may mix suits, they are not known."""
    faces = [Card(rank + 1, suit).face for suit in board.removed for rank in range(board.rules.ranks)]
    return [as_typed(face, board) if board.rules.run is Match.SUIT else face.rstrip(SUIT_SIGNS) for face in faces]


def _game(solution: Solution) -> dict[str, Any]:
    board, length = solution.board, solution.length
    return {
        "columns": [[as_typed(card.face, board) for card in column] for column in board.columns],
        "hidden": board.hidden,
        "stock": [as_typed(card.face, board) for card in board.stock],
        "done": _earlier_runs(board),
        "ranks": board.rules.ranks,
        "runs": board.rules.runs,
        "steps": [
            {
                "heading": f"Move {number} of {length}" if number else "Run finished",
                "text": as_typed(describe_step(step), board),
                "transfers": _transfers(step),
                "turned": [effect.column for effect in step.effects],
            }
            for number, step in numbered(_with_removals_apart(solution.steps))
        ],
        "ending": _ENDINGS[solution.verdict],
    }


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def write_html(solutions: Iterable[Solution], stream: TextIO) -> None:
    solution, *others = solutions
    if others:
        raise BadInput("an HTML page replays one deal")
    blind = solution.verdict in (Verdict.WON, Verdict.RESIGNED)
    stream.write(
        Template(_source("replay.html")).substitute(
            TITLE=escape(describe_deal(solution.board)),
            VERDICT=escape(("played blind: " if blind else "") + describe_verdict(solution)),
            GAME=json.dumps(_game(solution), separators=(",", ":")).replace("<", r"\u003c"),
            STYLE=_source("replay.css"),
            TABLE=_source("replay-table.js"),
            CONTROLS=_source("replay-controls.js"),
        )
    )
