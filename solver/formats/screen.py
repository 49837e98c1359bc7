"""What a player reads during a game."""

import re
from collections.abc import Sequence
from dataclasses import replace

from solver.formats.board_text import format_removed
from solver.formats.completions import describe_completions
from solver.formats.text import format_columns
from solver.formats.words import as_typed, describe_deal, describe_step, numbered, plural
from solver.game.board import Board
from solver.game.cards import UNSEEN, Card, faces
from solver.game.moves import Remove
from solver.game.steps import Step
from solver.results.completions import Completions
from solver.results.verdict import Verdict

HELP = """\
Enter        play the hint, up to the next new card
3>7  or  37  move from column 3 to column 7; 3>7x2 moves two cards
deal  or  d  deal a row
remove 4     take a finished run off column 4, where that is a move
undo, redo   one move, or as many as in 'undo 3'
hint         show the hint without playing it
check        tell whether the game can still be won
review       tell which move lost it; 'review spoilers' shows hidden cards too
fix 5H 5D    correct a mistyped card; 'fix 5D' corrects the last one
peek 3 JD    name the face-down cards of column 3, or of the 'stock'
board        show the table again
save FILE    keep the game in a file from now on
quit"""
USAGE = {
    "undo": "undo [N]",
    "redo": "redo [N]",
    "review": "review [spoilers]",
    "peek": "peek COLUMN CARDS",
    "save": "save FILE",
}
STILL_KNOWN = "The cards that you saw stay known. If one was mistyped, correct it with 'fix'."
PEEK_TO_REVIEW = """\
A move can be blamed only once every card is known. Look at the rest, and type
them like 'peek 3 JD 5H', from the bottom up, and 'peek stock AS AH'."""
NO_HINT = "No way was found to turn a card, deal a row or finish a run.\nTry 'check', 'review' or 'undo'."

_RAISE = "Start with a larger --budget to search longer."
_CHECKS = {
    Verdict.WINNABLE: "This game can still be won, by a player who knows every card or may undo.",
    Verdict.UNWINNABLE: "This game cannot be won from here. 'review' tells whether a move is to blame.",
    Verdict.UNKNOWN: f"It is unknown whether this game can be won: a limit ran out. {_RAISE}",
}


def greeting(steps: Sequence[Step]) -> str:
    played = f"Going on after {plural(_length(steps), 'move')}. " if steps else ""
    return f"{played}Enter plays the hint, and 'help' lists the commands."


def format_table(board: Board, seed: int | None) -> str:
    """The columns and the size of the stock, in a form that can be pasted back as a board."""
    known = as_typed(faces(card for card in board.stock[: board.rules.columns] if card != UNSEEN), board)
    stock = f"stock: {plural(len(board.stock), 'card') if board.stock else 'empty'}" + (known and f"  # next: {known}")
    table = replace(board, stock=(), seed=seed)
    removed = format_removed(replace(board, stock=(UNSEEN,)))  # shown even when it would follow
    return f"{describe_deal(table)}\n{format_columns(table)}{stock}\n{removed}"


def narrate(steps: Sequence[Step], count: int, board: Board) -> str:
    """The last steps of a game, under their numbers."""
    last = list(numbered(steps))[len(steps) - count :]
    text = "\n".join((f"{number:4}. " if number else " " * 6) + describe_step(step) for number, step in last)
    return as_typed(re.sub(r"(?m)deal(?: \?\?)+$", "deal", text).replace("up ??", "up a card"), board)


def question(columns: Sequence[int], board: Board, opening: bool) -> str:
    example = "KH 3h 10s" if board.rules.suits_matter else "K 3 10"
    kind = "face-up" if opening else "new"
    if len(columns) == 1:
        return f"Which is the {kind} card in {_span(columns)}?"
    return f"Which are the {kind} cards in {_span(columns)}? From the left, like {example}"


def prompt(columns: Sequence[int]) -> str:
    return f"{_span(columns)}> " if columns else "> "


def _span(columns: Sequence[int]) -> str:
    numbers = [column + 1 for column in columns]
    if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return f"columns {numbers[0]} to {numbers[-1]}"
    return f"column{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def describe_fix(changes: Sequence[tuple[Card, Card]], board: Board) -> str:
    text = ", and ".join(f"{old.face} to {new.face}" for old, new in changes)
    return as_typed(f"Corrected {text}." if changes else "That changes nothing.", board)


def describe_check(found: Verdict | Completions) -> str:
    if isinstance(found, Verdict):
        return _CHECKS[found]
    return describe_completions(found) + (f"\nA limit ran out on {found.unknown}. {_RAISE}" if found.unknown else "")


def describe_win(steps: Sequence[Step]) -> str:
    return f"You won, in {plural(_length(steps), 'move')}."


def _length(steps: Sequence[Step]) -> int:
    return sum(not isinstance(step.move, Remove) for step in steps)
