"""Libraries that only some options need."""

from importlib import import_module
from typing import Any

from solver.game.errors import BadInput


def require(module: str, extra: str, option: str) -> Any:
    """Import a module that comes with one of the package's extras, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        command = f'pip install ".[{extra}]"'
        raise BadInput(f"{option} needs the {extra} extra; in spidersolve's source folder, run: {command}") from None
