"""Which solver produced a result."""

import hashlib
from functools import cache
from pathlib import Path

import solver


@cache
def solver_version() -> str:
    """The release and a digest of all that decides a result, because two checkouts of one release can differ."""
    digest = hashlib.sha256()
    for path in sorted(Path(solver.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".json", ".npy", ".npz") and path.parent.name not in ("api", "cli", "formats"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # git on Windows changes line ends
    return f"{solver.__version__}+{digest.hexdigest()[:10]}"
