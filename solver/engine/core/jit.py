"""The project's compiling decorators."""

from collections.abc import Callable, Container
from contextlib import suppress
from inspect import isfunction
from types import ModuleType
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

from solver.engine.core.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
# Kernels see a numpy record as a pointer with named fields, and machine integers of any width as numbers. Each kind
# of record has an alias of its own beside its fields.
Record: TypeAlias = Any
Array: TypeAlias = Any
Bits: TypeAlias = Any

_CACHE_LINE = 64
# Kernels never allocate, so reference counting is off: it costs an atomic operation for each array in each call.
_OPTIONS: dict[str, Any] = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = {"nopython": True, "no_cpython_wrapper": True, **_OPTIONS}


def kernel(function: Function) -> Function:
    """Compile a small function that only other kernels call, into its callers."""
    return cast(Function, _Inner(function, targetoptions={"forceinline": True, **_INNER_OPTIONS}))


def routine(function: Function) -> Function:
    """Compile a large function that only other kernels call, and leave it a call."""
    # Left unsaid, `forceinline` is inherited from whichever caller comes first.
    return cast(Function, _Inner(function, targetoptions={"forceinline": False, **_INNER_OPTIONS}))


def pasted(function: Function) -> Function:
    """Paste a function into its caller before compiling. A level of calls would compile all below it once more."""
    return cast(Function, numba.njit(inline="always")(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each run compiles.
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)


def adopt(module: ModuleType, but: Container[object] = ()) -> None:
    """Let kernels call a module's plain functions. Python goes on running them as they are."""
    for function in vars(module).values():
        if isfunction(function) and function.__module__ == module.__name__ and function not in but:
            register_jitable(**_OPTIONS)(function)


def record(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record, with fields as attributes in Python just as in kernels. It starts on a cache line."""
    memory = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
    return np.frombuffer(memory.data, np.dtype((np.record, dtype)), 1, -memory.ctypes.data % _CACHE_LINE)[0]


def fields(**kinds: Any) -> np.dtype[np.void]:
    """A record type. A field is a scalar type, another record type, or a (type, shape) pair."""
    return np.dtype(list(kinds.items()), align=True)


class _Inner(CPUDispatcher):
    """Takes every small integer as an int64, so that a function compiles once and not once for each width."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = [types.unliteral(kind) for kind in args]  # type: ignore[no-untyped-call]
        wide = [types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind for kind in plain]
        return super().get_call_template(wide, kws)
