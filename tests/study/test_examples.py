"""The examples in docs/studies.md run as written, but for smaller counts and a free port."""

import re
import shlex
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support.commands import run

PAGE = (Path(__file__).parents[2] / "docs/studies.md").read_text(encoding="utf-8")


def examples(language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert blocks
    return [re.sub(r"(count[ =])[\de_]+", r"\g<1>20", block) for block in blocks]


@pytest.mark.slow
@pytest.mark.parametrize("script", examples("sh"), ids=lambda script: script.split()[0])
def test_shell_examples(script, launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        script = script.replace("8786", str(free.getsockname()[1]))
    for line in script.splitlines():
        program, *arguments = shlex.split(line.removesuffix("&"), comments=True)
        if program == "dask":
            assert "--host 127.0.0.1" in line
            alone = ["--no-nanny"] if arguments[0] == "worker" else []  # a nanny's child would outlive it
            launch(program, *arguments, *alone, stderr=subprocess.DEVNULL)
        else:
            assert re.search(r"wisp.*, seeds 1 to 20\n|Paired on seeds 1 to 20\.", run(shlex.join(arguments)).stdout)


@pytest.mark.parametrize("code", examples("python"), ids=["python"])
def test_python_examples(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert capsys.readouterr().out.startswith("20 0 1.0 ")
