"""Read all of a file's boards before any work, so that a bad one wastes none, without keeping them in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice
from weakref import finalize

from solver.game.board import Board

_BATCH = 256
_IN_MEMORY = 2**20  # bytes


class Spool(Iterator[Board]):
    """The boards again, from a temporary file. Its length is how many there were."""

    def __init__(self, boards: Iterable[Board]) -> None:
        import pickle
        from tempfile import SpooledTemporaryFile

        file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        finalize(self, file.close)
        self._count, rest = 0, iter(boards)
        while batch := list(islice(rest, _BATCH)):
            pickle.dump(batch, file)
            self._count += len(batch)
        file.seek(0)
        self._boards: Iterator[Board] = (board for _ in range(0, len(self), _BATCH) for board in pickle.load(file))

    def __len__(self) -> int:
        return self._count

    def __next__(self) -> Board:
        return next(self._boards)
