"""The processes that the study benchmarks and tests start: the command itself, and a Dask cluster on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Left to itself, Dask listens on every interface.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def running(module, *arguments, source=ROOT, **options):
    """`python -m module`, with the solver in `source`. It is killed when the block ends."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, [str(source), os.getenv("PYTHONPATH")]))}
    with subprocess.Popen(command, cwd=source, env=environment, text=True, **options) as process:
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


def estimate(*arguments):
    with estimating(*arguments) as process:
        return finish(process)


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

    def add_workers(self, count, source=ROOT):
        """Start workers of one thread each, and wait until they have joined."""
        from distributed import Client

        options = "--nthreads", 1, "--no-nanny", "--local-directory", self._folder
        with Client(self.address, set_as_default=False) as client:
            before = set(client.nthreads())
            workers = [
                self.enter_context(self._dask("worker", self.address, *options, source=source)) for _ in range(count)
            ]
            wait_until(lambda: len(set(client.nthreads()) - before) == count)
        return workers

    @staticmethod
    def _dask(*arguments, source=ROOT):
        return running("dask", *arguments, *LOOPBACK, source=source, stderr=subprocess.DEVNULL)
