"""Whole numbers as Python callers write them."""

from numbers import Integral

from solver.game.errors import BadInput


def whole_number(value: object, name: str, least: int | None = None) -> int:
    """The plain int for 1000000, 1e6 or a numpy integer. Any other type would make numba compile the engine again."""
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        if least is not None and int(value) < least:
            raise BadInput(f"`{name}` must be at least {least}")
        return int(value)
    raise BadInput(f"`{name}` must be a whole number, not {value!r:.40}")
