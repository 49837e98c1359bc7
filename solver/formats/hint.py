"""A hint as text or JSON."""

import json
from typing import TextIO

from solver.formats.board_text import format_board
from solver.formats.completions import completions_record, describe_completions, write_opening
from solver.formats.records import FORMAT, Record, step_record
from solver.formats.text import Page
from solver.formats.words import as_typed, describe_step, plural
from solver.game.pack import concealed
from solver.results.completions import Completions
from solver.results.hint import Chance, Choice, Hint

_TOO_WIDE = 0.4  # An interval wider than this is given without its middle, which would mislead.
_HEADINGS = {
    "hints": "The chance after each first move, over the same shuffles:",
    "solver": "Whether it can be won after each first move:",
}
_NOTES = {"better": "better", "worse": "worse", "close": "too close to call", None: ""}


def write_hint_text(hint: Hint, stream: TextIO) -> None:
    page = Page(stream)
    page.board(hint.board)
    if not hint.board.cards:
        page.paragraph("The game is won.")
        return
    if not hint.steps:
        page.paragraph("No way was found to turn a card, deal a row or finish a run, so the blind player resigns.")
    page.line(hint.board, hint.steps)
    if hint.steps and hint.games and hint.basis == "hints":
        page.paragraph(_describe_chance(hint))
    if hint.completions and (hint.basis == "solver" or hint.wins < hint.games):
        page.paragraph(_describe_verdicts(hint, hint.completions))
    if any(option.move != hint.move for option in hint.options):
        page.paragraph(
            _HEADINGS[hint.basis] + as_typed("".join(_list(option, hint) for option in hint.options), hint.board)
        )
    if hint.completions and hint.wins < hint.games:
        write_opening(hint.completions, hint.board, page)


def _describe_chance(hint: Hint) -> str:
    if hint.low == hint.high:
        ways = f"{hint.wins} of the {hint.games} ways that the unseen cards can lie"
        return f"Chance of winning by following the hints: {hint.win_chance:.0%}, or {ways}."
    span = f"{hint.low:.0%} to {hint.high:.0%}, with 95% confidence"
    figure = span if hint.high - hint.low > _TOO_WIDE else f"{hint.win_chance:.0%} ({span})"
    who = "The blind player" if hint.win_chance == hint.wins / hint.games else "A quicker, weaker player"
    text = (
        f"Chance of winning by following the hints: {figure}.\n"
        f"{who} won {hint.wins:,} of {hint.games:,} games from here, with the unseen cards shuffled."
    )
    if hint.board.unseen < concealed(hint.board).unseen:
        text += "\nIt makes little use of known cards. 'spidersolve analyze' tells how often the game can be won."
    return text


def _describe_verdicts(hint: Hint, found: Completions) -> str:
    if hint.board.unseen:
        text = describe_completions(found)
        tried = "" if hint.games == found.tried else " tried"
        by_hints = f"Following the hints wins {hint.wins} of the {plural(hint.games, 'way')}{tried}."
    else:
        state = "can be won" if found.winnable else "cannot be won" if found.unwinnable else "may or may not be lost"
        text = f"Every card is known, and the game {state}."
        by_hints = f"Following the hints {'wins' if hint.wins else 'does not win'}."
    if found.unknown:
        text += f"\nThe search left {plural(found.unknown, 'way')} undecided; 'spidersolve analyze' searches longer."
    return f"{text}\n{by_hints}" if hint.basis == "solver" and found.unwinnable < found.tried else text


def _list(option: Choice, hint: Hint) -> str:
    note = "the hint" if option.move == hint.move else _NOTES[option.versus_hint]
    if not (found := option.completions):
        figure = f"{option.win_chance:4.0%}"
    elif found.tried == 1:
        figure = f"{found.verdict:10}"
    else:
        most = f" to {found.winnable + found.unknown}" if found.unknown else ""
        figure = f"{found.winnable}{most} of {found.tried}".rjust(10)
    if option.versus_hint == "close" and option.low == option.high == hint.options[0].low == hint.options[0].high:
        note = "the same"
    return f"\n  {option.move!s:10}{figure}  {note:19}{describe_step(option.step)}"


def _chance_record(chance: Chance) -> Record:
    return {
        **{"win_chance": chance.win_chance, "low": chance.low, "high": chance.high, "basis": chance.basis},
        **{"games": chance.games, "wins": chance.wins, "completions": completions_record(chance.completions)},
    }


def write_hint_json(hint: Hint, stream: TextIO) -> None:
    moves = list(map(step_record, hint.steps))
    options = [
        {"move": step_record(option.step), **_chance_record(option), "versus_hint": option.versus_hint}
        for option in hint.options
    ]
    name = {"id": hint.board.id} if hint.board.id else {}
    record = {"format": FORMAT, "game": hint.board.rules.name, **name, "board": format_board(hint.board)}
    advice = {"move": moves[0] if moves else None, "moves": moves, **_chance_record(hint), "options": options}
    stream.write(json.dumps(record | advice) + "\n")
