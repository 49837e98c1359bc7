"""Cut: drop the members of a set that the dead-end bound shows to be lost, so that no exit is taken from them.

Read prover/deadend.py first. A member's *burial* is what is left of it when the live loose cards are taken off the
table. A roomy set has billions of members and few burials, and a dig forgets where loose cards lie anyway. So each
burial gets one dig, which starts with its anchors, counts those cards as loose, and has the widest sets that any
arrangement of them could give: every live card is bare, and every loose one has moved, and is linked if its own parent
is live. It allows all that the dig of any such member does, once that has made its easy lifts. If it is stuck, they are
all lost. Before a short last row, prover/last_row.py carries it across.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.core.intrinsics import lowest_bit, widen
from solver.engine.core.jit import Record, fields, kernel, routine
from solver.engine.core.position import POSITION, Game
from solver.engine.prover.deadend import add_loose, draft, gets_stuck, start
from solver.engine.prover.last_row import CROSSING, can_cross, examined, row_is_fatal
from solver.engine.sets.diagrams import (
    AMONG,
    BURIALS,
    COUNT,
    EMPTY,
    END,
    UNKNOWN,
    Diagrams,
    Set,
    append,
    charge,
    edge_of,
    finish,
    include,
    node_of,
    recall,
    remember,
    rest_under,
    size_of,
)
from solver.engine.sets.exits import Table, context_of
from solver.engine.sets.faces import RANKS, Face, build_position, undealt_at
from solver.engine.sets.labels import GONE, loose_slots, relinked
from solver.engine.sets.shifts import close

_FEW_BURIALS, _COUNTLESS = 30, 10**9
# The work done on a set so far shows what its exits would cost. One burial more is tried for each so much of it.
_WORK_PER_BURIAL, _WORK_PER_CROSSING = 10, 32
_MOST_DIGS, _MOST_DIGS_ACROSS = 300, 2000  # for one burial
_BURIAL_WORK, _DIG_WORK = 32, 6

Sieve: TypeAlias = Record
SIEVE = fields(labels=(np.int64, RANKS), position=POSITION, digs=CROSSING)


@routine
def close_hopeful(game: Game, table: Table, sieve: Sieve, face: Face, members: Set) -> Set:
    """Close the members that may yet win. Where the bound cannot help, or would take too long, that is all of them."""
    diagrams, context = table.diagrams, context_of(game, table, face)
    undealt, before = undealt_at(game, table.layout, face), diagrams.work
    if undealt and not can_cross(game, undealt):
        return close(diagrams, members, context)
    burials = _burials(diagrams, members)
    price = (_count(diagrams, burials) - _FEW_BURIALS) * (_WORK_PER_CROSSING if undealt else _WORK_PER_BURIAL)
    if price > diagrams.work - before:
        members = close(diagrams, members, context)
    if price <= diagrams.work - before:
        hopeful = _hopeful(game, table, sieve, face, burials)
        members = members if hopeful == burials else _among(diagrams, members, hopeful)
    return close(diagrams, members, context)


@kernel
def _burial_of(label: int) -> int:
    """Live loose cards are written as live and gone."""
    slots = loose_slots(label)
    while slots:
        label, slots = relinked(label, lowest_bit(slots), GONE), slots & (slots - 1)
    return label


@routine
def _burials(diagrams: Diagrams, members: Set) -> Set:
    if members <= END:
        return members
    known = recall(diagrams, BURIALS, members, 0)
    if known != UNKNOWN:
        return known
    first = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        include(diagrams, first, _burial_of(label), _burials(diagrams, rest))
    return remember(diagrams, BURIALS, members, 0, finish(diagrams, first, members))


@routine
def _count(diagrams: Diagrams, members: Set) -> int:
    if members <= END:
        return int(widen(members == END))
    known = recall(diagrams, COUNT, members, 0)
    if known != UNKNOWN:
        return known
    count = widen(0)
    for place in range(size_of(diagrams, members)):
        count = min(count + _count(diagrams, edge_of(diagrams, members, place)[1]), _COUNTLESS)
    return remember(diagrams, COUNT, members, 0, count)


@routine
def _among(diagrams: Diagrams, members: Set, burials: Set) -> Set:
    """The members that have one of these burials."""
    if min(members, burials) <= END:
        return min(members, burials)
    known = recall(diagrams, AMONG, members, burials)
    if known != UNKNOWN:
        return known
    first = diagrams.drafted
    for place in range(size_of(diagrams, members)):
        label, rest = edge_of(diagrams, members, place)
        append(diagrams, label, _among(diagrams, rest, rest_under(diagrams, burials, _burial_of(label))))
    return remember(diagrams, AMONG, members, burials, finish(diagrams, first, members))


@routine
def _hopeful(game: Game, table: Table, sieve: Sieve, face: Face, burials: Set) -> Set:
    """The burials that the bound lets through, under the labels that the sieve has for the higher ranks."""
    diagrams = table.diagrams
    if burials <= END:
        return int(widen(EMPTY if burials == EMPTY or diagrams.stop or _is_lost(game, table, sieve, face) else END))
    first = diagrams.drafted
    for place in range(0 if diagrams.stop else size_of(diagrams, burials)):
        label, rest = edge_of(diagrams, burials, place)
        sieve.labels[node_of(diagrams, burials).rank] = label
        append(diagrams, label, _hopeful(game, table, sieve, face, rest))
    return finish(diagrams, first, burials)


@routine
def _is_lost(game: Game, table: Table, sieve: Sieve, face: Face) -> bool:
    position, work = sieve.position, sieve.digs
    build_position(game, table.layout, face, sieve.labels, position)
    start(game, position, work.before)
    for of_rank in range(game.king, 0, -1):  # Parents come first, so that each card is linked to its own.
        slots = loose_slots(sieve.labels[of_rank])
        while slots:
            add_loose(game, draft(work.before), 16 * lowest_bit(slots) + of_rank)
            slots &= slots - 1
    work.before.examined = work.after.examined = 0
    work.limit = _MOST_DIGS_ACROSS if position.undealt else _MOST_DIGS
    lost = gets_stuck(game, work.before, work.limit, game.columns) and (
        not position.undealt or row_is_fatal(game, work)
    )
    charge(table.diagrams, _BURIAL_WORK + _DIG_WORK * examined(work))
    return bool(lost)
