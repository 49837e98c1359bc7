"""Imports point one way, and bit logic never rests on operator precedence."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "solver"
PLAIN = {"game", "results"}
SEARCHES = {"engine.core", "engine.prover", "engine.finder", "engine.sets", "engine.lines"}
ENGINE = {"engine", "engine.outcome", "engine.blind", "engine.grading", *SEARCHES}
MAY_IMPORT = {
    "game": set(),
    "results": {"game"},
    "runtime": {"game"},
    "formats": PLAIN,
    "engine.core": {"game"},
    "engine.prover": {"game", "engine.core"},
    "engine.finder": {"game", "engine.core", "engine.prover"},
    "engine.sets": {"game", "engine.core", "engine.prover"},
    "engine.lines": {"game", "engine.core", "engine.prover", "engine.finder"},
    "engine.grading": {"game", "engine.core"},
    "engine.outcome": PLAIN,
    "engine.blind": {*PLAIN, "engine.core", "engine.outcome"},
    "engine": {*PLAIN, "runtime", *ENGINE},
    "compiled": {"game", "formats", "engine.core"},
    "study.store": {*PLAIN, "runtime", "formats", "study", *ENGINE},
    "study.paired": {*PLAIN, "formats", "study", "study.store", "engine"},
    "study": {*PLAIN, "runtime", "formats", "study.store", *ENGINE},
    "api": {*PLAIN, "runtime", "formats", "compiled", "study", "study.store", "study.paired", *ENGINE},
    "cli": {*PLAIN, "runtime", "formats", "study", "study.paired", "api", "engine", "engine.blind"},
}
BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift)


def part_of(module):
    """The subsystem that a module belongs to, or None for the package's own top level and for other packages."""
    top, *names = module.split(".")
    return next((part for part in (".".join(names[:2]), *names[:1]) if top == "solver" and part in MAY_IMPORT), None)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    paths = [p for p in PACKAGE.rglob("*.py") if part_of(".".join(["solver", *name_parts(p)])) == part]
    assert paths
    for path in paths:
        assert set(map(part_of, imported_by(path))) <= MAY_IMPORT[part] | {part, None}, path


def name_parts(path):
    return path.relative_to(PACKAGE).with_suffix("").parts


def test_every_folder_has_its_place():
    folders = {".".join(name_parts(path)[:-1]) for path in PACKAGE.glob("*/**/__init__.py")}
    assert folders == MAY_IMPORT.keys() - {"engine.outcome"}


def test_bit_logic_is_parenthesised():
    for path in (PACKAGE / "engine").rglob("*.py"):
        source = path.read_bytes()
        lines = source.splitlines()
        for outer in ast.walk(ast.parse(source)):
            for inner in (outer.left, outer.right) if isinstance(outer, ast.BinOp) else ():
                mixed = isinstance(inner, ast.BinOp) and type(inner.op) is not type(outer.op)
                if mixed and (isinstance(inner.op, BITWISE) or isinstance(outer.op, BITWISE)):
                    start = (inner.lineno, inner.col_offset)
                    opened = lines[inner.lineno - 1][: inner.col_offset].endswith(b"(")
                    assert opened and (inner is outer.right or start != (outer.lineno, outer.col_offset)), (path, start)  # noqa: PT018
