"""All that one blind player keeps while it plays."""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.network import JUDGE
from solver.engine.blind.planner import MAX_PLAN, PLAN, SEARCH
from solver.engine.blind.strengths import STRENGTHS, Strength
from solver.engine.blind.view import KINDS
from solver.engine.core.jit import Record, fields

MAX_LINE = 4 * MAX_PLAN
MAX_CANDIDATES = max(strength.candidates for strength in STRENGTHS.values())
# An exit in a race: the sum of its chances so far, and its chance after each kind of card that it has shown.
Candidate: TypeAlias = Record
CANDIDATE = fields(exit=np.int64, total=np.int64, by_card=(np.int32, KINDS))
Mind: TypeAlias = Record
MIND = fields(
    judge=JUDGE,  # first, so that rows of weights start on cache lines
    strength=fields(**dict.fromkeys(Strength._fields, np.int64)),
    search=SEARCH,
    reply=SEARCH,  # for looking past an exit
    candidates=(CANDIDATE, MAX_CANDIDATES),
    spare=CANDIDATE,
    plan=PLAN,
    length=np.int64,
    line=(np.int32, MAX_LINE),  # the moves played so far
)
