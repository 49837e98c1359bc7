"""Play chunks on a Dask cluster."""

import logging
import os
import pickle
import socket
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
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


class Cluster:
    """The workers of a scheduler. They may come and go: the scheduler hands a lost worker's chunks to another."""

    chunk_seconds = 0.5

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads, self._counted_at = 0, -float("inf")
        self._call = _versioned_call(solver_version())
        for refusal in client.run(self._call, None, on_error="ignore").values():
            if refusal:
                raise SolverError(refusal)

    def play(self, player: Player, chunks: Iterable[Chunk]) -> Generator[Played, None, None]:
        def submit(chunk: Chunk) -> Any:
            # Pickled by hand, the job is mere bytes to a scheduler, which then needs no solver of its own.
            return self._client.submit(self._call, pickle.dumps((player, chunk)), pure=False)

        if not self._client.nthreads():
            print("Waiting for a worker to join the cluster...", file=sys.stderr, flush=True)
        return (_accept(answer) for answer in in_order(submit, chunks, self._count_threads, AHEAD))

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return max(self._threads, 1)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a scheduler, and put into plain words whatever goes wrong with it until the block ends."""
    distributed = require("distributed", extra="cluster", option="--scheduler")
    for name in ("distributed.client", "distributed.batched"):  # They log tracebacks for what we explain.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:  # the latter for tls:// without certificates
        raise BadInput(f"cannot use {address!r} as a scheduler's address (tcp://HOST:PORT): {error}") from None
    except OSError:
        raise SolverError(f"no Dask scheduler answers at {address}; start one with 'dask scheduler'") from None
    try:
        yield Cluster(client)
    except distributed.KilledWorker:
        raise SolverError("one chunk killed several workers; give them more memory, or lower --memory") from None
    except (CancelledError, distributed.comm.CommClosedError):
        raise SolverError(f"lost the scheduler at {address}") from None
    finally:
        client.close()


def _versioned_call(wanted: str) -> Callable[[bytes | None], bytes | str]:
    """A function that does a job on a worker, if given one, or says why the worker is refused.

    Being local, it travels as code and not by name, so it runs even where the solver is missing or different.
    """

    def play_chunk(job: bytes | None) -> bytes | str:
        try:
            from solver.study.cluster import serve
            from solver.study.version import solver_version
        except ImportError:
            found = "no usable spidersolve"
        else:
            if solver_version() == wanted:
                return b"" if job is None else serve(job)
            found = f"spidersolve {solver_version()}"
        worker = f"the worker on {socket.gethostname()} (process {os.getpid()})"
        return f"{worker} has {found}, but this is {wanted}; install the same version on every worker"

    return play_chunk


def _accept(answer: bytes | str) -> Played:
    if isinstance(answer, str):
        raise SolverError(answer)
    results: Played = pickle.loads(answer)
    return results


def serve(job: bytes) -> bytes:
    """Play one chunk, on a worker."""
    player, chunk = pickle.loads(job)
    with _starting:
        engine = _engine(player)
    return pickle.dumps(play(player, engine, chunk))


_starting = threading.Lock()


@lru_cache(maxsize=1)
def _engine(player: Player) -> Engine:
    """A worker's threads share one engine, and with it one limit on memory."""
    return player.start()
