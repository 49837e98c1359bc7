"""The network's arithmetic. A layer is one vector, which stays in registers while rows of weights are added to it."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from solver.engine.core.intrinsics import call_llvm, operation

UNITS, POOLS, SECOND_UNITS = 64, 3, 32
SUBJECTS = 160
FIRST_SCALE, SECOND_SCALE, OUTPUT_SCALE = 512, 4096, 1024  # what a weight of 1 is in each layer
CEILING = 5  # of a unit of the first layer, so that twelve columns add up within 16 bits
TOTAL_SHARE = 4  # The total over the columns is divided by this, to be of a size with the other pools.

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _LAYER, _SECOND_LAYER = ir.VectorType(_I8, 32), ir.VectorType(_I16, UNITS), ir.VectorType(_I32, SECOND_UNITS)
TOTAL, PEAK, TABLE = range(POOLS)
_RUNNING_SUMS = 3


@operation(types.void)
def keep_nearest(builder: Any, table: Any, column: Any) -> None:
    for part in range(SUBJECTS // _BYTES.count):
        nearest = _greater(builder, _load(builder, table, _BYTES, part), _load(builder, column, _BYTES, part))
        _store(builder, nearest, table, part)


@operation(types.void)
def forget_nearest(builder: Any, table: Any) -> None:
    for part in range(SUBJECTS // _BYTES.count):
        _store(builder, _BYTES(None), table, part)


@operation(types.void)
def sum_rows(builder: Any, sums: Any, rows: Any, chosen: Any, count: Any) -> None:
    _store(builder, _add_rows(builder, _LAYER(None), rows, chosen, count), sums)


@operation(types.void)
def start_pools(builder: Any, pools: Any, table: Any) -> None:
    _store(builder, _LAYER(None), pools, TOTAL)
    _store(builder, _LAYER(None), pools, PEAK)
    _store(builder, _clip(builder, _load(builder, table)), pools, TABLE)


@operation(types.void)
def pool_column(builder: Any, pools: Any, table: Any, sums: Any, rows: Any, chosen: Any, count: Any) -> None:
    """Count in a column's units, which are the table's sums, its own sums and some more rows."""
    start = builder.add(_load(builder, table), _load(builder, sums))
    units = _clip(builder, _add_rows(builder, start, rows, chosen, count))
    _store(builder, builder.add(_load(builder, pools, _LAYER, TOTAL), units), pools, TOTAL)
    _store(builder, _greater(builder, _load(builder, pools, _LAYER, PEAK), units), pools, PEAK)


@operation(types.void)
def second_layer(builder: Any, units: Any, pools: Any, weights: Any) -> None:
    """The weights are laid out by pair of inputs, unit and input, since processors multiply and add such pairs."""
    _store(builder, builder.udiv(_load(builder, pools, _LAYER, TOTAL), _LAYER(TOTAL_SHARE)), pools, TOTAL)
    # Several sums let the products overlap in time.
    totals = [cgutils.alloca_once_value(builder, _SECOND_LAYER(None)) for _ in range(_RUNNING_SUMS)]  # type: ignore[no-untyped-call]
    with cgutils.for_range_slice(builder, _I64(0), _I64(POOLS * UNITS // 2), _I64(_RUNNING_SUMS)) as (first, _):
        for offset, total in enumerate(totals):
            products = _weigh_pair(builder, pools, weights, builder.add(first, _I64(offset)))
            builder.store(builder.add(builder.load(total), products), total)
    positive = _greater(builder, reduce(builder.add, map(builder.load, totals)), _SECOND_LAYER(None))
    _store(builder, builder.udiv(positive, _SECOND_LAYER(SECOND_SCALE)), units)


@operation(types.int64)
def weigh(builder: Any, units: Any, weights: Any) -> Any:
    row = builder.sext(_load(builder, weights, ir.VectorType(_I16, SECOND_UNITS)), _SECOND_LAYER)
    products = builder.mul(_load(builder, units, _SECOND_LAYER), row)
    return builder.sext(call_llvm(builder, f"llvm.vector.reduce.add.v{SECOND_UNITS}i32", _I32, products), _I64)


def _weigh_pair(builder: Any, pools: Any, weights: Any, index: Any) -> Any:
    narrow, wide = (ir.VectorType(lane, 2 * SECOND_UNITS) for lane in (_I16, _I32))
    pair = _load(builder, pools, ir.VectorType(_I32, 1), index)
    inputs = builder.bitcast(_pick(builder, pair, [0] * SECOND_UNITS), narrow)
    products = builder.mul(builder.sext(inputs, wide), builder.sext(_load(builder, weights, narrow, index), wide))
    return builder.add(*(_pick(builder, products, range(first, 2 * SECOND_UNITS, 2)) for first in (0, 1)))


def _add_rows(builder: Any, start: Any, rows: Any, chosen: Any, count: Any) -> Any:
    total = cgutils.alloca_once_value(builder, start)  # type: ignore[no-untyped-call]
    with cgutils.for_range(builder, count) as loop:
        number = builder.zext(builder.load(builder.gep(chosen, [loop.index])), _I64)
        builder.store(builder.add(builder.load(total), _load(builder, rows, _LAYER, number)), total)
    return builder.load(total)


def _clip(builder: Any, layer: Any) -> Any:
    positive, ceiling = _greater(builder, layer, _LAYER(None)), _LAYER(CEILING * FIRST_SCALE)
    return builder.select(builder.icmp_signed("<", positive, ceiling), positive, ceiling)


def _greater(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.icmp_signed(">", one, other), one, other)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _load(builder: Any, address: Any, kind: Any = _LAYER, index: Any = 0) -> Any:
    return builder.load(_place(builder, address, kind, index), align=1)


def _store(builder: Any, vector: Any, address: Any, index: int = 0) -> None:
    builder.store(vector, _place(builder, address, vector.type, index), align=1)


def _place(builder: Any, address: Any, kind: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(address, kind.as_pointer()), [_I64(index) if isinstance(index, int) else index])
