"""All that one blind player keeps while it plays."""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.network import JUDGE
from solver.engine.blind.planner import MAX_PLAN, PLAN, SEARCH
from solver.engine.blind.strengths import STRENGTHS, Strength
from solver.engine.core.jit import Record, fields
from solver.game.rules import MAX_COLUMNS

MAX_LINE = 4 * MAX_PLAN
MAX_CANDIDATES = max(strength.candidates for strength in STRENGTHS.values())
SPACE_COUNTS = 4
EXIT_KINDS = (MAX_COLUMNS + 1) * SPACE_COUNTS  # see `exit_kind`
Candidate: TypeAlias = Record
CANDIDATE = fields(exit=np.int64, chance=np.int64)  # in a race
Mind: TypeAlias = Record
MIND = fields(
    judge=JUDGE,  # first, so that rows of weights start on cache lines
    strength=fields(**dict.fromkeys(Strength._fields, np.int64)),
    search=SEARCH,
    reply=SEARCH,  # for looking past an exit
    candidates=(CANDIDATE, MAX_CANDIDATES),
    spare=CANDIDATE,
    handicaps=(np.int64, EXIT_KINDS),
    plan=PLAN,
    length=np.int64,
    line=(np.int32, MAX_LINE),  # the moves played so far
)
