"""The prover's table of positions that it has reached, and their keys.

A key is the sum of one random 128-bit number for each card's link, and one for the size of the stock. The links
describe the position completely, so two positions differ in some term, and share a key with a chance of 2^-127 (one
bit marks a used slot). Entries are never replaced: a table that fills up ends the search.
"""

import hashlib
from functools import cache

import numpy as np
from numpy import uint64

from solver.engine.intrinsics import scale
from solver.engine.jit import Array, Bits, Record, entry, fields, kernel
from solver.engine.position import CARDS, FLOOR, LINKS, face_up, row_length
from solver.game.rules import MAX_COLUMNS

KEY = fields(low=np.uint64, high=np.uint64)
FULLEST = 0.75
_SHARED_FLOOR = MAX_COLUMNS
# No card has rank 0, so the links with that rank are free to name the floor of each column, and card 0 the stock.
TERMS = fields(of=(KEY, CARDS * LINKS))


@cache
def random_terms() -> Record:
    return np.frombuffer(bytearray(hashlib.shake_128(b"spidersolve").digest(TERMS.itemsize)), TERMS)[0]


@kernel
def distinct_columns(game: Record, position: Record, symmetry: bool) -> int:
    """How many columns, from the left, a key tells apart.

    Cut: columns that the stock will never reach are interchangeable. The rules name a column only when dealing onto
    it, so swapping two such columns maps each line from one position onto a line from the other. Their floors share a
    name.
    """
    return row_length(game, position) if symmetry else int(game.columns)


@kernel
def term(terms: Record, card: int, link: int, column: int, distinct: int) -> Record:
    floor = 16 * (column if column < distinct else _SHARED_FLOOR)
    return terms.of[card * LINKS + (floor if link == FLOOR else link)]


@kernel
def compute_key(game: Record, terms: Record, position: Record, symmetry: bool, key: Record) -> None:
    distinct = distinct_columns(game, position, symmetry)
    low, high = terms.of[position.undealt].low, terms.of[position.undealt].high
    for column in range(game.columns):
        card = face_up(position.top[column])
        while card != FLOOR:
            part = term(terms, card, position.below[card], column, distinct)
            low, high, card = low + part.low, high + part.high, face_up(position.below[card])
    key.low, key.high = low, high


@kernel
def has_room(table: Array, keys: int) -> bool:
    return keys <= len(table) * FULLEST


@kernel
def home(table: Array, high: Bits) -> int:
    return int(scale(high, len(table)))


@kernel
def insert(table: Array, key: Record) -> bool:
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
