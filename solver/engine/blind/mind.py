"""All that one blind player keeps while it plays."""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.network import JUDGE
from solver.engine.blind.planner import MAX_PLAN, PLAN, SEARCH
from solver.engine.blind.strengths import Strength
from solver.engine.core.jit import Record, fields

MAX_LINE = 4 * MAX_PLAN
Mind: TypeAlias = Record
MIND = fields(
    strength=fields(**dict.fromkeys(Strength._fields, np.int64)),
    judge=JUDGE,
    search=SEARCH,
    reply=SEARCH,  # for looking past an exit
    plan=PLAN,
    length=np.int64,
    line=(np.int32, MAX_LINE),  # the moves played so far
)
