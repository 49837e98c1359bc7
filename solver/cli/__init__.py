"""The command line: one file for each command, named after it. None of them imports numba or numpy when loaded."""

COMMANDS = (
    "games",
    "deal",
    "solve",
    "verify",
    "estimate",
    "report",
    "compare",
    "analyze",
    "find",
    "hint",
    "play",
)
