"""Boards, moves and steps as bytes, which Python and compiled code read alike.

A card is one byte: 16 * suit + rank. The rest is rows of *entries*, each a head of four bytes and then its cards:

    kind       column   other     count
    COLUMN     column   hidden    cards, bottom first
    STOCK                         cards, next first
    SHIFT      source   target    cards moved
    DEAL                          cards dealt
    REMOVE     column             cards of the run
    FINISHED   column             cards of the run
    TURNED     column             1

A board's *piles* are its columns and then its stock. A step is a SHIFT, a DEAL or a REMOVE, and then its effects.
A move that has not been played yet is a head alone.
"""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from solver.game.board import Board
from solver.game.cards import RANKS, SUITS, Card
from solver.game.errors import BadInput
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.rules import Rules
from solver.game.steps import Finished, Step, Turned

SHIFT, DEAL, REMOVE, FINISHED, TURNED, COLUMN, STOCK = range(7)
HEAD = 4
RANK_BITS = 15

Bytes: TypeAlias = Any  # bytes in Python, and an array in compiled code
Head = tuple[int, int, int, int]

CARDS = {16 * suit + rank: Card(rank, suit) for suit in range(len(SUITS)) for rank in range(len(RANKS))}
_ALONE = {byte: (card,) for byte, card in CARDS.items()}
_BYTES = {card: byte for byte, card in CARDS.items()}


class Transcript(NamedTuple):
    """A board and a line that the referee has played on it."""

    rules: Rules
    seed: int | None
    suitless: bool
    piles: bytes
    moves: bytes
    steps: bytes
    id: str | None = None

    @property
    def length(self) -> int:
        """Moves and deals. Removals do not count."""
        return len(self.moves) // HEAD - self.moves[::HEAD].count(REMOVE)


def transcript_of(board: Board, steps: tuple[Step, ...]) -> Transcript:
    piles, moves = encode_piles(board), encode_moves(step.move for step in steps)
    return Transcript(board.rules, board.seed, board.suitless, piles, moves, encode_steps(steps), board.id)


def encode_cards(cards: Iterable[Card]) -> bytes:
    try:
        return bytes(map(_BYTES.__getitem__, cards))
    except KeyError as error:
        raise BadInput(f"{error} is not a card: ranks run from 1 to 13, and suits from 0 to 3") from None


def decode_cards(cards: Bytes) -> tuple[Card, ...]:
    return _ALONE[cards[0]] if len(cards) == 1 else tuple(map(CARDS.__getitem__, cards))


def encode_piles(board: Board) -> bytes:
    columns = (_entry(COLUMN, index, board.hidden[index], cards) for index, cards in enumerate(board.columns))
    return b"".join([*columns, _entry(STOCK, 0, 0, board.stock)])


def decode_board(rules: Rules, piles: bytes, seed: int | None = None) -> Board:
    *columns, (_, _, _, stock) = _entries(piles)
    _, _, hidden, cards = zip(*columns, strict=True)
    return Board(rules, cards, hidden, stock, seed=seed)


def head_of(move: Move) -> Head:
    if isinstance(move, Shift):
        return SHIFT, move.source, move.target, move.count
    return (REMOVE, move.source, 0, 0) if isinstance(move, Remove) else (DEAL, 0, 0, 0)


@cache
def _move(kind: int, source: int, target: int, count: int) -> Move:
    if kind == SHIFT:
        return Shift(source, target, count)
    return Remove(source) if kind == REMOVE else Deal()


def encode_moves(moves: Iterable[Move]) -> bytes:
    return bytes([byte for move in moves for byte in head_of(move)])


def decode_moves(moves: bytes) -> tuple[Move, ...]:
    return tuple(map(_move, *(moves[place::HEAD] for place in range(HEAD))))


def encode_steps(steps: Iterable[Step]) -> bytes:
    entries = []
    for move, cards, effects in steps:
        kind, source, target, _ = head_of(move)
        entries.append(_entry(kind, source, target, cards))
        for effect in effects:
            if isinstance(effect, Turned):
                entries.append(_entry(TURNED, effect.column, 0, (effect.card,)))
            else:
                entries.append(_entry(FINISHED, effect.column, 0, effect.cards))
    return b"".join(entries)


def decode_steps(entries: bytes) -> tuple[Step, ...]:
    steps, end, size = [], 0, len(entries)
    while end < size:
        kind, source, target, count = entries[end : end + HEAD]
        end = effects = end + HEAD + count
        while end < size and entries[end] > REMOVE:
            end += HEAD + entries[end + HEAD - 1]
        cards = decode_cards(entries[effects - count : effects])
        steps.append(Step(_move(kind, source, target, count), cards, decode_effects(entries[effects:end])))
    return tuple(steps)


@lru_cache(2048)  # nearly all are one turned card
def decode_effects(entries: bytes) -> tuple[Turned | Finished, ...]:
    return tuple(
        Turned(column, cards[0]) if kind == TURNED else Finished(column, cards)
        for kind, column, _, cards in _entries(entries)
    )


def _entry(kind: int, column: int, other: int, cards: tuple[Card, ...]) -> bytes:
    return bytes((kind, column, other, len(cards))) + encode_cards(cards)


def _entries(entries: Bytes) -> Iterator[tuple[int, int, int, tuple[Card, ...]]]:
    end = 0
    while end < len(entries):
        kind, column, other, count = entries[end : end + HEAD]
        end += HEAD + count
        yield kind, column, other, decode_cards(entries[end - count : end])
