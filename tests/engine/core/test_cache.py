"""A kernel of a package of its own goes through the cache in fresh processes."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import solver

KERNEL = """
from solver.engine.core.jit import entry
from solver.engine.constant import ANSWER

@entry
def answer():
    return ANSWER
"""


class Package:
    def __init__(self, folder):
        self.folder, self.engine = folder, folder / "solver/engine"
        (self.engine / "core").mkdir(parents=True)
        for name in ("jit.py", "cache.py"):
            shutil.copy(Path(solver.__file__).parent / "engine/core" / name, self.engine / "core")
        (folder / "solver/__init__.py").touch()
        (self.engine / "kernel.py").write_text(KERNEL)

    def define(self, number):
        (self.engine / "constant.py").write_text(f"ANSWER = {number}\n")

    def run(self, full_disk=False):
        """The kernel's answer, and whether it was compiled."""
        result = subprocess.run(
            [sys.executable, "-Bc", "from solver.engine.kernel import answer; print(answer())"],
            cwd=self.folder,
            env=os.environ | {"NUMBA_CACHE_DIR": str(self.folder / "cache")},
            preexec_fn=lambda: full_disk and resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
            capture_output=True,
            text=True,
            check=True,
            timeout=60,
        )
        return int(result.stdout), "Compiling" in result.stderr


@pytest.fixture
def package(tmp_path):
    package = Package(tmp_path)
    package.define(1)
    assert package.run() == (1, True)
    return package


@pytest.mark.slow
def test_a_full_disk_neither_fails_a_run_nor_leaves_old_code_in_use(package):
    package.define(2)
    assert package.run(full_disk=True) == (2, True)
    assert package.run() == (2, True)
    assert package.run() == (2, False)


@pytest.mark.slow
def test_a_damaged_file_is_built_again(package):
    (path,) = package.folder.glob("cache/*/*")
    path.write_bytes(path.read_bytes()[:-100])
    assert package.run() == (1, True)
    assert package.run() == (1, False)
