"""A solver and deal analyzer for Will o' the Wisp, Tarantula and the Spider family of solitaires.

The public API is listed in solver.api.public. It is imported when first used, which keeps start-up short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from solver.api.public import *  # noqa: F403
else:

    def __getattr__(name):
        # A submodule is looked up here before it is imported, and must not pull in the whole API.
        if name not in ("api", "cli", "compiled", "engine", "formats", "game", "results", "runtime", "study"):
            public = import_module("solver.api.public")
            if name == "__all__" or name in public.__all__:
                return getattr(public, name)
        raise AttributeError(f"module 'solver' has no attribute {name!r}")

    def __dir__():
        return [*globals(), *__getattr__("__all__")]
