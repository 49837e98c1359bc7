"""Where results go. A file is replaced only once its new contents are complete, and a store never is."""

import io
import os
import shutil
import stat
import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from solver.game.errors import BadInput

STANDARD_OUTPUT = (None, "-", "/dev/stdout")
_SQLITE_HEADER = b"SQLite format 3\0"


def format_named_by(path: str | Path | None, formats: Container[str]) -> str | None:
    """The one of these formats that a file's ending asks for."""
    ending = Path(path or "").suffix.lower().removeprefix(".")
    form = {"txt": "text", "jsonl": "json", "ndjson": "json", "htm": "html"}.get(ending, ending)
    return form if form in formats else None


@contextmanager
def open_output(
    path: str | Path | None,
    keep_after: tuple[type[BaseException], ...] = (),
    kept: Callable[[Path], None] = lambda path: None,
) -> Iterator[TextIO]:
    """A text stream to a file, or to standard output for None and "-". Binary data can go to its `buffer`.

    Enter it before long work, because that is when an unwritable path is refused. If the block raises, an existing
    file stays as it was. What was written before one of `keep_after` goes under a free name, which `kept` hears.
    """
    if path is None or str(path) in STANDARD_OUTPUT:
        if sys.stdout is None or not getattr(sys.stdout, "writable", lambda: True)():
            raise BadInput("standard output is closed; name a file to write instead")
        yield sys.stdout
        return
    try:
        stream, target = _start(path)
    except OSError as error:
        raise BadInput(f"cannot write {str(path)!r}: {error.strerror}") from None
    with stream:
        try:
            yield stream
        except keep_after:
            if target:
                spare = _free_name(Path(path) if target.exists() else target)
                _publish(stream, spare, mode_of=target)
                kept(spare)
            raise
        if target:
            _publish(stream, target, mode_of=target)


def write_utf8(text: bytes, stream: TextIO) -> None:
    """Text that is encoded already skips the text layer, where that would give the same bytes."""
    # Without a buffer of its own, as under `python -u`, a stream may take only a part of what it is given.
    is_buffered = isinstance(getattr(stream, "buffer", None), io.BufferedWriter | io.BufferedRandom)
    if is_buffered and stream.encoding == "utf-8" and os.linesep == "\n" and not stream.line_buffering:
        stream.flush()
        stream.buffer.write(text)
    else:
        stream.write(text.decode())


def _start(name: str | Path) -> tuple[TextIO, Path | None]:
    """Open a draft beside the file that it will replace. Devices and pipes have no draft and no such file."""
    path = Path(name)
    try:
        regular = stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        if str(name).endswith(("/", os.sep)):
            raise
    else:
        if regular and _is_database(path):
            raise BadInput(f"cannot write {str(name)!r}: it is a store or another database; name another file")
        stream = path.open("a", encoding="utf-8", newline="")  # fails on a folder or a read-only file
        if not regular or str(name).startswith(("/dev/std", "/dev/fd/")):  # the shell opened those
            return stream, None
        stream.close()
    target = Path(os.path.realpath(path))  # write through a symbolic link, not over it
    return _nameless_file(target.parent), target


def _is_database(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _nameless_file(folder: Path) -> TextIO:
    """A draft without a name leaves nothing behind, however the process ends."""
    if sys.platform == "linux":
        with suppress(OSError):  # not every file system has these
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+", encoding="utf-8", newline="")
    import tempfile

    return cast(TextIO, tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=folder))


def _publish(draft: TextIO, path: Path, mode_of: Path) -> None:
    """Only a file with a name can replace another in one step, so the draft gets one for that moment."""
    draft.flush()
    named = path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        if not _link(draft, named, mode_of):
            _copy(draft.buffer, named, mode_of)
        named.replace(path)
    finally:
        named.unlink(missing_ok=True)


def _link(draft: TextIO, name: Path, mode_of: Path) -> bool:
    """Name the draft without copying it, which only Linux can."""
    if sys.platform == "linux":
        with suppress(OSError):
            source = f"/proc/self/fd/{draft.fileno()}"
            _copy_mode(mode_of, source)
            # Given a folder, even one that it ignores, Python calls linkat, which alone follows that link.
            os.link(source, name, src_dir_fd=draft.fileno())
            return True
    return False


def _copy(draft: BinaryIO, name: Path, mode_of: Path) -> None:
    with name.open("xb") as copy:
        _copy_mode(mode_of, name)
        draft.seek(0)
        shutil.copyfileobj(draft, copy)


def _copy_mode(old: Path, new: str | Path) -> None:
    if old.exists():
        shutil.copymode(old, new)


def _free_name(path: Path) -> Path:
    """NAME, or else NAME.partial, NAME.2.partial and so on."""
    names = chain([str(path), f"{path}.partial"], (f"{path}.{number}.partial" for number in count(2)))
    return Path(next(name for name in names if not os.path.lexists(name)))
