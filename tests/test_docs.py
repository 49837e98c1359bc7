"""The examples in the README, the manual and each --help run as written."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.commands import run
from tests.support.known import ROOT, WISP

PAGES = ["README.md", "docs/rules.md", "docs/commands.md", "docs/api.md", "docs/blind.md", "docs/play.md"]


def blocks(language):
    text = "".join((ROOT / page).read_text(encoding="utf-8") for page in PAGES)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def shell(tmp_path):
    """Runs a script in a folder that has the example data, and a `spidersolve` that is this checkout."""
    shutil.copytree(ROOT / "data", tmp_path / "data")
    prelude = 'set -eo pipefail; spidersolve() { "$PYTHON" -m solver "$@"; }\n'
    environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)}
    return lambda script: subprocess.run(["bash", "-c", prelude + script], cwd=tmp_path, env=environment, check=True)


@pytest.mark.slow
@pytest.mark.parametrize("script", blocks("sh"), ids=lambda script: script[12:40])
def test_shell_examples(shell, script):
    shell(script)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["games", "deal", "solve", "verify", "analyze", "find", "hint", "play"])
def test_help_examples(shell, command):
    shell(run(f"{command} --help").stdout.partition("Example")[2].partition("\n")[2].partition("\n\n")[0])


@pytest.mark.slow
@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code[15:40])
def test_python_examples(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


def test_the_example_board_is_wisp_seed_1():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert WISP in readme
    assert run(f"deal --board {ROOT}/data/wisp-1.txt").stdout == WISP
