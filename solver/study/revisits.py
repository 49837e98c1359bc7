"""Which stored deals to play again: unknown ones with more effort, and lost ones to confirm them."""

from __future__ import annotations

import hashlib
import math
from typing import TYPE_CHECKING

from solver.engine.settings import Settings
from solver.results.verdict import LOST, UNKNOWN, WON
from solver.study.version import solver_version
from solver.study.win_rate import Pass, Purpose, Recheck

if TYPE_CHECKING:
    from solver.study.store.reader import Store


def to_retry(store: Store, stop: int, settings: Settings) -> list[int]:
    """The unknown seeds below `stop` that have not yet had this much effort from this version of the solver."""
    futile = {
        number
        for number, earlier in store.passes().items()
        if earlier.purpose is not Purpose.RECHECK and _covers(earlier, settings)
    }
    tried = {seed for number in futile for seed in store.revisits(number)}
    return [
        seed
        for played in store.read(stop)
        if store.first_pass(played.first) not in futile
        for seed in played.seeds_with(UNKNOWN)
        if seed not in tried
    ]


def to_recheck(store: Store, stop: int, settings: Settings, sample: int | None) -> list[int]:
    """The lost seeds below `stop`, or a sample of them, without those that such a recheck has already had."""
    losses = {seed for played in store.read(stop) for seed in played.seeds_with(LOST)}
    done: set[int] = set()
    for number, earlier in store.passes().items():
        if earlier.purpose is Purpose.RECHECK:
            alike = _same_search(earlier, settings)
            futile = _covers(earlier, settings)
            verdicts = store.revisits(number)
            losses.update(seed for seed in verdicts if seed < stop)  # a corrected loss keeps its place in the sample
            done.update(seed for seed, end in verdicts.items() if end == WON or (alike and (end == LOST or futile)))
    # Ordered by a hash, a sample is random but repeatable, and part of every larger one.
    shuffled = sorted(losses, key=lambda seed: hashlib.sha256(str(seed).encode()).digest())
    return [seed for seed in shuffled[:sample] if seed not in done]


def rechecks(store: Store, stop: int) -> tuple[Recheck, ...]:
    """How the seeds below `stop` fared in all rechecks so far, with pruning and without."""
    by_pruning: dict[bool, dict[int, int]] = {}
    for number, earlier in store.passes().items():
        if earlier.purpose is Purpose.RECHECK:
            for seed, verdict in store.revisits(number).items():
                if seed < stop:
                    best = by_pruning.setdefault(earlier.settings.pruning, {})
                    if verdict != UNKNOWN or seed not in best:
                        best[seed] = verdict
    return tuple(_summary(pruning, best) for pruning, best in by_pruning.items())


def _summary(pruning: bool, verdicts: dict[int, int]) -> Recheck:
    ends = list(verdicts.values())
    corrected = sorted(seed for seed, end in verdicts.items() if end == WON)
    return Recheck(pruning, ends.count(LOST), ends.count(UNKNOWN), tuple(corrected))


def _same_search(earlier: Pass, now: Settings) -> bool:
    then = earlier.settings
    return (earlier.version, then.engine, then.pruning) == (solver_version(), now.engine, now.pruning)


def _covers(earlier: Pass, now: Settings) -> bool:
    """Whether a deal that the earlier pass left unknown would stay so: the same search, and no limit raised."""
    then = earlier.settings
    limits = (then.budget, now.budget), (then.time_limit, now.time_limit), (then.memory, now.memory)
    return _same_search(earlier, now) and all((old or math.inf) >= (new or math.inf) for old, new in limits)
