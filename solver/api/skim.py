"""The quick way to verify a win: replay it in a batch, spell it again, and find the very text that it came with.

Whatever is not confirmed so is left as it is, for the careful way.
"""

import json
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple, TypeVar

from solver.api.export import FEW, compiled_speller
from solver.formats.board_text import format_game, format_id
from solver.formats.claims import claimed_rules, claimed_seed, record_board
from solver.formats.exports import read_records
from solver.formats.ids import parse_id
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

_STAND_IN = {CONFIRMED: True}
_BEFORE_MOVES, _AFTER_MOVES = '"moves": [', '], "positions"'
_BATCH, _LEAST = 2**20, 2**12  # characters in a batch, and that anything in it counts as
_AHEAD = 4  # batches a thread

Item = TypeVar("Item")
Numbered = tuple[int, Record]


class _Win(NamedTuple):
    place: int  # in its batch
    rules: Rules
    deal: int | bytes  # a seed, or else the piles
    board: str  # without its id
    moves: bytes


def skimmed_records(lines: Lines, jobs: int) -> Generator[Numbered, None, None]:
    """What `read_records` gives, but a win that holds may come as a record with the field CONFIRMED."""
    with closing(_skimmed_lines(lines, jobs)) as rest:
        records = read_records(rest)
        yield from islice(records, FEW)
        yield from _skimmed(records, _as_we_write, lambda numbered: (numbered[0], _STAND_IN), 1)


def _skimmed_lines(lines: Lines, jobs: int) -> Generator[Line, None, None]:
    """JSON that is still laid out as we wrote it is quickest, because its moves need not even be parsed."""
    is_ours, stand_in = False, json.dumps(_STAND_IN) + "\n"
    for line in islice(lines, FEW):
        is_ours = is_ours or bool(_claimed_win(0, line.text))
        yield line
    if is_ours:
        yield from _skimmed(lines, lambda line: line.text, lambda line: Line(line.number, stand_in), jobs)
    yield from lines


def _as_we_write(numbered: Numbered) -> str:
    if CONFIRMED in (record := numbered[1]):
        return ""
    try:
        rest = {key: value for key, value in record.items() if key not in ("moves", "positions")}
        return json.dumps(rest | {"moves": record.get("moves"), "positions": record.get("positions")})
    except RecursionError:
        return ""


def _skimmed(
    items: Iterator[Item], text_of: Callable[[Item], str], stand_in: Callable[[Item], Item], jobs: int
) -> Generator[Item, None, None]:
    def skim(batch: list[tuple[Item, str]]) -> list[Item]:
        claimed = filter(None, (_claimed_win(place, text) for place, (_, text) in enumerate(batch)))
        games = groupby(claimed, key=lambda win: win.rules)
        held = {win.place for rules, wins in games for win in _confirmed(rules, list(wins))}
        return [stand_in(item) if place in held else item for place, (item, _) in enumerate(batch)]

    failure: list[Exception] = []
    texts = ((item, text_of(item)) for item in items)
    with closing(ordered_map(skim, _batches(texts, failure), jobs, lambda: None, _AHEAD)) as batches:
        for batch in batches:
            yield from batch
    if failure:
        raise failure[0]


def _batches(texts: Iterator[tuple[Item, str]], failure: list[Exception]) -> Iterator[list[tuple[Item, str]]]:
    """A failure to read waits for its turn, because an earlier record may have a fault."""
    batch, size = [], 0
    try:
        for item, text in texts:
            _load()
            batch.append((item, text))
            if (size := size + max(len(text), _LEAST)) > _BATCH:
                yield batch
                batch, size = [], 0
    except (BadInput, OSError) as error:
        failure.append(error)
    yield batch


@cache
def _load() -> None:
    """Compile before the workers start."""
    rules = Rules("any", (1, 1), ranks=2)
    interruptibly(lambda: _confirmed(rules, [_Win(0, rules, 1, "", b"")]))


def _claimed_win(place: int, text: str) -> _Win | None:
    """Read a line that is one record, all but its moves."""
    start = text.find(_BEFORE_MOVES + "{") + len(_BEFORE_MOVES)
    if start < len(_BEFORE_MOVES) or (end := text.rfind(_AFTER_MOVES, start)) < 0:
        return None
    with suppress(ValueError, RecursionError):
        match record := json.loads(f'{text[:start]}"{CONFIRMED}"{text[end:]}'):
            case {"verdict": Verdict.WINNABLE | Verdict.WON, "moves": [mark], "board": str(board)}:
                if mark == CONFIRMED and record.get("format", FORMAT) == FORMAT:
                    rules = claimed_rules(record)
                    deal = claimed_seed(record) or _piles(record, rules)
                    board = board.replace(format_id(record.get("id") and parse_id(str(record["id"]))), "", 1)
                    return _Win(place, rules, deal, board, text[start:end].encode())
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
    steps = winning_steps(rules, piles, guess_moves([win.moves for win in wins]))
    spelled = zip(wins, speller(spell_piles, piles), speller(spell_json, steps), strict=True)
    return [win for win, board, moves in spelled if win.moves == moves and win.board == game + board.decode()]


def _deal(rules: Rules, seeds: Iterable[int]) -> Iterator[bytes]:
    from solver.engine.core.packing import unpack_piles
    from solver.engine.core.shuffle import fresh_positions

    for offset, in_a_row in groupby(enumerate(seeds), key=lambda pair: pair[1] - pair[0]):
        places = [place for place, _ in in_a_row]
        yield from unpack_piles(rules, fresh_positions(rules, range(offset + places[0], offset + places[-1] + 1)))
