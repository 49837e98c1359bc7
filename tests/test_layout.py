"""Tests are laid out like the source, and share only fixtures and tests/support."""

import ast
from importlib.util import resolve_name

from tests.support.known import ROOT

TESTS = ROOT / "tests"


def imported_by(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_no_test_imports_another_or_the_benchmarks():
    imports = [(path, name.split(".")) for path in TESTS.rglob("*.py") for name in imported_by(path)]
    beside_the_package = [(path, parts) for path, parts in imports if parts[0] in ("tests", "benchmarks")]
    assert beside_the_package
    assert [(path, parts) for path, parts in beside_the_package if parts[:2] != ["tests", "support"]] == []


def test_each_folder_of_tests_is_one_of_the_source():
    folders = {path.parent.relative_to(TESTS) for path in TESTS.rglob("test_*.py")}
    assert [folder for folder in folders if not (ROOT / "solver" / folder).is_dir()] == []
