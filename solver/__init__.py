"""A solver and deal analyzer for Will o' the Wisp, Tarantula and the Spider family of solitaires."""

__version__ = "0.1.0"
