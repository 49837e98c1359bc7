"""Which solver, and which blind player, produced a result."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import solver
from solver.engine.blind.strengths import strength_in
from solver.engine.player import Player

PACKAGE = Path(solver.__file__).parent
BLIND = PACKAGE / "engine" / "blind"
WEIGHTS = (".json", ".npy", ".npz")


@cache
def solver_version() -> str:
    """The release and a digest of all that decides a result, because two checkouts of one release can differ."""
    paths = (path for path in PACKAGE.rglob("*") if path.parent.name not in ("api", "cli", "formats"))
    return f"{solver.__version__}+{_digest(path for path in paths if path.suffix in ('.py', *WEIGHTS))}"


def fingerprint(player: Player) -> str | None:
    """A digest of a blind player's networks, and of the numbers behind its strength."""
    if player.strength is None:
        return None
    strength = strength_in(player.rules, player.strength)
    networks = [path for path in BLIND.rglob("*") if path.suffix in WEIGHTS and strength.budget]  # greedy has none
    return _digest(networks, str(tuple(strength)))


def _digest(paths: Iterable[Path], text: str = "") -> str:
    digest = hashlib.sha256(text.encode())
    for path in sorted(paths):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # git on Windows changes line ends
    return digest.hexdigest()[:10]
