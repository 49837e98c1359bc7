"""Read back what text.py writes for people: the words that follow a board."""

import re
from itertools import dropwhile

from solver.formats.source import Line, Lines

_VERDICT = re.compile(
    r"(?P<played>(?:winnable in|won after|resigned after) [\d,]+ move)"
    r"|unwinnable: |unknown: |winnable by |Chance of winning by |(?:Winnable|Unwinnable) (?:however|in .* ways?) "
)
_MOVE = re.compile(r"\s*(?:\d+\. (?:deal |[^#]{1,60} from column )|remove the run )")
_ADDED_MOVE = re.compile(r"\s*(?:\d+\. |remove )", re.IGNORECASE)  # perhaps typed below ours
_LABEL = re.compile(r"\W*(?:game\b|(?:rules|id|stock|removed|(?:col\w* ?)?\d+)\W*:)", re.IGNORECASE)


class Narrated(Line):
    """One move of a solution."""


def has_board_and_verdict(head: list[str]) -> bool:
    """Whether a file that starts with these lines is our own text about a deal."""
    below_stock = dropwhile(lambda line: not line.lstrip().startswith("stock"), head)
    return any(map(_VERDICT.match, below_stock))


def narration(lines: Lines) -> Lines:
    return (line for line in plain_lines(lines) if isinstance(line, Narrated))


def plain_lines(lines: Lines) -> Lines:
    """Board text, and the Narrated moves of each solution. Whatever else we say after a board is left out."""
    in_comments = in_solution = False
    for line in lines:
        if verdict := _VERDICT.match(line.text):
            in_comments, in_solution = True, bool(verdict["played"])
        elif _MOVE.match(line.text) or (in_solution and _ADDED_MOVE.match(line.text)):
            in_comments = True
            if in_solution:
                yield Narrated(*line)
        elif not in_comments or _LABEL.match(line.text):
            in_comments = in_solution = False
            yield line
