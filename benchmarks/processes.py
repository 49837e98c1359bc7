"""The processes that benchmarks start: timed commands, studies to kill, and a Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
SPIDERSOLVE = (sys.executable, "-m", "solver")
FRESH_SEED = 4_000_000_001  # Nothing was tuned on seeds from here on.
# Left to itself, Dask listens on every interface.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def timed(*command, may_fail=False, cwd=ROOT, **options):
    """Time a whole command, start-up included."""
    started = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True, cwd=cwd, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 3) and not may_fail:
        sys.exit(f"{command} ended with status {process.returncode}")
    return Run(time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def spidersolve(*arguments, **options):
    """Time a command of this checkout."""
    return timed(*SPIDERSOLVE, *arguments, **options)


@contextmanager
def running(module, *arguments, **options):
    """`python -m module`, with this checkout's solver. It is killed when the block ends."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))}
    with subprocess.Popen(command, cwd=ROOT, env=environment, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def estimating(*arguments, **options):
    return running("solver", "estimate", *arguments, "--format", "json", stdout=subprocess.PIPE, **options)


def finish(process):
    """The JSON of a command that must succeed."""
    output = process.stdout.read()
    if process.wait():
        raise RuntimeError(f"{process.args} ended with status {process.returncode}")
    return json.loads(output)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s in vain")
        time.sleep(0.02)


class LoopbackCluster(ExitStack):
    """A real `dask scheduler` and `dask worker` processes, which end with the `with` block."""

    def __enter__(self):
        with ExitStack() as starting:
            self._folder = Path(starting.enter_context(tempfile.TemporaryDirectory()))
            details = self._folder / "scheduler.json"
            options = "--port", 0, "--scheduler-file", details
            self.scheduler = starting.enter_context(self._dask("scheduler", *options))
            wait_until(lambda: details.exists() and details.read_text().rstrip().endswith("}"))
            self.address = json.loads(details.read_text())["address"]
            self.push(starting.pop_all())
        return self

    def add_workers(self, count):
        """Start workers of one thread each, and wait until they have joined."""
        from distributed import Client

        options = "--nthreads", 1, "--no-nanny", "--local-directory", self._folder
        with Client(self.address, set_as_default=False) as client:
            before = set(client.nthreads())
            workers = [self.enter_context(self._dask("worker", self.address, *options)) for _ in range(count)]
            wait_until(lambda: len(set(client.nthreads()) - before) == count)
        return workers

    @staticmethod
    def _dask(*arguments):
        return running("dask", *arguments, *LOOPBACK, stderr=subprocess.DEVNULL)
