"""What each of the three searches does with a turn. The complete ones hand their promising positions to the finder."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.memory import Account, Share
from solver.engine.core.position import Position
from solver.engine.core.status import FULL, LOST, PAUSED, WON
from solver.engine.finder.attempts import Attempts
from solver.engine.prover.proof import Proof
from solver.engine.resources import Resources
from solver.engine.schedule import SLICE, ProverTurn, SetsTurn, Turn
from solver.engine.sets.exploration import Exploration
from solver.results.verdict import Limit, Verdict

_NO_MOVES = np.empty(0, np.int32)
_ENDGAME_DISCOUNT = 4  # Sets that have got past the last row are the likeliest to end soon, so their turns last longer.
_SETS_SLICE = 100_000  # positions, doubled whenever that is not enough for one face


class Result(NamedTuple):
    """What a turn, or all the turns on a deal, came to."""

    verdict: Verdict
    positions: int
    line: Array = _NO_MOVES
    limit: Limit | None = None

    @classmethod
    def of_attempts(cls, positions: int, line: Array | None) -> "Result":
        return cls(Verdict.UNKNOWN, positions) if line is None else cls(Verdict.WINNABLE, positions, line)

    @classmethod
    def of_status(cls, positions: int, status: int) -> "Result":
        verdict = Verdict.UNWINNABLE if status == LOST else Verdict.UNKNOWN
        return cls(verdict, positions, limit="memory" if status == FULL else None)


class Searches:
    """The searches of one deal. Kernels watch `halt`, and `check` raises if it was raised."""

    def __init__(
        self, resources: Resources, root: Position, account: Account, halt: Array, check: Callable[[], None]
    ) -> None:
        self._resources, self._root, self._account, self._halt, self._check = resources, root, account, halt, check
        self._prover_memory = Share(account, resources.prover_bytes)
        self._sets_memory = Share(account, resources.sets_bytes)
        self._proof: Proof | None = None
        self._exploration: Exploration | None = None
        self._batches, self._sets_slice, self._sets_owed = 0, _SETS_SLICE, 0

    def close(self) -> None:
        self._proof = self._exploration = None
        self._prover_memory.free_all()
        self._sets_memory.free_all()

    def take(self, turn: Turn, allowed: int) -> Result:
        """Take a turn. It may overrun its own positions, but what it finds past those `allowed` does not count."""
        if isinstance(turn, ProverTurn):
            return self._prove(min(turn.positions, allowed), allowed)
        if isinstance(turn, SetsTurn):
            return self._explore(turn.positions, allowed)
        spent, _, line = self._find(turn, [self._root], allowed)
        return Result.of_attempts(spent, line)

    def _find(self, attempts: Attempts, roots: Array, allowed: int) -> tuple[int, int, Array | None]:
        with self._resources.workspace(attempts.size, self._account, self._halt) as workspace:
            found = workspace.win_any(attempts, allowed, roots)
        self._check()
        return found

    def _prove(self, positions: int, allowed: int) -> Result:
        resources, spent = self._resources, 0
        settings = resources.settings
        proof = self._proof = self._proof or Proof(
            resources.game, self._root, settings.pruning, self._prover_memory, self._check
        )
        looks = settings.engine == "auto" and self._root["undealt"]  # An endgame at the root has the finder's turns.
        while proof.status == PAUSED and spent < positions:
            self._check()
            spent += proof.advance(SLICE)
            # Depth first, a won endgame can hide among millions of rearrangements. So each time that the prover's stay
            # in one endgame doubles, the finder looks at it.
            slices = proof.spent_in_endgame // SLICE
            if looks and proof.status == PAUSED and slices.bit_count() == 1:
                line, endgame = proof.endgame()
                looked, _, rest = self._find(resources.schedule.for_endgame(slices * SLICE // 2), [endgame], allowed)
                spent += looked
                if rest is not None:
                    return Result(Verdict.WINNABLE, spent, np.concatenate([line, rest]))
        if proof.status == WON:
            return Result(Verdict.WINNABLE, spent, proof.line)
        return Result.of_status(spent, proof.status)

    def _explore(self, positions: int, allowed: int) -> Result:
        resources, spent = self._resources, 0
        sets = self._exploration = self._exploration or Exploration(
            resources.game, self._root, resources.settings.pruning, self._sets_memory, self._halt
        )
        self._sets_owed += positions
        while sets.status == PAUSED and self._sets_owed > 0 and spent < allowed:
            before, faces = sets.positions, sets.expanded
            samples = sets.advance(min(self._sets_slice, allowed - spent))
            self._check()
            self._sets_slice = _SETS_SLICE if sets.expanded > faces else 2 * self._sets_slice
            self._batches += 1
            attempts = resources.schedule.for_samples(self._batches, (sets.positions - before) // max(len(samples), 1))
            looked, winner, onward = self._find(attempts, samples, allowed)
            line = None if onward is None else sets.line_through(samples[winner], onward, allowed)
            self._check()
            spent += (used := sets.positions - before + looked)
            self._sets_owed -= used // (1 if samples["undealt"].any() else _ENDGAME_DISCOUNT) + 1
            if line is not None:
                return Result(Verdict.WINNABLE, spent, line)
        return Result.of_status(spent, sets.status)
