"""One deal's complete search, with a table and stacks that grow as it needs them."""

from collections.abc import Callable

import numpy as np

from solver.engine.core.jit import Array, record
from solver.engine.core.movegen import MAX_MOVES
from solver.engine.core.position import Game, Position
from solver.engine.core.table import FULLEST, KEY, random_terms, transfer
from solver.engine.prover.search import FRAME, FULL, PAUSED, PROVER, prove

_TRANSFER_SLICE = 4_000_000
_GROWTH = 4
_SMALLEST_TABLE = 4 * MAX_MOVES
_TABLE_SHARE = 0.7  # of the memory. The table before it needs a quarter of that, and the stacks have the rest.


class Proof:
    """`claim` is told of each change in the bytes held, before any growth. `check` may raise to end the search."""

    def __init__(
        self,
        game: Game,
        root: Position,
        pruning: bool,
        memory: int,
        claim: Callable[[int], None],
        check: Callable[[], None],
    ) -> None:
        self.status = PAUSED
        self._game, self._memory, self._claim, self._check = game, memory, claim, check
        self._state = record(PROVER)
        self._state.pruning = pruning
        self._table_sizes = [int(memory * _TABLE_SHARE) // KEY.itemsize]
        while self._table_sizes[-1] >= _GROWTH * _SMALLEST_TABLE:
            self._table_sizes.append(self._table_sizes[-1] // _GROWTH)
        self._table = np.zeros(self._table_sizes.pop(), KEY)
        self._frames, self._stack = np.zeros(256, FRAME), np.empty(4 * MAX_MOVES, np.int32)
        self._frames["position"][0] = root
        claim(self._bytes)

    @classmethod
    def compile(cls, game: Game, root: Position) -> None:
        """Compile or load the kernels, by taking one step."""
        proof = cls(game, root, True, 1 << 20, lambda _: None, lambda: None)
        proof.advance(1)
        transfer(proof._table[:0], proof._table)

    @property
    def line(self) -> Array:
        return self._line_to(self._state.depth)

    @property
    def spent_in_endgame(self) -> int:
        """The positions searched since the current line dealt its last row, or 0 if it has not."""
        state = self._state
        return 0 if self._frames[state.depth]["position"]["undealt"] else int(state.positions - state.endgame_start)

    def endgame(self) -> tuple[Array, Position]:
        """The current line as far as its last row, and the position there."""
        depth = self._state.endgame_depth
        return self._line_to(depth), self._frames[depth]["position"]

    def advance(self, positions: int) -> int:
        """Search up to that many more positions, and return how many it was."""
        state, start = self._state, int(self._state.positions)
        until = start + positions
        while self.status == PAUSED and state.positions < until:
            status = prove(self._game, random_terms(), state, self._frames, self._stack, self._table, until)
            self.status = PAUSED if status == FULL and self._grow() else status
        return int(state.positions) - start

    def _line_to(self, depth: int) -> Array:
        return self._frames["move"][1 : depth + 1].astype(np.int32)

    @property
    def _bytes(self) -> int:
        return PROVER.itemsize + self._table.nbytes + self._frames.nbytes + self._stack.nbytes

    def _grow(self) -> bool:
        """Enlarge whichever array is full, if memory allows."""
        if self._state.marked + MAX_MOVES > len(self._table) * FULLEST:
            return bool(self._table_sizes) and self._replace("_table", self._table_sizes.pop(), self._rehash)
        name = "_frames" if self._state.depth + 1 == len(self._frames) else "_stack"
        return self._replace(name, 2 * len(getattr(self, name)), _copy_bytes)

    def _replace(self, name: str, length: int, fill: Callable[[Array, Array], None]) -> bool:
        old = getattr(self, name)
        if self._bytes + length * old.itemsize > self._memory:
            return False
        self._claim(length * old.itemsize)
        setattr(self, name, np.zeros(length, old.dtype))
        fill(old, getattr(self, name))
        freed = old.nbytes
        del old
        self._claim(-freed)
        return True

    def _rehash(self, old: Array, new: Array) -> None:
        for start in range(0, len(old), _TRANSFER_SLICE):
            self._check()
            transfer(old[start : start + _TRANSFER_SLICE], new)


def _copy_bytes(old: Array, new: Array) -> None:
    new.view(np.uint8)[: old.nbytes] = old.view(np.uint8)
