"""The text of a transcript's piles and steps, in each format.

These functions run as they are for one deal, and compiled for a batch, so they keep to numbers and bytes. They write
through `put` and `put_word` alone, and only fixed text or a word from one of the WORDS.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from solver.game.cards import UNSEEN
from solver.game.transcript import CARDS, DEAL, FINISHED, HEAD, REMOVE, SHIFT, STOCK, TURNED, Bytes

Out: TypeAlias = Any  # a list of strings in Python, and a place in an array in compiled code
Spelling = Callable[[Out, Bytes], None]

INDENT = " " * 6

_CARDS = [CARDS.get(byte, UNSEEN) for byte in range(max(CARDS) + 1)]
_SMALL = 1000
WORDS = {
    "name": [str(card) for card in _CARDS],
    "face": [card.face for card in _CARDS],
    "number": [str(number) for number in range(_SMALL)],
    "flush right": [f"{number:4}" for number in range(_SMALL)],
}


def spelled(spell: Spelling, entries: bytes) -> str:
    out: list[str] = []
    spell(out, entries)
    return "".join(out)


def put(out: Out, text: str) -> None:
    out.append(text)


def put_word(out: Out, words: str, index: int) -> None:
    out.append(WORDS[words][index])


def spell_piles(out: Out, piles: Bytes) -> None:
    """The lines of board text."""
    at = 0
    while at < len(piles):
        if piles[at] == STOCK:
            put(out, "stock")
        else:
            _column(out, piles, at + 1)
        put(out, ":")
        face_up, end = at + HEAD + piles[at + 2], _next(piles, at)
        for place in range(at + HEAD, end):
            if place < face_up:
                put(out, " <")
                put_word(out, "name", piles[place])
                put(out, ">")
            else:
                put(out, " ")
                put_word(out, "name", piles[place])
        put(out, "\n")
        at = end


def spell_json(out: Out, steps: Bytes) -> None:
    """An object for each step, with commas between."""
    at = 0
    while at < len(steps):
        if at:
            put(out, ", ")
        if steps[at] == SHIFT:
            put(out, '{"type": "move", "from": ')
            _column(out, steps, at + 1)
            put(out, ', "to": ')
            _column(out, steps, at + 2)
            put(out, ', "cards": ["')
            put_word(out, "name", steps[at + HEAD])
            for place in range(at + HEAD + 1, _next(steps, at)):
                put(out, '", "')
                put_word(out, "name", steps[place])
            put(out, '"]')
        elif steps[at] == REMOVE:
            put(out, '{"type": "remove", "from": ')
            _column(out, steps, at + 1)
        else:
            put(out, '{"type": "deal"')
        effects, at = _next(steps, at), _next_step(steps, at)
        if effects < at:
            _json_effects(out, steps, effects, at, steps[effects])
            _json_effects(out, steps, effects, at, TURNED if steps[effects] == FINISHED else FINISHED)
        put(out, "}")


def _json_effects(out: Out, steps: Bytes, at: int, end: int, kind: int) -> None:
    """The field that lists the effects of one kind, if there are any."""
    started = False
    while at < end:
        if steps[at] == kind:
            if started:
                put(out, ", ")
            elif kind == TURNED:
                put(out, ', "turned": [')
            else:
                put(out, ', "removed": [')
            if kind == TURNED:
                put(out, '"')
                put_word(out, "name", steps[at + HEAD])
                put(out, '"')
            else:
                _column(out, steps, at + 1)
            started = True
        at = _next(steps, at)
    if started:
        put(out, "]")


def spell_csv(out: Out, steps: Bytes) -> None:
    """A line for each step, with the cells from `step` to `removed`."""
    at = number = 0
    while at < len(steps):
        number += 1
        _number(out, number)
        if steps[at] == SHIFT:
            put(out, ",move,")
            _column(out, steps, at + 1)
            put(out, ",")
            _column(out, steps, at + 2)
            put(out, ",")
            put_word(out, "name", steps[at + HEAD])
            for place in range(at + HEAD + 1, _next(steps, at)):
                put(out, " ")
                put_word(out, "name", steps[place])
        elif steps[at] == REMOVE:
            put(out, ",remove,")
            _column(out, steps, at + 1)
            put(out, ",,")
        else:
            put(out, ",deal,,,")
        effects, at = _next(steps, at), _next_step(steps, at)
        _csv_effects(out, steps, effects, at, TURNED)
        _csv_effects(out, steps, effects, at, FINISHED)
        put(out, "\n")


def _csv_effects(out: Out, steps: Bytes, at: int, end: int, kind: int) -> None:
    put(out, ",")
    started = False
    while at < end:
        if steps[at] == kind:
            if started:
                put(out, " ")
            if kind == TURNED:
                put_word(out, "name", steps[at + HEAD])
            else:
                _column(out, steps, at + 1)
            started = True
        at = _next(steps, at)


def spell_narration(out: Out, steps: Bytes) -> None:
    """A numbered line of words for each step. Removals get no number."""
    at = number = 0
    while at < len(steps):
        if steps[at] == REMOVE:
            put(out, INDENT)
        else:
            number += 1
            if number < _SMALL:
                put_word(out, "flush right", number)
            else:
                _number(out, number)
            put(out, ". ")
        at = _tell(out, steps, at)
        put(out, "\n")


def spell_step(out: Out, step: Bytes) -> None:
    _tell(out, step, 0)


def _tell(out: Out, steps: Bytes, at: int) -> int:
    """Put a step in words, and return where the next one starts."""
    if steps[at] == REMOVE:
        put(out, "remove")
        _run(out, steps, at)
    else:
        if steps[at] == DEAL:
            put(out, "deal ")
        put_word(out, "face", steps[at + HEAD])
        for place in range(at + HEAD + 1, _next(steps, at)):
            put(out, " ")
            put_word(out, "face", steps[place])
        if steps[at] == SHIFT:
            put(out, " from column ")
            _column(out, steps, at + 1)
            put(out, " to column ")
            _column(out, steps, at + 2)
    at, end = _next(steps, at), _next_step(steps, at)
    if at < end:
        put(out, " (")
    while at < end:
        if steps[at] == TURNED:
            put(out, "turns up ")
            put_word(out, "face", steps[at + HEAD])
        else:
            put(out, "removes")
            _run(out, steps, at)
        at = _next(steps, at)
        if at < end:
            put(out, "; ")
        else:
            put(out, ")")
    return end


def _run(out: Out, steps: Bytes, at: int) -> None:
    put(out, " the run ")
    put_word(out, "face", steps[at + HEAD])
    put(out, " to ")
    put_word(out, "face", steps[_next(steps, at) - 1])
    put(out, " from column ")
    _column(out, steps, at + 1)


def _column(out: Out, entries: Bytes, place: int) -> None:
    put_word(out, "number", entries[place] + 1)


def _number(out: Out, number: int) -> None:
    unit = 1
    while number >= _SMALL * unit:
        unit *= 10
    put_word(out, "number", number // unit if unit > 1 else number)
    while unit > 1:
        unit //= 10
        put_word(out, "number", number // unit % 10)


def _next(entries: Bytes, at: int) -> int:
    return int(at + HEAD + entries[at + 3])


def _next_step(steps: Bytes, at: int) -> int:
    at = _next(steps, at)
    while at < len(steps) and steps[at] > REMOVE:
        at = _next(steps, at)
    return at
