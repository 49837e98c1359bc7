"""Run the command line in this process, for speed. The `start` fixture gives it its own, for signals and pipes."""

import json
import shlex

from click.testing import CliRunner

from solver.cli.main import cli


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
