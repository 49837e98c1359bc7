"""The fitted judgement of a view: a small network over its `facts`.

    table's facts  ──► sums ───────────────────────────────────► clip ──┐
                        │                         ┌─► total of columns ─┼─► second layer ──► outputs
    column's facts ──► sums ──► clip, for each ───┴─► peak of columns ──┘

So each column is judged as a whole, and in the light of the table. Two outputs are log-odds of a win, for playing on
and for dealing now. The third says how soon the planner should look at a position. All arithmetic is in whole numbers,
so a value is the same on every machine and in any order of adding.
"""

from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from solver.engine.blind.digging import DIGGING, describe_digging
from solver.engine.blind.facts import FACTS, FEATURES, add_fact
from solver.engine.blind.features import (
    COLUMN,
    OUTLINE,
    Column,
    add_answers,
    add_outline,
    clear_outline,
    describe_column,
    describe_table,
    find_answers,
)
from solver.engine.blind.vectors import (
    FIRST_SCALE,
    OUTPUT_SCALE,
    POOLS,
    SECOND_UNITS,
    SUBJECTS,
    UNITS,
    pool_column,
    second_layer,
    start_pools,
    sum_rows,
    weigh,
)
from solver.engine.blind.view import View
from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Array, Record, fields, kernel, record
from solver.engine.core.position import Game, Position
from solver.engine.core.presets import nearest_preset
from solver.game.rules import MAX_COLUMNS, PRESETS, Rules

LOGIT = FIRST_SCALE * OUTPUT_SCALE  # the value of one unit of log-odds
PLAY_ON, DEAL_NOW, PROMISE = range(OUTPUTS := 3)
WEIGHTS = Path(__file__).with_name("weights")

CERTAIN, _STEPS, _LIMIT = 2**30, 256, 16  # Chances are whole numbers too, so that they add up alike on any machine.
_LOG_ODDS = np.arange(-_LIMIT * _STEPS, _LIMIT * _STEPS + 1) / _STEPS
_CHANCES = np.round(CERTAIN / (1 + np.exp(-_LOG_ODDS))).astype(np.int64)

Network: TypeAlias = Record
NETWORK = fields(
    first=(np.int16, (FEATURES, UNITS)),
    second=(np.int16, (POOLS * UNITS // 2, SECOND_UNITS, 2)),
    outputs=(np.int16, (OUTPUTS, SECOND_UNITS)),
)

# A move changes two columns, and the same columns keep coming back, so each column's share of the sums is remembered.
_REMEMBERED = 64
_MEMORY = fields(sums=(np.int16, UNITS), key=np.uint64, column=COLUMN)
Judge: TypeAlias = Record
JUDGE = fields(
    network=NETWORK,
    table_sums=(np.int16, UNITS),
    pools=(np.int16, (POOLS, UNITS)),
    second_units=(np.int32, SECOND_UNITS),
    memory=(_MEMORY, (MAX_COLUMNS, _REMEMBERED)),
    table=OUTLINE,
    digging=DIGGING,
    answers=(np.uint8, SUBJECTS),
    facts=FACTS,
    judged=np.int64,  # positions so far
)


@cache
def network_for(rules: Rules) -> Network:
    """The network of the preset that is most like this game."""
    network = record(NETWORK)
    with np.load(WEIGHTS / f"{nearest_preset(rules, PRESETS)}.npz") as weights:
        for layer in weights:
            network[layer] = weights[layer]
    return network


@kernel
def evaluate(game: Game, view: View, position: Position, keys: Array, cards: int, judge: Judge, values: Array) -> None:
    """Write the outputs for a position whose columns have these keys, and hold this many cards."""
    facts, rows = judge.facts, judge.network.first
    judge.judged += 1
    survey(game, view, position, keys, cards, judge)
    sum_rows(judge.table_sums, rows, facts.features, facts.count)
    start_pools(judge.pools, judge.table_sums)
    for index in range(game.columns):
        memory, facts.count = _memory_of(judge, keys, index), 0
        add_surroundings(judge, index, memory.column)
        pool_column(judge.pools, judge.table_sums, memory.sums, rows, facts.features, facts.count)
    second_layer(judge.second_units, judge.pools, judge.network.second)
    for output in range(OUTPUTS):
        values[output] = weigh(judge.second_units, judge.network.outputs[output])


@kernel
def survey(game: Game, view: View, position: Position, keys: Array, cards: int, judge: Judge) -> None:
    """Have each column in memory, the answers to their questions, and the table's facts."""
    facts = judge.facts
    clear_outline(judge.table)
    for index in range(game.columns):
        memory = _memory_of(judge, keys, index)
        if memory.key != keys[index]:
            memory.key = keys[index]
            describe_column(game, view, position, index, memory.column, facts)
            sum_rows(memory.sums, judge.network.first, facts.features, facts.count)
        add_outline(judge.table, memory.column.outline)
        copy(judge.digging.piles[index], memory.column.piles)
    find_answers(game, view, judge.table, judge.answers)
    describe_table(game, view, position, judge.table, cards, facts)
    describe_digging(game, view, position, judge.digging, facts)


@kernel
def add_surroundings(judge: Judge, index: int, column: Column) -> None:
    """Add a column's facts that depend on the rest of the position just surveyed."""
    add_fact(judge.facts, judge.digging.features[index])
    add_answers(column, judge.answers, judge.facts)


@kernel
def _memory_of(judge: Judge, keys: Array, index: int) -> Record:
    return judge.memory[index, keys[index] % np.uint64(_REMEMBERED)]


@kernel
def chance_of(value: int) -> int:
    """The chance of a win that an output stands for, out of CERTAIN."""
    return int(_CHANCES[min(max(value // (LOGIT // _STEPS) + _LIMIT * _STEPS, 0), len(_CHANCES) - 1)])
