"""An output never destroys what the user has, however it is named and however the command ends."""

import os
import pty
import signal
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.commands import refusal, run
from tests.support.known import records

BOARD = records("deals")[0]["board"]


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A file with three names, which must come through the test unchanged."""
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "mine.svg").write_text("# mine\n")
    Path("soft.svg").symlink_to(path)
    Path("hard.svg").hardlink_to(path)
    yield path
    assert [file.read_text() for file in tmp_path.iterdir()] == ["# mine\n"] * 3


@pytest.mark.parametrize("name", ["mine.svg", "./soft.svg", "hard.svg"])
@pytest.mark.parametrize(
    "command",
    [
        "verify mine.svg -o",
        "deal --board mine.svg -o",
        "solve --board mine.svg -o",
        "find wisp --rules mine.svg -o",
        "analyze wisp --seed 1 --moves mine.svg -o",
        "hint --board mine.svg -o",
        "estimate --board mine.svg --csv",
        "estimate wisp --count 1 --csv mine.svg -o",
        "estimate wisp --count 1 --store mine.svg --csv",
        "estimate wisp --count 1 --store mine.svg -o",
        "report mine.svg --plot",
        "report mine.svg -o",
        "report study.db --plot mine.svg -o",
    ],
)
def test_an_output_may_not_be_another_of_the_files(mine, command, name):
    assert "both use" in refusal(f"{command} {name}")


def test_nor_one_that_the_shell_redirects(mine, start):
    with mine.open() as source, mine.open("a") as end:
        for process in (start(f"solve --board - -o {mine}", stdin=source), start(f"verify {mine}", stdout=end)):
            assert "both use" in process.communicate()[1]


@pytest.mark.parametrize("command", ["games -o", "estimate wisp --count 1 -o", "estimate wisp --count 1 --csv"])
def test_a_store_is_no_output(tmp_path, command):
    with closing(sqlite3.connect(tmp_path / "study")) as database:
        database.execute("CREATE TABLE study (rules)")
    assert "it is a store" in refusal(f"{command} {tmp_path}/study")


def test_a_device_may_be_named_twice():
    run("deal wisp --seed 1 --rules /dev/null -o /dev/null")


@pytest.mark.parametrize("command", ["solve", "find", "estimate", "deal"])
def test_a_bad_board_late_in_a_file_is_refused_before_any_work(command):
    assert "'ZZ' is not a card" in refusal(f"{command} --board -", BOARD * 300 + BOARD.replace("KH", "ZZ"))


def test_so_is_a_board_of_another_game_in_a_study(monkeypatch):
    monkeypatch.setattr("solver.api.estimate.estimate", lambda *_, **__: pytest.fail("the work started"))
    assert "boards of one game" in refusal("estimate --board -", BOARD * 2 + BOARD + "rules: deal_on_empty=true")


def has_a_draft(process, folder):
    """Whether the process has written to a file there that has no name. Only Linux shows those."""
    assert process.poll() is None
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if link.readlink().parent == folder and link.stat().st_size and not link.stat().st_nlink:
                return True
    return False


on_linux = pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_command_leaves_the_old_file_and_no_other(tmp_path, number, status, start, wait_until):
    (output := tmp_path / "out").write_text("old")
    with start(f"solve tarantula --count 1e6 --output {output}") as process:
        wait_until(lambda: has_a_draft(process, tmp_path))
        process.send_signal(number)
        assert process.wait(30) == status
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_other_signals_keep_what_ctrl_c_keeps(tmp_path, number, start, wait_until):
    (table := tmp_path / "rows.csv").touch(0o600)
    leader, follower = pty.openpty()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # as for a job in the background
    process = start(f"estimate tarantula --count 1e8 --budget 2000 --csv {table}", stdout=follower)
    signal.signal(signal.SIGINT, handler)
    with process, os.fdopen(leader) as terminal, os.fdopen(follower):
        wait_until(lambda: has_a_draft(process, tmp_path))
        process.send_signal(signal.SIGINT)
        if number == signal.SIGHUP:
            terminal.close()
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rows.csv", "rows.csv.partial"]
    kept = tmp_path / "rows.csv.partial"
    assert kept.read_text().splitlines()[1].startswith("1,winnable")
    assert (table.read_text(), kept.stat().st_mode) == ("", table.stat().st_mode)
