"""Read two stores side by side, in one pass and little memory."""

import zlib
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from solver.game.errors import BadInput
from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.paired.comparison import Comparison, Side
from solver.study.paired.statistics import Pairs
from solver.study.statistics import Tally, next_look
from solver.study.store.files import open_store
from solver.study.store.reader import Store
from solver.study.summary import describe_seeds

BLOCK = 1 << 16  # deals
ENDINGS = len(Tally._fields)


class Seeds(Collection[int]):
    """Seeds in order. Millions may differ between two studies, so they are kept as compressed bits."""

    def __init__(self) -> None:
        self._blocks: list[tuple[int, bytes]] = []
        self._count = 0

    def add(self, first: int, chosen: NDArray[np.bool_]) -> None:
        if count := int(np.count_nonzero(chosen)):
            self._blocks.append((first, zlib.compress(np.packbits(chosen).tobytes(), 1)))
            self._count += count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[int]:
        for first, bits in self._blocks:
            chosen = np.unpackbits(np.frombuffer(zlib.decompress(bits), np.uint8))
            yield from map(first.__add__, np.flatnonzero(chosen).tolist())

    def __contains__(self, seed: object) -> bool:
        return any(seed == each for each in self)

    def __repr__(self) -> str:
        return f"<{len(self):,} seeds, starting {list(islice(self, 10))}>"


def pair(first_path: Path, second_path: Path, confidence: float) -> Comparison:
    with open_store(first_path) as first, open_store(second_path) as second:
        seeds = range(max(first.seeds.start, second.seeds.start), min(first.seeds.stop, second.seeds.stop))
        if not seeds:
            raise BadInput(
                f"the studies have no seeds in common: {first_path} has {describe_seeds(first.seeds)}, "
                f"and {second_path} has {describe_seeds(second.seeds)}"
            )
        only_first, only_second, unknown = Seeds(), Seeds(), Seeds()
        table, history = np.zeros((ENDINGS, ENDINGS), np.int64), []
        blocks = zip(seeds[::BLOCK], first.verdicts(seeds, BLOCK), second.verdicts(seeds, BLOCK), strict=True)
        for seed, one, other in blocks:
            only_first.add(seed, (one == WON) & (other == LOST))
            only_second.add(seed, (one == LOST) & (other == WON))
            unknown.add(seed, (one == UNKNOWN) | (other == UNKNOWN))
            for cells in _cut_at_looks(one * ENDINGS + other, seed - seeds.start):
                table += np.bincount(cells, minlength=table.size).reshape(table.shape)
                if (deals := int(table.sum())) in (next_look(deals - 1), len(seeds)):
                    history.append(Pairs.of(table.tolist()))
        pairs = history[-1]
        sides = _side(first_path, first, pairs.swapped.second), _side(second_path, second, pairs.second)
    return Comparison(*sides, seeds, pairs, confidence, only_first, only_second, unknown, history)


def _cut_at_looks(cells: NDArray[np.uint8], before: int) -> Iterator[NDArray[np.uint8]]:
    start = 0
    while start < len(cells):
        stop = next_look(before + start) - before
        yield cells[start:stop]
        start = stop


def _side(path: Path, store: Store, tally: Tally) -> Side:
    return Side(path, store.player, store.fingerprint, store.versions, store.seeds, tally)
