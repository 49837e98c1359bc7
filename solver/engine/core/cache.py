"""Machine code on disk. Whatever happens to the files, stale or damaged code never runs, and no run fails.

Numba's own cache watches only a function's own file, though kernels inline each other, and keeps an index that can
come to point at old code. Here each function has one file, sealed with a digest of its contents and its sources.
"""

import hashlib
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^from (solver[\w.]*) import (\(.*?\)|.*?$)", re.MULTILINE | re.DOTALL)
_SEAL_BYTES = 32


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        sources = _sources_behind(Path(function.__code__.co_filename))
        stamp = b"".join([numba.__version__.encode(), *map(_digest_of, sorted(sources))])
        self._cache_file = _SealedFiles(Path(self.cache_path, self._impl.filename_base), stamp)  # type: ignore[assignment]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba would first load its compiler and allocator, which is slow, and kernels need neither."""
        compiled = super()._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        if compiled is None:
            _announce_compiling()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # such as a full disk; the next run compiles again
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


class _SealedFiles:
    """Takes the place of numba's index and data files. A key is a signature and a kind of processor."""

    def __init__(self, stem: Path, stamp: bytes) -> None:
        self._stem, self._stamp = stem, stamp

    def load(self, key: Any) -> Any:
        try:
            contents = self._path(key).read_bytes()
        except OSError:
            return None
        seal, code = contents[:_SEAL_BYTES], contents[_SEAL_BYTES:]
        return pickle.loads(code) if seal == self._seal(code) else None

    def save(self, key: Any, compiled: Any) -> None:
        code, path = dumps(compiled), self._path(key)  # type: ignore[no-untyped-call]
        draft = path.with_suffix(f".{os.urandom(4).hex()}")
        try:
            draft.write_bytes(self._seal(code) + code)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        name = hashlib.sha256(repr((signature, processor)).encode()).hexdigest()[:16]
        return Path(f"{self._stem}.{name}.nbc")

    def _seal(self, code: bytes) -> bytes:
        return hashlib.sha256(self._stamp + code).digest()


def _sources_behind(path: Path) -> set[Path]:
    """A file, and all of the package that it imports, however indirectly."""
    found, waiting = {path}, [path]
    while waiting:
        new = _imports_of(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@cache
def _imports_of(path: Path) -> set[Path]:
    files = set()
    for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        stem = _ROOT.joinpath(*module.split("."))
        candidates = [stem / name for name in re.findall(r"\w+", names)] if stem.is_dir() else [stem]
        files |= {file for candidate in candidates if (file := candidate.with_suffix(".py")).is_file()}
    return files


@cache
def _digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _announce_compiling() -> None:
    print("Compiling the solver. This takes up to a minute, and is kept for later runs.", file=sys.stderr)
