import os
import sqlite3
import stat
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from solver import BadInput, export
from solver.formats.output import open_output


@pytest.fixture(autouse=True, params=[sys.platform, "darwin"])
def platform(request, monkeypatch):
    """Linux names a draft, and the others copy it."""
    monkeypatch.setattr("solver.formats.output.sys", SimpleNamespace(platform=request.param))


def write(path, text="new"):
    with open_output(path) as stream:
        stream.write(text)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:  # noqa: PT012
        stream.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_draft_has_no_name_for_a_killed_process_to_leave(tmp_path):
    with open_output(tmp_path / "out") as stream:
        print("new", file=stream, flush=True)
        assert list(tmp_path.iterdir()) == []
    (tmp_path / "usual").touch()
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_partial_results_replace_nothing_and_keep_the_mode(tmp_path):
    kept = []
    for text in "abc":
        with suppress(KeyboardInterrupt), open_output(tmp_path / "out", (KeyboardInterrupt,), kept.append) as stream:
            stream.write(text)
            raise KeyboardInterrupt
        (tmp_path / "out").chmod(0o600)
    assert {path.name: path.read_text() for path in kept} == {"out": "a", "out.partial": "b", "out.2.partial": "c"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


def test_a_database_is_never_replaced(tmp_path):
    with closing(sqlite3.connect(tmp_path / "study")) as database:
        database.execute("CREATE TABLE study (rules)")
    with pytest.raises(BadInput, match="it is a store"):
        export([], tmp_path / "study")


def test_a_link_and_its_target_s_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write(link)
    assert (link.is_symlink(), target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (True, "new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert (os.read(reader, 10), pipe.is_fifo()) == (b"new", True)
    os.close(reader)


@pytest.mark.parametrize("name", ["", "missing/out", "missing/", "x" * 300])
def test_an_unwritable_path_is_refused_on_entry(tmp_path, name):
    with pytest.raises(BadInput, match="cannot write"), open_output(f"{tmp_path}/{name}"):
        pytest.fail("the work started")
