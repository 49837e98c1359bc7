"""The moves that cannot be taken back, which lead from one face's set into others."""

from typing import TypeAlias

import numpy as np

from solver.engine.core.jit import Record, fields, kernel, routine
from solver.engine.core.position import FLOOR, Game, rank
from solver.engine.sets.diagrams import DIAGRAMS, EMPTY, TOO_WIDE, Set, node_of
from solver.engine.sets.faces import (
    LAYOUT,
    NO_CARD,
    ONE_ROW,
    Face,
    anchor_bit,
    anchor_of,
    floor_link,
    floors_of,
    reach_of,
    rows_of,
)
from solver.engine.sets.labels import ALL_SLOTS, ANY_FLOOR, ON_FLOOR, SLOTS, UNMOVED
from solver.engine.sets.piles import (
    having_moved,
    landing,
    pile_of,
    pile_on_floor,
    slot_of,
    with_pile,
    with_row,
    without_run,
)
from solver.engine.sets.shifts import NO_RUNS, leaving_floor, lift, step, taking_floors, unfinished

MAX_ARRIVALS = 4096

Arrival: TypeAlias = Record
ARRIVAL = fields(face=np.int64, members=np.int64)
Table: TypeAlias = Record
TABLE = fields(
    layout=LAYOUT,
    arrival_count=np.int64,
    arrivals=(ARRIVAL, MAX_ARRIVALS),
    diagrams=DIAGRAMS,
)


@kernel
def context_of(game: Game, table: Table, face: Face) -> int:
    """What the Kings of a face have above them."""
    return floors_of(game, table.layout, face) | (NO_RUNS if game.automatic else 0)


@routine
def list_arrivals(game: Game, table: Table, face: Face, members: Set) -> None:
    """List where one exit takes these members, as a face and a set each. Some may be empty, or stay in this face."""
    diagrams, floors = table.diagrams, floors_of(game, table.layout, face)
    table.arrival_count = 0
    for column in range(game.columns):
        anchor = anchor_of(table.layout, face, column)
        if anchor != NO_CARD:
            _uncover(game, table, face, lift(diagrams, members, floors, rank(anchor), slot_of(anchor)), column)
    _deal(game, table, face, members)
    if not game.automatic:
        _remove_runs(game, table, face, members)
        return
    if node_of(diagrams, members).whole:  # The shift that finishes a run is an exit too.
        _arrive(table, face, step(diagrams, members, floors))
    place = 0
    while place < table.arrival_count:
        arrival = table.arrivals[place]
        _remove_runs(game, table, arrival.face, arrival.members)
        arrival.members = unfinished(diagrams, arrival.members, ALL_SLOTS)
        place += 1


@kernel
def _arrive(table: Table, face: Face, members: Set) -> None:
    if table.arrival_count == MAX_ARRIVALS:
        table.diagrams.stop = TOO_WIDE
    elif members != EMPTY:
        arrival = table.arrivals[table.arrival_count]
        arrival.face, arrival.members = face, members
        table.arrival_count += 1


@routine
def _uncover(game: Game, table: Table, face: Face, members: Set, column: int) -> None:
    """A column has lost its anchor. Split the set by the card that is its anchor now, and make that pile live."""
    diagrams, layout = table.diagrams, table.layout
    card = anchor_of(layout, face, column)
    face, floor = face & ~anchor_bit(card), floor_link(game, layout, face, column)
    was_dealt = layout.is_dealt[card]  # Only under such a card can others have moved away.
    while members != EMPTY and layout.earlier[card] != NO_CARD:
        card = layout.earlier[card]
        if layout.is_dealt[card] or layout.root.below[card] != FLOOR:
            _arrive(table, face | anchor_bit(card), with_pile(diagrams, members, pile_of(card), 1, UNMOVED))
        else:
            _arrive(table, face, with_pile(diagrams, members, pile_of(card), 1, floor))
        members = having_moved(diagrams, members, card) if was_dealt else EMPTY
    _arrive(table, face, with_pile(diagrams, members, pile_on_floor(column), 1, floor))


@routine
def _remove_runs(game: Game, table: Table, face: Face, members: Set) -> None:
    for slot in range(SLOTS):
        rest, king, anchored = without_run(table.diagrams, members, slot), 16 * slot + game.king, -1
        for column in range(game.columns if rest != EMPTY else 0):
            anchored = column if anchor_of(table.layout, face, column) == king else anchored
        if anchored >= 0:
            _uncover(game, table, face | (1 << slot), rest, anchored)
        else:
            _arrive(table, face | (1 << slot), rest)


@kernel
def _deal(game: Game, table: Table, face: Face, members: Set) -> None:
    diagrams, layout = table.diagrams, table.layout
    reach, row = reach_of(game, layout, face), rows_of(face)
    if not reach:
        return
    if not game.deal_on_empty:
        members = taking_floors(diagrams, members, floors_of(game, layout, face) // ANY_FLOOR, game.columns)
        for column in range(reach):
            if anchor_of(layout, face, column) == NO_CARD:
                members = with_pile(diagrams, members, pile_on_floor(column), 1, ON_FLOOR + column)
    first = table.arrival_count
    _arrive(table, face + ONE_ROW, with_row(diagrams, members, row, layout.rows[row], int(reach == game.columns)))
    for column in range(reach):
        for place in range(first, table.arrival_count):
            _land(game, table, table.arrivals[place], column, layout.stock[row * game.columns + column], reach)


@kernel
def _land(game: Game, table: Table, arrival: Arrival, column: int, card: int, reach: int) -> None:
    """Split an arrival by what a dealt card lands on. On a parent or a floor it is loose, and otherwise an anchor."""
    diagrams, layout, face, members = table.diagrams, table.layout, arrival.face, arrival.members
    anchor, floor = anchor_of(layout, face, column), floor_link(game, layout, face, column)
    pile = pile_of(anchor) if anchor else pile_on_floor(column)
    may_be_empty = game.deal_on_empty and not anchor
    if may_be_empty:
        empty = leaving_floor(diagrams, members, ON_FLOOR + column)
        _arrive(table, face, with_pile(diagrams, empty, pile_of(card), 1, floor))
    joined = EMPTY if anchor and rank(anchor) <= rank(card) else landing(diagrams, members, pile, card, 1)
    _arrive(table, face, with_pile(diagrams, joined, pile, 1, UNMOVED if anchor else floor))
    if joined != EMPTY or may_be_empty:
        members = landing(diagrams, members, pile, card, 0)
    if reach < game.columns:
        members = with_pile(diagrams, members, pile, 0, UNMOVED if anchor else ON_FLOOR + column)
    arrival.face, arrival.members = (face & ~layout.in_column[column]) | anchor_bit(card), members
