import os
import stat

import pytest

from solver import BadInput
from solver.formats.output import open_output


def write(path, text="new"):
    with open_output(path) as stream:
        stream.write(text)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    write(tmp_path / "out", "old")
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "out") as stream:  # noqa: PT012
        stream.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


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
