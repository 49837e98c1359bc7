"""The project's compiling decorators, and the disk cache behind them."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import CPUDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])
# Kernels see a numpy record as a pointer with named fields, and machine integers of any width as numbers.
Record: TypeAlias = Any
Array: TypeAlias = Any
Bits: TypeAlias = Any

# Kernels never allocate, so reference counting is off: it costs an atomic operation for each array in each call.
_OPTIONS: dict[str, Any] = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = {"nopython": True, "no_cpython_wrapper": True, **_OPTIONS}


def kernel(function: Function) -> Function:
    """Compile a small function that only other kernels call, into its callers."""
    return cast(Function, _Inner(function, targetoptions={"forceinline": True, **_INNER_OPTIONS}))


def routine(function: Function) -> Function:
    """Compile a large function that only other kernels call, and leave it a call."""
    return cast(Function, _Inner(function, targetoptions={**_INNER_OPTIONS}))


def pasted(function: Function) -> Function:
    """Paste a function into its caller before compiling. A level of calls would compile all below it once more."""
    return cast(Function, numba.njit(inline="always")(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    dispatcher = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # No folder is writable, so each run compiles.
        dispatcher._cache = _EngineCache(function)
    return cast(Function, dispatcher)


def record(dtype: np.dtype[np.void]) -> Record:
    """A zeroed record, with fields as attributes in Python just as in kernels."""
    return np.zeros(1, np.dtype((np.record, dtype)))[0]


def fields(**kinds: Any) -> np.dtype[np.void]:
    """A record type. A field is a scalar type, another record type, or a (type, shape) pair."""
    return np.dtype(list(kinds.items()), align=True)


class _Inner(CPUDispatcher):
    """Takes every small integer as an int64, so that a function compiles once and not once for each width."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        plain = [types.unliteral(kind) for kind in args]  # type: ignore[no-untyped-call]
        wide = [types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind for kind in plain]
        return super().get_call_template(wide, kws)


class _EngineCache(FunctionCache):
    """Numba watches only a function's own file. Kernels inline each other, so this cache watches all of them."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file = IndexDataCacheFile(  # type: ignore[no-untyped-call]
            self.cache_path, self._impl.filename_base, sources_digest()
        )

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        if compiled is None:
            _announce_compiling()
        return compiled


@cache
def sources_digest() -> str:
    """A fingerprint of the kernels, and of the game constants that they freeze."""
    package = Path(__file__).parents[2]
    sources = [*sorted(package.glob("engine/**/*.py")), package / "game/rules.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


@cache
def _announce_compiling() -> None:
    print("Compiling the solver. This takes up to half a minute, and is kept for later runs.", file=sys.stderr)
