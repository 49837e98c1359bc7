"""The fitted judgement of a view: a network with one hidden layer, over the facts of `features`.

It has two outputs, both log-odds of a win: for playing on, and for dealing now. All arithmetic is in whole numbers, so
a value is the same on every machine and in any order of adding.
"""

from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from solver.engine.blind.features import FACTS, FEATURES, OUTLINE, describe_column, describe_table
from solver.engine.blind.view import View
from solver.engine.core.intrinsics import call_llvm, copy, operation
from solver.engine.core.jit import Array, Record, fields, kernel, record
from solver.engine.core.position import Game, Position
from solver.engine.core.presets import nearest_preset
from solver.game.rules import MAX_COLUMNS, PRESETS, Rules

UNITS = 64
INPUT_SCALE, OUTPUT_SCALE = 512, 1024
LOGIT = INPUT_SCALE * OUTPUT_SCALE  # the value of one unit of log-odds
PLAY_ON, DEAL_NOW = range(2)
WEIGHTS = Path(__file__).with_name("weights")

Network: TypeAlias = Record
NETWORK = fields(inputs=(np.int16, (FEATURES, UNITS)), outputs=(np.int16, (2, UNITS)))

# A move changes two columns, and the same columns keep coming back, so each column's share of the sums is remembered.
_REMEMBERED = 32
_COLUMN = fields(sums=(np.int16, UNITS), key=np.uint64, outline=OUTLINE)
Judge: TypeAlias = Record
JUDGE = fields(
    network=NETWORK,
    sums=(np.int16, UNITS),
    columns=(_COLUMN, (MAX_COLUMNS, _REMEMBERED)),
    outlines=(OUTLINE, MAX_COLUMNS),
    facts=FACTS,
    judged=np.int64,  # positions so far
)


@cache
def network_for(rules: Rules) -> Network:
    """The network of the preset that is most like this game."""
    network = record(NETWORK)
    with np.load(WEIGHTS / f"{nearest_preset(rules, PRESETS)}.npz") as weights:
        network.inputs, network.outputs = weights["inputs"], weights["outputs"]
    return network


@kernel
def evaluate(game: Game, view: View, position: Position, keys: Array, cards: int, judge: Judge, values: Array) -> None:
    """Write both values of a position whose columns have these keys, and hold this many cards."""
    facts, inputs = judge.facts, judge.network.inputs
    judge.judged += 1
    _clear(judge.sums)
    for index in range(game.columns):
        column = judge.columns[index, keys[index] % np.uint64(_REMEMBERED)]
        if column.key != keys[index]:
            column.key, facts.count = keys[index], 0
            describe_column(game, view, position, index, column.outline, facts)
            _clear(column.sums)
            _add_rows(column.sums, inputs, facts.features, facts.count)
        _add(judge.sums, column.sums)
        copy(judge.outlines[index], column.outline)
    facts.count = 0
    describe_table(game, view, position, judge.outlines, cards, facts)
    _add_rows(judge.sums, inputs, facts.features, facts.count)
    for output in (PLAY_ON, DEAL_NOW):
        values[output] = _weigh_positive(judge.sums, judge.network.outputs[output])


# The hidden layer as one vector, which stays in registers while rows are added to it.
_LAYER, _WIDE_LAYER = (ir.VectorType(ir.IntType(bits), UNITS) for bits in (16, 32))


def _layer(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, _LAYER.as_pointer())


def _load(builder: Any, address: Any) -> Any:
    return builder.load(_layer(builder, address), align=2)


def _store(builder: Any, layer: Any, address: Any) -> None:
    builder.store(layer, _layer(builder, address), align=2)


@operation(types.void)
def _clear(builder: Any, sums: Any) -> None:
    _store(builder, _LAYER(None), sums)


@operation(types.void)
def _add(builder: Any, sums: Any, other: Any) -> None:
    _store(builder, builder.add(_load(builder, sums), _load(builder, other)), sums)


@operation(types.void)
def _add_rows(builder: Any, sums: Any, rows: Any, chosen: Any, count: Any) -> None:
    total = cgutils.alloca_once_value(builder, _load(builder, sums))  # type: ignore[no-untyped-call]
    with cgutils.for_range(builder, count) as loop:
        number = builder.zext(builder.load(builder.gep(chosen, [loop.index])), count.type)
        row = _load(builder, builder.gep(_layer(builder, rows), [number]))
        builder.store(builder.add(builder.load(total), row), total)
    _store(builder, builder.load(total), sums)


@operation(types.int64)
def _weigh_positive(builder: Any, sums: Any, weights: Any) -> Any:
    layer = _load(builder, sums)
    positive = builder.select(builder.icmp_signed(">", layer, _LAYER(None)), layer, _LAYER(None))
    products = builder.mul(builder.sext(positive, _WIDE_LAYER), builder.sext(_load(builder, weights), _WIDE_LAYER))
    total = call_llvm(builder, f"llvm.vector.reduce.add.v{UNITS}i32", _WIDE_LAYER.element, products)
    return builder.sext(total, ir.IntType(64))
