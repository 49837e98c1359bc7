"""Play chunks on a Dask cluster."""

import logging
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from solver.engine.player import Engine, Player
from solver.extras import require
from solver.game.errors import BadInput, SolverError
from solver.runtime.workers import in_order
from solver.study.chunks import Chunk, Played, play
from solver.study.pool import AHEAD
from solver.study.version import solver_version

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2
_ADVICE = "install the same versions on every worker"


class Cluster:
    """The workers of a scheduler. They may come and go: the scheduler hands a lost worker's chunks to another."""

    chunk_seconds = 0.5

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted_at = 0, -float("inf")
        self._check_workers()

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        def submit(chunk: Chunk) -> Any:
            call = _call(serve, installation(), pickle.dumps((player, chunk)))
            return self._client.submit(pickle.loads, call, pure=False)

        if not self._client.nthreads():
            print("Waiting for a worker to join the cluster...", file=sys.stderr, flush=True)
        try:
            for answer in in_order(submit, chunks, self._count_threads, AHEAD):
                yield pickle.loads(answer)
        except ImportError:  # a worker that joined later has another solver, or none
            self._check_workers()
            raise SolverError(f"a worker that has left did not have {installation()}; {_ADVICE}") from None

    def _check_workers(self) -> None:
        for address, found in self._client.run(pickle.loads, _call(installation), on_error="return").items():
            if found != installation() and not isinstance(found, OSError):  # which a worker gives as it leaves
                has = found if isinstance(found, str) else "an older spidersolve, or none"
                raise SolverError(f"the worker at {address} has {has}, but this is {installation()}; {_ADVICE}")

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return max(self._threads, 1)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a scheduler, and put into plain words whatever goes wrong with it until the block ends."""
    distributed = require("distributed", extra="cluster", option="`scheduler`")
    for name in ("distributed.client", "distributed.batched"):  # They log tracebacks for what we explain.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(record=True) as doubts:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:  # the latter for tls:// without certificates
        raise BadInput(f"cannot use {address!r} as a scheduler's address (tcp://HOST:PORT): {error}") from None
    except OSError:
        raise SolverError(f"no Dask scheduler answers at {address}; start one with 'dask scheduler'") from None
    try:
        cluster = Cluster(client)
        for doubt in doubts:  # Dask's table of versions would bury a refusal, so it waits until there is none
            warnings.warn(doubt.message, stacklevel=1)
        yield cluster
    except distributed.KilledWorker:
        advice = "their logs say why. If it was memory, keep `memory` below 80% of a worker's limit"
        raise SolverError(f"several workers died on one chunk; {advice}") from None
    except (CancelledError, distributed.comm.CommClosedError):
        raise SolverError(f"lost the scheduler at {address}") from None
    finally:
        client.close()


def installation() -> str:
    """What a worker and its client must share. Dask itself needs one Python version throughout."""
    return f"spidersolve {solver_version()} on Python {sys.version_info.major}.{sys.version_info.minor}"


@dataclass
class _Call:
    function: Callable[..., object]
    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _call(function: Callable[..., object], *arguments: object) -> bytes:
    """Bytes that call the function when they are unpickled.

    The function travels by name, because code crashes another version of Python. A scheduler sees only bytes, and so
    needs no solver of its own.
    """
    return pickle.dumps(_Call(function, arguments))


def serve(wanted: str, job: bytes) -> bytes:
    """Play one chunk on a worker, unless its installation is not the one wanted."""
    if installation() != wanted:
        raise ImportError(f"this worker has {installation()}, and not {wanted}")
    player, chunk = pickle.loads(job)
    with _starting:
        engine = _engine(player)
    return pickle.dumps(play(player, engine, chunk))


_starting = threading.Lock()


@lru_cache(maxsize=1)
def _engine(player: Player) -> Engine:
    """A worker's threads share one engine, and with it one limit on memory."""
    return player.start()
