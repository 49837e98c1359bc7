"""Where results go. A file is replaced only once its new contents are complete."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from solver.game.errors import BadInput


@contextmanager
def open_output(path: str | Path | None) -> Iterator[TextIO]:
    """A text stream to a file, or to standard output for None and "-". Binary data can go to its `buffer`.

    Enter it before long work, because that is when an unwritable path is refused. If the block raises, an existing
    file stays as it was.
    """
    if path is None or str(path) in ("-", "/dev/stdout"):
        yield sys.stdout
        return
    try:
        stream, target = _start(path)
    except OSError as error:
        raise BadInput(f"cannot write {str(path)!r}: {error.strerror}") from None
    if target is None:
        with stream:
            yield stream
        return
    draft = Path(stream.name)
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _start(name: str | Path) -> tuple[TextIO, Path | None]:
    """Open a draft beside the file that it will replace. Devices and pipes have no draft and no such file."""
    path = Path(name)
    if str(name).endswith(os.sep) and not path.exists():
        raise BadInput(f"cannot write {str(name)!r}: no such folder")
    if path.exists():
        stream = path.open("a", encoding="utf-8", newline="")  # fails on a folder or a read-only file
        if not path.is_file() or str(name).startswith(("/dev/std", "/dev/fd/")):  # the shell opened those
            return stream, None
        stream.close()
    target = Path(os.path.realpath(path))  # write through a symbolic link, not over it
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    return draft.open("x", encoding="utf-8", newline=""), target
