"""Run the command line, in this process for speed or in its own for signals and pipes."""

import json
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from click.testing import CliRunner

from solver.cli.main import cli

ROOT = Path(__file__).parents[1]
DEADLINE = 300  # seconds for one test, a first compile included
STARTED = []  # by the running test


def run(command, status=0, stdin=None):
    result = CliRunner().invoke(cli, shlex.split(command), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_json(command, status=0, stdin=None):
    return [json.loads(line) for line in run(f"{command} --format json", status, stdin).stdout.splitlines()]


def refusal(command, stdin=None):
    """The one line with which a command refuses bad input."""
    result = run(command, 2, stdin)
    assert not result.stdout
    (line,) = result.stderr.splitlines()
    return line


class Process(subprocess.Popen):
    def __exit__(self, failure, *details):
        if failure:
            self.kill()  # Popen would wait for it
        super().__exit__(failure, *details)


def start(command, **options):
    """The command in a process that ends with the test, or at the deadline if the tests themselves are killed."""
    script = f"import signal; signal.alarm({DEADLINE}); from solver.cli.main import main; main()"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    STARTED.append(Process([sys.executable, "-c", script, *shlex.split(command)], cwd=ROOT, text=True, **options))
    return STARTED[-1]


def wait_for_draft(process, folder):
    """Until the process has written to a file there that has no name. Only Linux shows those."""
    while process.poll() is None:
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                if link.readlink().parent == folder and link.stat().st_size and not link.stat().st_nlink:
                    return
        time.sleep(0.02)
