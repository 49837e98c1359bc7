"""The quick way to verify a win: replay it in a batch, spell it again, and find the very text that the file has.

Whatever is not confirmed so, from a fault to another tool's layout, is left as it is for the careful way.
"""

import json
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import groupby, islice
from typing import NamedTuple

from solver.api.export import FEW, compiled_speller
from solver.formats.board_text import format_game
from solver.formats.claims import claimed_rules, claimed_seed, record_board
from solver.formats.records import FORMAT, Record
from solver.formats.source import Line, Lines
from solver.formats.spelling import spell_json, spell_piles
from solver.game.errors import BadInput
from solver.game.rules import Rules
from solver.game.transcript import encode_piles
from solver.results.verdict import Verdict
from solver.runtime.startup import interruptibly
from solver.runtime.workers import ordered_map

CONFIRMED = os.urandom(16).hex()  # a field that no file can have

_STAND_IN = json.dumps({CONFIRMED: True}) + "\n"
_BEFORE_MOVES, _AFTER_MOVES = '"moves": [', '], "positions"'
_BATCH = 2**20  # characters
_AHEAD = 4  # batches a thread


class _Win(NamedTuple):
    place: int  # in its batch
    rules: Rules
    deal: int | bytes  # a seed, or else the piles
    board: object
    moves: str


def skimmed(lines: Lines, jobs: int) -> Generator[Line, None, None]:
    """The same lines, with a record that has only the field CONFIRMED in place of each win that holds."""
    yield from islice(lines, FEW)
    failure: list[Exception] = []
    with closing(ordered_map(_skim, _batches(lines, failure), jobs, lambda: None, _AHEAD)) as batches:
        for batch in batches:
            yield from batch
    if failure:
        raise failure[0]


def _batches(lines: Lines, failure: list[Exception]) -> Iterator[list[Line]]:
    """A failure to read waits for its turn, because an earlier line may have a fault."""
    batch: list[Line] = []
    size, loaded = 0, False
    try:
        for line in lines:
            if not loaded and _BEFORE_MOVES + "{" in line.text:
                loaded = interruptibly(_load)
            batch.append(line)
            if (size := size + len(line.text)) > _BATCH:
                yield batch
                batch, size = [], 0
    except (BadInput, OSError) as error:
        failure.append(error)
    yield batch


def _load() -> bool:
    """Compile before the workers start."""
    rules = Rules("any", (1, 1), ranks=2)
    _confirmed(rules, [_Win(0, rules, 1, "", "")])
    return True


def _skim(lines: list[Line]) -> list[Line]:
    claimed = filter(None, (_claimed_win(place, line.text) for place, line in enumerate(lines)))
    for rules, wins in groupby(claimed, key=lambda win: win.rules):
        for win in _confirmed(rules, list(wins)):
            lines[win.place] = Line(lines[win.place].number, _STAND_IN)
    return lines


def _claimed_win(place: int, text: str) -> _Win | None:
    """Read a line that is one record, all but its moves."""
    start = text.find(_BEFORE_MOVES + "{") + len(_BEFORE_MOVES)
    if start < len(_BEFORE_MOVES) or (end := text.rfind(_AFTER_MOVES, start)) < 0:
        return None
    with suppress(ValueError, RecursionError):
        match record := json.loads(f'{text[:start]}"{CONFIRMED}"{text[end:]}'):
            case {"verdict": Verdict.WINNABLE | Verdict.WON, "moves": [mark], "board": board} if mark == CONFIRMED:
                if record.get("format") == FORMAT:
                    rules = claimed_rules(record)
                    return _Win(place, rules, claimed_seed(record) or _piles(record, rules), board, text[start:end])
    return None


def _piles(record: Record, rules: Rules) -> bytes:
    board = record_board(record, {})
    if board.unseen or board.rules != rules:
        raise BadInput("the careful way will say what is wrong with this board")
    return encode_piles(board)


def _confirmed(rules: Rules, wins: list[_Win]) -> list[_Win]:
    from solver.compiled.referee import winning_steps
    from solver.compiled.scanning import guess_moves

    speller, game = compiled_speller(), format_game(rules)
    dealt = _deal(rules, [win.deal for win in wins if isinstance(win.deal, int)])
    piles = [next(dealt) if isinstance(win.deal, int) else win.deal for win in wins]
    steps = winning_steps(rules, piles, guess_moves([win.moves.encode("ascii", "replace") for win in wins]))
    spelled = zip(wins, speller(spell_piles, piles), speller(spell_json, steps), strict=True)
    return [win for win, board, moves in spelled if win.moves == moves and win.board == game + board]


def _deal(rules: Rules, seeds: Iterable[int]) -> Iterator[bytes]:
    from solver.engine.core.packing import unpack_piles
    from solver.engine.core.shuffle import fresh_positions

    for offset, in_a_row in groupby(enumerate(seeds), key=lambda pair: pair[1] - pair[0]):
        places = [place for place, _ in in_a_row]
        yield from unpack_piles(rules, fresh_positions(rules, range(offset + places[0], offset + places[-1] + 1)))
