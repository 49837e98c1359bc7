"""Read a whole store, in one pass and little memory."""

from collections.abc import Callable

import numpy as np

from solver.results.verdict import LOST, UNKNOWN, WON, Verdict
from solver.study.chunks import Played, Totals, tally
from solver.study.revisits import rechecks
from solver.study.statistics import Tally, next_look
from solver.study.store.reader import Store
from solver.study.win_rate import Effort, Report


def survey(store: Store, confidence: float, record: Callable[[Played], None]) -> Report:
    verdicts, totals = store.player.verdicts, Totals()
    seeds: dict[Verdict, list[int]] = {verdicts[LOST]: [], verdicts[UNKNOWN]: []}
    effort = {verdicts[end]: Effort() for end in (WON, LOST, UNKNOWN)}
    history: list[Tally] = []
    for played in store.read(store.seeds.stop):
        record(played)
        for end, verdict in enumerate(verdicts):
            positions, deals = np.unique(played.rows["positions"][played.rows["verdict"] == end], return_counts=True)
            effort[verdict].update(dict(zip(positions.tolist(), deals.tolist(), strict=True)))
            if verdict in seeds:
                seeds[verdict] += played.seeds_with(end)
        look = before = totals.tally.deals
        while (look := next_look(look)) <= before + len(played.rows):
            history.append(totals.tally.plus(tally(played.rows[: look - before])))
        totals.add(played)
    if totals.tally not in history:
        history.append(totals.tally)
    return Report(
        player=store.player,
        fingerprint=store.fingerprint,
        versions=totals.versions,
        first_seed=store.seeds.start,
        tally=totals.tally,
        confidence=confidence,
        cpu_seconds=totals.seconds,
        replayed=totals.replayed,
        rechecks=rechecks(store, store.seeds.stop),
        confirmed_seeds=tuple(totals.confirmed_seeds),
        shortfalls=totals.shortfalls,
        seeds=seeds,
        effort={verdict: spread for verdict, spread in effort.items() if spread},
        history=history,
        passes=list(store.passes().values()),
    )
