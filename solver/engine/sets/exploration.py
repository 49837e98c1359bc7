"""One deal's search by sets, as Python drives it."""

import numpy as np

from solver.engine.core.jit import Array, record
from solver.engine.core.memory import Share
from solver.engine.core.position import DEAL, POSITION, REMOVE, Game, Position
from solver.engine.core.status import FULL, PAUSED
from solver.engine.sets.arena import Arena
from solver.engine.sets.diagrams import OUT_OF_ROOM, OUT_OF_WORK, RUNNING
from solver.engine.sets.exits import MAX_ARRIVALS
from solver.engine.sets.faces import lay_out
from solver.engine.sets.lines import MAX_STOPS, STOP, walk_to
from solver.engine.sets.routes import WALKER
from solver.engine.sets.search import ARC, FACE_ENTRY, SEARCH, Graph, advance, index_faces

WORK_PER_POSITION = 32  # They take about as long.
_FIRST_FACES, _ARCS_PER_FACE = 4 * MAX_ARRIVALS, 8
_SAMPLES = 64


class Exploration:
    """Raising `halt` ends a call early."""

    def __init__(self, game: Game, root: Position, pruning: bool, memory: Share, halt: Array) -> None:
        self.status = PAUSED
        self.expanded = 0  # faces
        self._game, self._memory = game, memory
        self._search, self._samples = memory.zeros(1, (np.record, SEARCH))[0], np.zeros(_SAMPLES, POSITION)
        self._diagrams = self._search["table"]["diagrams"]
        self._search["pruning"] = pruning
        self._graph = Graph(
            memory.empty(_FIRST_FACES, FACE_ENTRY),
            memory.zeros(2 * _FIRST_FACES, np.int32),
            memory.empty(_ARCS_PER_FACE * _FIRST_FACES, ARC),
        )
        self.arena = Arena(game, self._diagrams, memory, halt)
        lay_out(game, root, self._search["table"]["layout"])

    def compile(self) -> None:
        """Compile or load the kernels. The search is of no use afterwards."""
        self.line_through(self.advance(1000)[0], np.zeros(0, np.int32), 1000)
        index_faces(0, *self._graph)
        self.arena.compile()

    @property
    def positions(self) -> int:
        return int(self._diagrams["work"]) // WORK_PER_POSITION

    @property
    def sets(self) -> Array:
        """The set of each face so far."""
        return self._graph.entries["members"][: self._search["face_count"]]

    def advance(self, positions: int) -> Array:
        """Work for at most that many positions, and return the tidiest position of each face that was worked on.

        If the status is then WON, the last of them is the won position.
        """
        self._search["sample_count"] = 0
        self._allow(positions)
        while self.status == PAUSED:
            status = advance(self._game, self._search, self._samples, *self._graph)
            self.expanded = int(self._search["expanded"])
            if status != PAUSED:
                self.status = PAUSED if status == FULL and self._grow_graph() else status
            elif not self._resume():
                break
        return self._samples[: self._search["sample_count"]].copy()

    def line_through(self, sample: Position, onward: Array, positions: int) -> Array | None:
        """A line from the root that reaches a sample and then plays `onward`, unless work or room runs out."""
        walker, stops = record(WALKER), np.zeros(MAX_STOPS, STOP)
        self._allow(positions)
        while True:
            walk_to(self._game, self._search, sample, walker, stops, *self._graph)
            if self._diagrams["stop"] == RUNNING:
                columns = _same_columns(sample["top"], walker["position"]["top"])
                return np.concatenate([walker["line"][: walker["length"]], _with_columns(onward, columns)])
            if not self._resume():
                return None

    def _allow(self, positions: int) -> None:
        self._diagrams["work_limit"] = self._diagrams["work"] + WORK_PER_POSITION * positions
        self._diagrams["stop"] = RUNNING

    def _resume(self) -> bool:
        """After the diagrams have stopped, make room if they need it, and say whether to go on now."""
        stop, self._diagrams["stop"] = self._diagrams["stop"], RUNNING
        if stop in (RUNNING, OUT_OF_WORK):
            return False
        if stop == OUT_OF_ROOM and self.arena.make_room(self.sets, self.expanded):
            return True
        self.status = FULL
        return False

    def _grow_graph(self) -> bool:
        memory, (entries, index, arcs) = self._memory, self._graph
        if 2 * sum(array.nbytes for array in self._graph) > memory.room:
            return False
        memory.free(index)
        entries, arcs = memory.enlarged(entries, 2 * len(entries)), memory.enlarged(arcs, 2 * len(arcs))
        self._graph = Graph(entries, memory.zeros(2 * len(entries), np.int32), arcs)
        index_faces(int(self._search["face_count"]), *self._graph)
        return True


def _same_columns(tops: Array, other_tops: Array) -> Array:
    """For each column of a position, where it is in another that has the same ones. Spaces keep their order."""
    columns = np.empty(len(tops), np.int32)
    columns[np.argsort(tops, kind="stable")] = np.argsort(other_tops, kind="stable")
    return columns


def _with_columns(line: Array, columns: Array) -> Array:
    sources, targets, rest = columns[(line >> 8) & 15], columns[(line >> 12) & 15], line & ~0xFF00
    removals, shifts = rest | (sources << 8), rest | (sources << 8) | (targets << 12)
    return np.select([line == DEAL, (line & 255) == REMOVE], [line, removals], shifts)
