"""The formats' spelling on a batch. Here text goes to an array, in UTF-8."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from solver.engine.core.jit import Array, adopt, entry, fields, record
from solver.engine.core.rows import join_rows, row, split_rows
from solver.formats import spelling
from solver.formats.spelling import (
    WORDS,
    Out,
    Spelling,
    put,
    put_word,
    spell_csv,
    spell_json,
    spell_narration,
    spell_piles,
)

adopt(spelling, but=(put, put_word))

_SPELLINGS = (spell_piles, spell_json, spell_csv, spell_narration)
_OUT = fields(address=np.int64)  # of the next byte to write
_GROWTH = 16  # No entry takes more bytes of text than this, for each of its own.
_WORD = 8  # Bytes are written this many at a time, so some spill past the text.
_BYTE, _LONG = ir.IntType(8), ir.IntType(64)


def spell_each(spell: Spelling, rows: list[bytes]) -> list[bytes]:
    entries, entry_ends = join_rows(rows)
    text, ends, out = np.empty(_GROWTH * len(entries) + _WORD, np.uint8), np.empty_like(entry_ends), record(_OUT)
    out.address = text.ctypes.data
    _spell_each(_SPELLINGS.index(spell), entries, entry_ends, out, ends)
    return split_rows(text, ends)


@entry
def _spell_each(which: int, entries: Array, entry_ends: Array, out: Out, ends: Array) -> None:
    start = out.address
    for index in range(len(ends)):
        one = row(entries, entry_ends, index)
        if which == 0:
            spell_piles(out, one)
        elif which == 1:
            spell_json(out, one)
        elif which == 2:
            spell_csv(out, one)
        else:
            spell_narration(out, one)
        ends[index] = out.address - start


def _type_put(context: Any) -> Any:
    return lambda out, text: types.void if isinstance(text, types.StringLiteral) else None


def _type_put_word(context: Any) -> Any:
    return lambda out, words, index: types.void if isinstance(words, types.StringLiteral) else None


def _put(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    text = signature.args[1].literal_value.encode()
    padded = bytearray(text + bytes(-len(text) % _WORD))
    return _write(context, builder, values[0], ir.VectorType(_BYTE, len(padded))(list(padded)), _LONG(len(text)))


def _put_word(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Each word is padded, and ends in its length."""
    words = [word.encode() for word in WORDS[signature.args[1].literal_value]]
    table = b"".join(word.ljust(_WORD - 1) + bytes([len(word)]) for word in words)
    start = builder.bitcast(context.insert_const_bytes(builder.module, table), ir.VectorType(_BYTE, _WORD).as_pointer())
    word = builder.load(builder.gep(start, [context.cast(builder, values[2], signature.args[2], types.int64)]), align=1)
    return _write(
        context, builder, values[0], word, builder.zext(builder.extract_element(word, _LONG(_WORD - 1)), _LONG)
    )


def _write(context: Any, builder: Any, out: Any, text: Any, length: Any) -> Any:
    field = builder.bitcast(out, _LONG.as_pointer())
    address = builder.load(field)
    builder.store(text, builder.inttoptr(address, text.type.as_pointer()), align=1)
    builder.store(builder.add(address, length), field)
    return context.get_dummy_value()


type_callable(put)(_type_put)
type_callable(put_word)(_type_put_word)
lower_builtin(put, types.Record, types.StringLiteral)(_put)  # type: ignore[no-untyped-call]
lower_builtin(put_word, types.Record, types.StringLiteral, types.Integer)(_put_word)  # type: ignore[no-untyped-call]
