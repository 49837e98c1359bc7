"""The prover's table of positions that it has reached, and their keys.

A key is the sum of one random 128-bit number for each card's link, and one for the size of the stock. The links
describe the position completely, so two positions differ in some term, and share a key with a chance of 2^-127 (one
bit marks a used slot). Entries are never replaced: a table that fills up ends the search.

Cut: with `symmetry`, positions that must have the same verdict share a key, in one of two ways.

- Columns that the stock will never reach are interchangeable. The rules name a column only when dealing onto it, so
  swapping two such columns maps each line from one position onto a line from the other. Their floors share a name.
- Where suits do not matter, cards of one rank are interchangeable instead, since no rule can tell them apart. A card
  that lies on neither a parent nor a floor has never moved, so it names its column and its order there. A key holds
  those cards with the rank under each, and the ranks at the bottom and the top of each column. All that lies between
  them descends, so that fixes the rank in every place.
"""

import hashlib
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy import uint64

from solver.engine.core.intrinsics import scale
from solver.engine.core.jit import Array, Bits, Record, entry, fields, kernel
from solver.engine.core.position import (
    CARDS,
    FLOOR,
    HIDDEN,
    LINKS,
    Game,
    Position,
    card_of,
    face_up,
    is_parent,
    rank,
    source_of,
    target_of,
)
from solver.game.rules import MAX_COLUMNS

Key: TypeAlias = Record
KEY = fields(low=np.uint64, high=np.uint64)
FULLEST = 0.75
_SHARED_FLOOR = MAX_COLUMNS
# Terms are by card and link. Ranks that no card has are free for other uses: links of rank 0 name the floors, and
# card 0 the size of the stock.
_TOPS, _ANY_PARENT = 14 * LINKS, 15 * LINKS
Terms: TypeAlias = Record
TERMS = fields(of=(KEY, CARDS * LINKS))


@cache
def random_terms() -> Terms:
    return np.frombuffer(bytearray(hashlib.shake_128(b"spidersolve").digest(TERMS.itemsize)), TERMS)[0]


@kernel
def compute_key(game: Game, terms: Terms, position: Position, symmetry: bool, key: Key) -> None:
    key.low = key.high = 0
    _add(key, terms.of[position.undealt], 1)
    for column in range(game.columns):
        card = face_up(position.top[column])
        if symmetry and game.ranks_only:
            _add(key, _top_term(terms, card, column), 1)
        while card != FLOOR:
            _add(key, _link_term(game, terms, position, symmetry, card, position.below[card], column), 1)
            card = face_up(position.below[card])


@kernel
def shift_key(game: Game, terms: Terms, position: Position, symmetry: bool, move: int, key: Key) -> None:
    """Update a key for a shift. If a run then leaves, it names the moment before, which fixes what follows."""
    card, source, target = card_of(move), source_of(move), target_of(move)
    link, tail, covered = position.below[card], position.top[source], position.top[target]
    _add(key, _link_term(game, terms, position, symmetry, card, link, source), -1)
    _add(key, _link_term(game, terms, position, symmetry, card, covered, target), 1)
    if symmetry and game.ranks_only:
        _add(key, _top_term(terms, tail, source), -1)
        _add(key, _top_term(terms, link, source), 1)
        _add(key, _top_term(terms, covered, target), -1)
        _add(key, _top_term(terms, tail, target), 1)


@kernel
def _link_term(game: Game, terms: Terms, position: Position, symmetry: bool, card: int, link: int, column: int) -> Key:
    if symmetry and game.ranks_only:
        if is_parent(card, link):
            return terms.of[_ANY_PARENT]
        card, link = rank(card) if link == FLOOR else card, link & (HIDDEN | 15)
    elif symmetry and column >= position.undealt:
        column = _SHARED_FLOOR
    return terms.of[card * LINKS + (16 * column if link == FLOOR else link)]


@kernel
def _top_term(terms: Terms, card: int, column: int) -> Key:
    return terms.of[_TOPS + 16 * column + rank(card)]


@kernel
def _add(key: Key, term: Key, sign: int) -> None:
    key.low += uint64(sign) * term.low
    key.high += uint64(sign) * term.high


@kernel
def has_room(table: Array, keys: int) -> bool:
    return keys <= len(table) * FULLEST


@kernel
def home(table: Array, high: Bits) -> int:
    return int(scale(high, len(table)))


@kernel
def insert(table: Array, key: Key) -> bool:
    """Add a key to a table that has room, and say whether it is new."""
    low, high = key.low | uint64(1), key.high
    index = home(table, high)
    while table[index].low:
        if table[index].low == low and table[index].high == high:
            return False
        index = index + 1 if index + 1 < len(table) else 0
    table[index].low, table[index].high = low, high
    return True


@entry
def transfer(keys: Array, table: Array) -> None:
    """Add the used slots of a smaller table."""
    for index in range(len(keys)):
        if keys[index].low:
            insert(table, keys[index])
