"""The errors that users meet. Each message is one line that names the cause."""


class SolverError(Exception):
    """Something failed. The command exits with status 1."""


class BadInput(SolverError, ValueError):
    """A game, seed, file or option that cannot be used. The command exits with status 2."""


class IllegalMove(BadInput):
    """A well-formed move that the rules forbid in this position."""
