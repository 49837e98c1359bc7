"""The arrays behind one search's diagrams, which grow as it needs them."""

import numpy as np

from solver.engine.core.jit import Array
from solver.engine.core.memory import Share
from solver.engine.core.position import ACE, Game
from solver.engine.sets.collect import collect
from solver.engine.sets.diagrams import EDGE, EMPTY, END, ENTRY, HEADER, MEMO, NODE, UNKNOWN, Diagrams, reindex
from solver.engine.sets.labels import ALL_SLOTS, SLOTS

_FIRST_WORDS, _FIRST_INDEX, _MOST_WORDS = 1 << 22, 1 << 15, 2**31 - 1
_WORDS_GROWTH, _INDEX_GROWTH = 8, 4
_WORDS_SHARE = 0.75  # of the memory; the index needs the rest
_FEWEST_MEMOS, _INDEX_PER_MEMO = 1 << 16, 16  # Few memos stay in the processor's cache, and are quicker than many.
_WORTH_COLLECTING = 0.7  # If more of the arena than this is still needed, the search is too large.


class Arena:
    def __init__(self, game: Game, diagrams: Diagrams, memory: Share, halt: Array) -> None:
        self._diagrams, self._memory, self._halt = diagrams, memory, halt
        self._index, self._memos = memory.zeros(_FIRST_INDEX, ENTRY), memory.zeros(_FEWEST_MEMOS, MEMO)
        self.words = memory.empty(min(_FIRST_WORDS, self._most_words, memory.room // EDGE.itemsize), EDGE)
        self._collected_at = -1
        diagrams["king"], diagrams["halt"], diagrams["words"] = game["king"], halt.ctypes.data, END + HEADER
        diagrams["group_mates"] = _mates(game["group_value"])[1 << np.arange(SLOTS)]
        diagrams["run_mates"] = _mates(game["run_value"])
        self.words[EMPTY : END + HEADER] = 0
        empty, end = self.words[EMPTY : END + HEADER].view(NODE)
        empty["closed_under"] = end["closed_under"] = UNKNOWN
        end["clearable"], end["whole"], end["cleared"] = ALL_SLOTS, ALL_SLOTS, END
        self._point_at_arrays()

    def make_room(self, roots: Array, progress: int) -> bool:
        """Grow or, failing that, keep only the sets in `roots`. That helps only after some `progress`."""
        if self._grow_index() if 2 * self._diagrams["indexed"] >= len(self._index) else self._grow_words():
            self._point_at_arrays()
            return True
        if progress == self._collected_at:
            return False
        self._collected_at, before = progress, int(self._diagrams["words"])
        self._index.view(np.uint8)[:] = self._memos.view(np.uint8)[:] = 0
        kept = roots.copy()
        collect(self._diagrams, kept)
        roots[:] = kept
        return bool(self._diagrams["words"] < _WORTH_COLLECTING * before)

    def compile(self) -> None:
        """Compile or load the kernels. This forgets all sets."""
        reindex(self._index[:0], self._index)
        collect(self._diagrams, np.zeros(0, np.int32))

    @property
    def _most_words(self) -> int:
        return min(int(self._memory.limit * _WORDS_SHARE) // EDGE.itemsize, _MOST_WORDS)

    def _grow_words(self) -> bool:
        wanted = _WORDS_GROWTH * len(self.words)
        if 2 * wanted > self._most_words:  # While it is copied, the old arena needs room too.
            wanted = min(self._most_words, self._memory.room // EDGE.itemsize)
        if wanted <= len(self.words):
            return False
        self.words = self._memory.enlarged(self.words, wanted)
        return True

    def _grow_index(self) -> bool:
        for size in (_INDEX_GROWTH * len(self._index), 2 * len(self._index)):
            memos = max(size // _INDEX_PER_MEMO, _FEWEST_MEMOS)
            if size * ENTRY.itemsize + memos * MEMO.itemsize <= self._memory.room:
                old, self._index = self._index, self._memory.zeros(size, ENTRY)
                reindex(old, self._index)
                self._memory.free(old)
                if memos > len(self._memos):
                    self._memory.free(self._memos)
                    self._memos = self._memory.zeros(memos, MEMO)
                return True
        return False

    def _point_at_arrays(self) -> None:
        for name, array in (("arena", self.words), ("index", self._index), ("memos", self._memos)):
            self._diagrams[name], self._diagrams[f"{name}_size"] = array.ctypes.data, len(array)


def _mates(values: Array) -> Array:
    """For each set of slots, the slots that match one of them."""
    aces, bits = values[16 * np.arange(SLOTS) + ACE], 1 << np.arange(SLOTS)
    members = (np.arange(ALL_SLOTS + 1)[:, None] & bits) != 0
    return (members @ (aces[:, None] == aces)) @ bits
