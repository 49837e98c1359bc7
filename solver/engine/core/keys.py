"""Keys: 128 bits that tell positions apart.

A column's *sum* adds up a random number for each of its cards, by its height, its name and whether it is face down, and
one for the column's own name. A key adds up a scramble of each column's sum, and a number for the size of the stock.
A shift changes two sums. What shares a name is one of three *likenesses*:

- EXACT: nothing.
- IDENTICAL: the copies of a card. Nobody could tell two such positions apart, so this is no cut.
- SYMMETRIC, which is a cut: also suits where no rule asks for them, and the columns that the stock will never reach.
  The rules name a column only when dealing onto it, so swapping two such columns maps each line from one position onto
  a line from the other.
"""

import hashlib
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy import uint64

from solver.engine.core.intrinsics import fold_product
from solver.engine.core.jit import Record, fields, kernel
from solver.engine.core.position import (
    FLOOR,
    LINKS,
    SYMMETRIC,
    Game,
    Position,
    card_of,
    count_cards,
    count_of,
    face_up,
    source_of,
    target_of,
)
from solver.game.rules import MAX_CARDS, MAX_COLUMNS

Key: TypeAlias = Record
KEY = fields(low=np.uint64, high=np.uint64)
Sums: TypeAlias = Record
SUMS = fields(of=(KEY, MAX_COLUMNS), scrambled=(KEY, MAX_COLUMNS), heights=(np.int64, MAX_COLUMNS), key=KEY, trial=KEY)
Terms: TypeAlias = Record
TERMS = fields(card=(KEY, MAX_CARDS * LINKS), column=(KEY, MAX_COLUMNS + 1), stock=(KEY, MAX_CARDS), offset=KEY)


@cache
def random_terms() -> Terms:
    return np.frombuffer(bytearray(hashlib.shake_128(b"spidersolve").digest(TERMS.itemsize)), TERMS)[0]


@kernel
def compute_key(game: Game, terms: Terms, position: Position, likeness: int, sums: Sums) -> None:
    """Fill in `sums`, and with them `sums.key`."""
    _set(sums.key, terms.stock[position.undealt])
    for column in range(game.columns):
        is_alike = likeness == SYMMETRIC and column >= position.undealt
        _set(sums.of[column], terms.column[MAX_COLUMNS if is_alike else column])
        sums.heights[column] = height = count_cards(position, column)
        link = position.top[column]
        while link != FLOOR:
            height -= 1
            _add(sums.of[column], _term(game, terms, likeness, height, link), 1)
            link = position.below[face_up(link)]
        _scramble(terms, sums.of[column], sums.scrambled[column])
        _add(sums.key, sums.scrambled[column], 1)


@kernel
def key_after(game: Game, terms: Terms, position: Position, likeness: int, sums: Sums, move: int, key: Key) -> None:
    """Write the key after a shift. If a run then leaves, it names the moment before, which fixes what follows."""
    source, target, count, trial = source_of(move), target_of(move), count_of(move), sums.trial
    _set(key, sums.key)
    for column, sign in ((source, -1), (target, 1)):
        _set(trial, sums.of[column])
        card, height = position.top[source], sums.heights[column] + (count if sign > 0 else 0)
        for _ in range(count):
            height -= 1
            _add(trial, _term(game, terms, likeness, height, card), sign)
            card = position.below[card]
        under = position.below[card_of(move)]
        if sign < 0 and under != face_up(under):
            _add(trial, _term(game, terms, likeness, height - 1, under), -1)
            _add(trial, _term(game, terms, likeness, height - 1, face_up(under)), 1)
        _scramble(terms, trial, trial)
        _add(key, trial, 1)
        _add(key, sums.scrambled[column], -1)


@kernel
def _term(game: Game, terms: Terms, likeness: int, height: int, link: int) -> Key:
    return terms.card[uint64(height * LINKS + game.name_of[uint64(likeness), uint64(link)])]


@kernel
def _scramble(terms: Terms, total: Key, result: Key) -> None:
    """Without this, columns that swap cards at equal heights would keep their key."""
    low, high = total.low, total.high
    result.low, result.high = fold_product(low, high), fold_product(low ^ terms.offset.low, high ^ terms.offset.high)


@kernel
def _set(key: Key, term: Key) -> None:
    key.low, key.high = term.low, term.high


@kernel
def _add(key: Key, term: Key, sign: int) -> None:
    key.low += uint64(sign) * term.low
    key.high += uint64(sign) * term.high
