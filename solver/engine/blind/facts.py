"""What the network can be told: numbered facts, in families. Each has a row of weights, so their order is fixed.

A *piece* is a stretch of a column that could be part of a finished run, and its *footing* is what it lies on. A *pile*
is a stretch of pieces in unbroken order of rank. No fact names a suit or a column, so each stands for all of them.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.view import View
from solver.engine.core.jit import Array, Bits, Record, fields, kernel
from solver.engine.core.position import Game, Position
from solver.game.rules import MAX_CARDS

ASKING_PIECES = 8  # of a column, from the top
MAX_QUESTIONS = 4 * ASKING_PIECES
Facts: TypeAlias = Record
FACTS = fields(count=np.int64, features=(np.uint16, 5 * MAX_CARDS + MAX_QUESTIONS + 3))  # enough for any one column

_RANKS, ROWS, PLACES, FOOTINGS, NEARNESS, AMOUNTS = 14, 6, 6, 7, 5, 6
_CARD_ANSWER, _RANK_ANSWER = (3, NEARNESS), (3, AMOUNTS, NEARNESS)  # see `find_answers`
FAMILIES: list[Array] = []


def _family(*shape: int) -> Array:
    """Fresh feature numbers, one for each combination of a few small counts."""
    first = sum(family.size for family in FAMILIES)
    FAMILIES.append(np.arange(first, first + np.prod(shape), dtype=np.uint16).reshape(shape))
    return FAMILIES[-1]


PIECE_SPAN = _family(3, _RANKS, _RANKS)
PIECE_FOOTING = _family(_RANKS, FOOTINGS, 3)
PIECE_BURIAL = _family(_RANKS, 4, 3)
PIECE_ORDER = _family(PLACES, FOOTINGS, 3, 3)
KING_COVERS = _family(6, 2, 4)
COLUMN_DEPTH = _family(7, 10)
COLUMN_BREAKS = _family(3, 7, 7)
COLUMN_TOP = _family(2, 2, 4, 3)
PARENT_RANK = _family(PLACES, 3, *_RANK_ANSWER)
PARENT_CARD = _family(PLACES, 3, *_CARD_ANSWER)
CHILD_RANK = _family(3, *_RANK_ANSWER)
CHILD_CARD = _family(PLACES, 2, *_CARD_ANSWER)
RANK_WELCOME = _family(2, AMOUNTS, NEARNESS, NEARNESS)
RANK_SUPPLY = _family(_RANKS, AMOUNTS, 5)
SUIT_SHOWING = _family(4, _RANKS, 2)
SUIT_BUILT = _family(4, _RANKS)
STAGE_SPACES = _family(ROWS, 6, 2)
STAGE_HIDDEN = _family(ROWS, 32)
STAGE_PIECES = _family(ROWS, 24)
STAGE_CARDS = _family(ROWS, 16)
LUCK = _family(2, 3, 13)
COLUMN_DUG = _family(2, 4, 3, 3, 2, 3)
STAGE_DUG = _family(ROWS, 3, 4, 4)
DUG_LUCK = _family(3, 3, 13)
FEATURES = sum(family.size for family in FAMILIES)


@kernel
def add_fact(facts: Facts, feature: int) -> None:
    facts.features[facts.count] = feature
    facts.count += 1


@kernel
def rows_left(game: Game, position: Position) -> int:
    return int(min((position.undealt + game.columns - 1) // game.columns, ROWS - 1))


@kernel
def twelfths_unseen(game: Game, view: View, ranks: Bits) -> int:
    """The share of the unseen cards that have a rank in this set."""
    cards = 0
    for value in range(1, game.king + 1):
        cards += np.int64(view.unseen_of_rank[value]) * ((ranks >> value) & 1)
    return int(12 * cards // max(view.unseen_count, 1))
