"""What one attempt of the finder keeps: the positions that it has visited, and the moves that wait."""

from typing import NamedTuple, TypeAlias

import numpy as np

from solver.engine.core import queue
from solver.engine.core.intrinsics import LANES
from solver.engine.core.jit import Array, Record, fields
from solver.engine.core.movegen import MAX_MOVES
from solver.engine.core.position import POSITION
from solver.engine.finder.evaluation import SCORE
from solver.engine.finder.piles import PILES
from solver.engine.prover.deadend import DIGS

ITEMS_PER_NODE = 4  # room for queued moves; any beyond are dropped

Node: TypeAlias = Record
NODE = fields(
    position=POSITION,
    score=SCORE,
    parent=np.int32,
    move=np.int32,
    length=np.int32,
    fits=np.int16,
    idle=np.int16,  # see purposes.py
    # See foresee.py.
    goal=np.int32,  # the cost that digging may get this stage down to
    exit=np.int32,  # the node after the last move that cannot be taken back
    doubt=np.int32,  # of such a node: the visits beyond it, until the bound has been asked
)
Item: TypeAlias = Record
ITEM = fields(  # a move that waits
    parent=np.int32,
    move=np.int32,
    next=np.int32,
    face=np.uint16,  # that it leads to; see boredom.py
    origin=np.uint16,
    boredom=np.int16,  # that is in its priority
    promise=np.int16,  # of a deal; see foresee.py
)
Finder: TypeAlias = Record
FINDER = fields(
    positions=np.int64,
    budget=np.int64,
    nodes=np.int64,  # in use
    items=np.int64,  # in use; a node's deal has the item of the node's own number
    quota=np.int64,
    left=np.int64,  # of the quota
    trust=np.int64,  # in this stage's goals, in sixteenths
    rows=(queue.QUEUE, 2),  # for this stage and the next
    moves=(np.int32, 2 * MAX_MOVES),  # shifts, and piles
    purposes=(np.uint8, 2 * MAX_MOVES),
    row=(np.uint8, LANES),  # the next cards to be dealt
    piles=PILES,
    digs=DIGS,
)


class Tree(NamedTuple):
    """The arrays that grow with a search's size."""

    nodes: Array
    items: Array
    seen: Array
    visits: Array
