"""What all tests share. None runs for ever or leaves a process behind, however the suite was started."""

import csv
import io
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.support.known import ROOT

DEADLINE = 300  # seconds for one test, a first compile included


def pytest_configure():
    # `nohup make test &` ignores both. Our processes would inherit that, but a handler is reset for them.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda number, frame: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol():
    """A hook, unlike a fixture, also covers the fixtures that tests share."""
    signal.signal(signal.SIGALRM, lambda number, frame: pytest.fail(f"still running after {DEADLINE} s"))
    signal.alarm(DEADLINE)
    try:
        return (yield)
    finally:
        signal.alarm(0)


class Process(subprocess.Popen):
    def __exit__(self, failure, *details):
        if failure:
            self.kill()  # Popen would wait for it
        super().__exit__(failure, *details)


@pytest.fixture
def launch():
    """Starts `python -m module` with the solver in `source` and more variables in `env`, after `prepare`.

    It ends with the test, or at the deadline if the tests themselves are killed.
    """

    def start(module, *arguments, source=ROOT, env=(), prepare=lambda: None, **options):
        if os.name == "posix":
            options["preexec_fn"] = lambda: (signal.alarm(DEADLINE), prepare())
        command = [sys.executable, "-m", module, *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(source)} | dict(env)
        process = stack.enter_context(Process(command, cwd=source, env=environment, text=True, **options))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        yield start


@pytest.fixture
def start(launch):
    """Starts a command in a process of its own, with pipes for its output."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return lambda command, **options: launch("solver", *shlex.split(command), **pipes | options)


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)

    return wait


@pytest.fixture(scope="session")
def rows_of():
    """Gives what `estimate` or `report` returns, and the CSV rows that it writes."""

    def call(function, *arguments, **options):
        stream = io.StringIO()
        found = function(*arguments, csv=stream, **options)
        return found, list(csv.DictReader(io.StringIO(stream.getvalue())))

    return call
