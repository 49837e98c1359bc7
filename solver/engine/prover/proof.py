"""One deal's depth-first search, with a table and stacks that grow as it needs them."""

from collections.abc import Callable

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.keys import KEY, random_terms
from solver.engine.core.memory import Share
from solver.engine.core.movegen import MAX_MOVES
from solver.engine.core.position import Game, Position
from solver.engine.core.status import FULL, PAUSED
from solver.engine.core.table import FULLEST, transfer
from solver.engine.prover.search import FRAME, PROVER, prove

_TRANSFER_SLICE = 4_000_000
_GROWTH, _LEAST_GROWTH = 4, 1.5
_SMALLEST_TABLE = 4 * MAX_MOVES
_TABLE_SHARE = 0.7  # of the memory. The table before it needs a quarter of that, and the stacks have the rest.


class Proof:
    """`check` may raise to end the search."""

    def __init__(self, game: Game, root: Position, pruning: bool, memory: Share, check: Callable[[], None]) -> None:
        self.status = PAUSED
        self._game, self._memory, self._check = game, memory, check
        self._table_sizes = [int(memory.room * _TABLE_SHARE) // KEY.itemsize]
        while self._table_sizes[-1] >= _GROWTH * _SMALLEST_TABLE:
            self._table_sizes.append(self._table_sizes[-1] // _GROWTH)
        self._state = memory.zeros(1, (np.record, PROVER))[0]
        self._state.pruning = pruning
        self._table = memory.zeros(self._table_sizes.pop(), KEY)
        self._frames, self._stack = memory.empty(256, FRAME), memory.empty(4 * MAX_MOVES, np.int32)
        self._frames["position"][0] = root

    def compile(self) -> None:
        """Compile or load the kernels, by taking one step."""
        self.advance(1)
        transfer(self._table[:0], self._table)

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

    def _grow(self) -> bool:
        """Enlarge whichever array is full, if memory allows."""
        if self._state.marked + MAX_MOVES > len(self._table) * FULLEST:
            return self._grow_table()
        name = "_frames" if self._state.depth + 1 == len(self._frames) else "_stack"
        old = getattr(self, name)
        if 2 * old.nbytes > self._memory.room:
            return False
        setattr(self, name, self._memory.enlarged(old, 2 * len(old)))
        return True

    def _grow_table(self) -> bool:
        size = min(self._table_sizes.pop() if self._table_sizes else 0, self._memory.room // KEY.itemsize)
        if size < _LEAST_GROWTH * len(self._table):
            return False
        old, self._table = self._table, self._memory.zeros(size, KEY)
        for start in range(0, len(old), _TRANSFER_SLICE):
            self._check()
            transfer(old[start : start + _TRANSFER_SLICE], self._table)
        self._memory.free(old)
        return True
