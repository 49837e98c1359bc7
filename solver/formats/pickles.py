"""The data in Python pickles, read without `pickle`, which would import and call whatever a file names."""

import io
from collections.abc import Iterator
from typing import Any

_DICTS = ("EMPTY_DICT", "NEWOBJ", "NEWOBJ_EX", "OBJ", "INST", "REDUCE")
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}


def read_pickles(data: bytes) -> Iterator[Any]:
    """Each value that one Pickler wrote. An object comes as the dict of its attributes, and a tuple as a list.

    Damage raises ValueError, LookupError, TypeError or AttributeError.
    """
    from pickletools import genops, markobject

    stream, memo = io.BytesIO(data), dict[object, Any]()
    while True:
        stack: list[Any] = []
        marks: list[int] = []
        for opcode, argument, _ in genops(stream):
            name, takes = opcode.name, opcode.stack_before
            if name == "MARK":
                marks.append(len(stack))
            elif name == "MEMOIZE" or name.endswith("PUT"):
                memo[len(memo) if argument is None else argument] = stack[-1]
            elif name.endswith("GET"):
                stack.append(memo[argument])
            elif name == "STOP":
                yield stack.pop()
            elif opcode.stack_after:
                start = marks.pop() - takes.index(markobject) if markobject in takes else len(stack) - len(takes)
                stack[start:] = [_result(name, argument, stack[start:])]


def _result(name: str, argument: object, operands: list[Any]) -> Any:
    if name in _DICTS:
        return {}
    if name.startswith("APPEND"):
        operands[0].extend(operands[1:])
    elif name.startswith("SETITEM"):
        pairs = zip(operands[1::2], operands[2::2], strict=True)
        operands[0].update((key, value) for key, value in pairs if isinstance(key, str))
    elif name == "BUILD":
        if isinstance(state := operands[1], dict) and len(state) < 100:  # copying a large one again and again is slow
            operands[0].update(state)
    else:
        return _CONSTANTS.get(name, operands if argument is None else argument)
    return operands[0]
