"""Machine operations that numba does not expose. Each is generic LLVM, so it compiles for any processor."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))


def operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a kernel operation of `emit(builder, *values)`. Arrays arrive as addresses, and integers as 64 bits."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            kinds, values = signature.args[0], cgutils.unpack_tuple(builder, packed[0])  # type: ignore[no-untyped-call]
            return emit(builder, *(_lower(context, builder, *pair) for pair in zip(kinds, values, strict=True)))

        def declare(typing: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate  # type: ignore[no-untyped-call]

        return intrinsic(declare)

    return decorate


def _lower(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    return value if isinstance(kind, types.Record) else context.cast(builder, value, kind, types.int64)


@operation(types.int64)
def widen(builder: Any, number: Any) -> Any:
    """A plain 64-bit number. A function can call itself only with the very types that it was called with."""
    return number


@operation(types.int64)
def lowest_bit(builder: Any, bits: Any) -> Any:
    """The index of the lowest set bit of a number that has one."""
    return builder.cttz(bits, cgutils.true_bit)


@operation(types.int64)
def highest_bit(builder: Any, bits: Any) -> Any:
    return builder.sub(_I64(63), builder.ctlz(bits, cgutils.true_bit))


@operation(types.int64)
def count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@operation(types.int64)
def scale(builder: Any, fraction: Any, size: Any) -> Any:
    """Map 64 random bits evenly onto range(size), without a division."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(fraction, wide), builder.zext(size, wide))
    return builder.trunc(builder.lshr(product, wide(64)), _I64)


@operation(types.uint64)
def scramble(builder: Any, bits: Any) -> Any:
    """A quick hash. Unlike numba's signed arithmetic, this may overflow."""
    mixed = builder.mul(bits, _I64(0x9E3779B97F4A7C15))
    return builder.mul(builder.xor(mixed, builder.lshr(mixed, _I64(32))), _I64(0xBF58476D1CE4E5B9))


@operation(types.uint64)
def fold_product(builder: Any, one: Any, other: Any) -> Any:
    """The exclusive or of the two halves of a 128-bit product."""
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(one, wide), builder.zext(other, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), _I64)


@operation(types.int64)
def prefetch(builder: Any, item: Any) -> Any:
    """Start loading a record that will be written soon."""
    address = builder.bitcast(item, _I8.as_pointer())
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(1), _I32(3), _I32(1))
    return _I64(0)


def indexer(kind: Any, stride: int | None = None) -> Callable[..., Any]:
    """Make the operation `(address, index)` that gives a record of this kind, in an array that Python keeps alive."""

    @operation(numba.from_dtype(kind))
    def record_at(builder: Any, address: Any, index: Any) -> Any:
        place = builder.add(address, builder.mul(index, _I64(stride or kind.itemsize)))
        return builder.inttoptr(place, ir.ArrayType(_I8, kind.itemsize).as_pointer())

    return record_at


def _copy(typing: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, records: Any) -> None:
        cgutils.raw_memcpy(builder, records[0], records[1], _I64(target.size), 1)  # type: ignore[no-untyped-call]

    return (types.void(target, source), generate) if target.size == source.size else None


# Copy one record over another: copy(target, source). Numba's own assignment moves a byte at a time.
copy: Callable[..., None] = intrinsic(_copy)


# The rest work on sixteen cards at once, one for each column. A card's low four bits are its rank.


@operation(types.int64)
def columns_of_rank(builder: Any, cards: Any, rank: Any) -> Any:
    """A bit for each column whose card has this rank."""
    return _mask(builder, builder.icmp_unsigned("==", _ranks(builder, cards), _spread(builder, rank, _I8)))


@operation(types.int64)
def rank_set(builder: Any, cards: Any) -> Any:
    """A bit for each rank among the cards."""
    return builder.zext(call_llvm(builder, "llvm.vector.reduce.or.v16i32", _I32, _rank_bits(builder, cards)), _I64)


@operation(types.int64)
def columns_spanning(builder: Any, lows: Any, highs: Any, ranks: Any) -> Any:
    """A bit for each column that has one of a set of ranks between its low card and its high card, inclusive."""
    high = _rank_bits(builder, highs)
    spans = builder.sub(builder.add(high, high), _rank_bits(builder, lows))
    shared = builder.and_(spans, _spread(builder, ranks, _I32))
    return _mask(builder, builder.icmp_unsigned("!=", shared, _spread(builder, _I64(0), _I32)))


@operation(types.int64)
def columns_among(builder: Any, values: Any, members: Any) -> Any:
    """A bit for each column whose byte is in a set of numbers below 64."""
    wide = ir.VectorType(_I64, LANES)
    shifted = builder.lshr(_spread(builder, members, _I64), builder.zext(_load(builder, values), wide))
    return _mask(builder, builder.trunc(shifted, ir.VectorType(ir.IntType(1), LANES)))


@operation(types.int64)
def least_column(builder: Any, values: Any, columns: Any) -> Any:
    """Among a set of columns, the leftmost whose byte is least."""
    wide = ir.VectorType(_I16, LANES)
    scaled = builder.shl(builder.zext(_load(builder, values), wide), _spread(builder, _I64(4), _I16))
    among = builder.bitcast(builder.trunc(columns, _I16), ir.VectorType(ir.IntType(1), LANES))
    keys = builder.select(among, builder.or_(scaled, wide(list(range(LANES)))), _spread(builder, _I64(-1), _I16))
    return builder.and_(builder.zext(call_llvm(builder, "llvm.vector.reduce.umin.v16i16", _I16, keys), _I64), _I64(15))


def _load(builder: Any, values: Any) -> Any:
    return builder.load(builder.bitcast(values, ir.VectorType(_I8, LANES).as_pointer()), align=1)


def _ranks(builder: Any, cards: Any) -> Any:
    return builder.and_(_load(builder, cards), _spread(builder, _I64(15), _I8))


def _rank_bits(builder: Any, cards: Any) -> Any:
    ranks = builder.zext(_ranks(builder, cards), ir.VectorType(_I32, LANES))
    return builder.shl(_spread(builder, _I64(1), _I32), ranks)


def _spread(builder: Any, number: Any, lane: Any) -> Any:
    blank = ir.VectorType(lane, LANES)(ir.Undefined)
    first = builder.insert_element(blank, builder.trunc(number, lane), _I32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_I32, LANES)(None))


def _mask(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, _I16), _I64)


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)  # type: ignore[no-untyped-call]
    return builder.call(function, arguments)
