"""What `import solver` offers."""

import inspect
import typing

import numpy as np
import pytest

import solver


def annotations(thing):
    """The types in a function's signature, or in a class's public fields, properties and methods."""
    if inspect.isfunction(thing):
        yield from typing.get_type_hints(thing).values()
    elif inspect.isclass(thing):
        yield from (kind for name, kind in typing.get_type_hints(thing).items() if not name.startswith("_"))
        for name, member in inspect.getmembers(thing):
            function = getattr(member, "fget", None) or getattr(member, "func", member)
            ours = inspect.isfunction(function) and function.__module__.startswith("solver.")
            starts_engine = thing is solver.Player and name.startswith("start")  # callers only read a Player
            if ours and not starts_engine and (name == "__init__" or not name.startswith("_")):
                yield from annotations(function)


def classes(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("solver."):
        yield annotation
    for part in annotation if isinstance(annotation, list) else typing.get_args(annotation):
        yield from classes(part)


def test_every_type_that_a_caller_meets_is_exported():
    public = [getattr(solver, name) for name in solver.__all__]
    met = {kind for thing in public for annotation in annotations(thing) for kind in classes(annotation)}
    assert {solver.Turned, solver.Progress} <= met
    assert [kind for kind in met if kind not in public] == []


def test_numbers_of_any_type_become_those_that_the_engine_is_compiled_for():
    settings = solver.Settings(1e6, 2, np.int64(2**30), pruning=1)
    assert repr(settings) == repr(solver.Settings(1_000_000, 2.0, 2**30))
    assert list(solver.deals("wisp", np.int64(1), 2.0)) == list(solver.deals("wisp", 1, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solver.Settings(budget=1.5), "`budget` must be a whole number"),
        (lambda: solver.Settings(memory=float("nan")), "`memory` must be a whole number"),
        (lambda: solver.deal("wisp", 1.5), "`seed` must be a whole number"),
        (lambda: solver.solve(solver.deal("wisp", 1), shorten=-1), "`shorten` must be at least 0"),
        (lambda: solver.Rules("mine", (2, 2), group="rank"), "group must be one of"),
    ],
)
def test_errors_name_the_parameter(call, message):
    with pytest.raises(solver.BadInput, match=message):
        call()


@pytest.mark.parametrize(("name", "start"), [("x.csv", "game,"), ("x.html", "<!"), ("x.txt", "# wisp"), ("x", "{")])
def test_the_file_s_ending_chooses_the_export(tmp_path, name, start):
    solver.export(solver.Solution(solver.deal("wisp", 1), solver.Verdict.UNKNOWN), tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
