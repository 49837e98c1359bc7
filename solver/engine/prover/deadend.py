"""The dead-end bound: counting that shows an endgame is lost, without visiting its rearrangements.

Once the stock is gone, nearly all moves only shuffle cards between parents of one rank, and can be taken back. The
bound collapses those positions into a *dig*, which says how far each column has been dug and forgets where the cards
that came off now lie. A dig allows all that its real positions allow, so if no dig gets anywhere, no real line does.

Each column that is not dug out has an *anchor*: the head of its highest group that has never moved. The cards that lie
or lay above an anchor are *loose*, and a column with no anchor is a *floor*. In every real position of a dig:

1. Each loose card lies on a floor, or on an anchor or loose card one rank higher. Count such parents, less loose
   cards, for each rank: its `slack`. Where that is negative, the cards left over take floors, and the rest are `spare`.
2. A group moves only when its last card is bare and there is another bare place to put it. Each of the two needs a
   slack parent of the right rank, or else a spare floor, which by 1 is the only way to free a parent. The last card
   must be one that can be `bare`, and the cards above it ones that can be `linked` to their own suit.
3. A card comes to be bare only when the card on it moves, and linked only by moving onto its own parent while that
   is bare, which for an anchor is its lift. Both sets start from the real position and only grow, so they hold for
   any moment of any line.
4. A run leaves only when all its cards are linked. Its loose cards are counted as if they stayed, each on its parent,
   which changes no slack; its King needs no floor from then on.

Only a move or removal of an anchor changes the dig, and 2 and 4 admit every such move. At a win every column is a
floor and every King's run has left. The other cards then lie each on its parent, so all the floors are spare. A dig
that never leads to that many spare floors is lost.

**A spare floor is as good as a slack parent.** Take one from a rank's slack, and add a floor. If the slack was not
positive, the floor is taken and nothing changes. Otherwise it is spare, and by 2 it serves wherever the parent did: a
move's two needs are at different ranks, so only one of them can have used that parent. This stays true after any
further lifts, which change both digs alike.

Four shortcuts each allow more, never less:

- An *easy* lift is made at once. Lifting an anchor off a parent changes no slack. Lifting it off a floor trades a
  parent for that floor, as above. Removing a finished King only uncovers a card.
- Digs that differ only in easy lifts, or in their sets, are merged.
- Identical cards share their place in the sets.
- Where groups and runs match suits differently, the looser way serves for both.
"""

from typing import TypeAlias

import numpy as np
from numpy import uint64

from solver.engine.core.intrinsics import LANES, columns_among, copy, lowest_bit, scale, scramble
from solver.engine.core.jit import Array, Record, fields, kernel, routine
from solver.engine.core.position import ACE, FLOOR, POSITION, Game, Position, continues, face_up, rank

MAX_DIGS = 16384
DIGS_PER_POSITION = 4  # They take about as long, so counting them keeps time in step with the budget.
_INDEX_SIZE = 16384
EVERY_SUIT = 0x0001_0001_0001_0001  # Sets of cards have a bit for each loose_value: 16 for each suit.

Dig: TypeAlias = Record
DIG = fields(
    anchor=(np.uint8, LANES),  # by column, and then the covers
    value=(np.uint8, LANES),  # of each anchor
    slack=(np.int8, LANES),  # by rank
    lifted=(np.int64, 2),  # a bit for each card that was an anchor
    costly=(np.int64, 2),  # those of them that were not easy; these name the dig
    loose=np.int64,
    moved=np.int64,  # the loose cards that were anchors
    bare=np.int64,
    linked=np.int64,
    kings=(np.int8, 4),  # by suit: loose Kings that take a floor
    spare=np.int16,
    slack_ranks=np.int16,  # a bit for each rank with positive slack
    easy=np.int16,  # a bit for each column whose anchor lies on a parent or a floor
    covered=np.int16,  # a bit for each column whose anchor must wait for its cover
    waiting=np.bool_,
)
# A *cover* is an anchor from the last row; see last_row.py. Until it is lifted, it holds down its column's anchor, a
# parent of rank `top`, and a floor with a loose card of rank `head` on it. A rank of 0 holds nothing.
Hold: TypeAlias = Record
HOLD = fields(head=np.uint8, top=np.uint8)
Digs: TypeAlias = Record
DIGS = fields(
    position=POSITION,
    anchors=np.int64,  # how many columns and covers there are
    holds=(HOLD, LANES),  # by covered column
    count=np.int64,
    examined=np.int64,  # in all calls so far
    all=(DIG, MAX_DIGS),
    stack=(np.uint16, MAX_DIGS),
    index=(np.uint16, _INDEX_SIZE),
)


@kernel
def is_dead_end(game: Game, position: Position, digs: Digs, effort: int, roomy: int) -> bool:
    """Whether an endgame is certainly lost. The bound gives up after `effort` digs, or at `roomy` spare floors."""
    if position.undealt or effort <= 0:
        return False
    start(game, position, digs)
    return gets_stuck(game, digs, effort, roomy)


@routine
def start(game: Game, position: Position, digs: Digs) -> None:
    """Forget all digs, and draft the one that is the position as it stands."""
    copy(digs.position, position)
    digs.anchors, digs.count = game.columns, 0
    dig = draft(digs)
    dig.lifted[0] = dig.lifted[1] = dig.costly[0] = dig.costly[1] = 0
    dig.loose = dig.moved = dig.bare = dig.linked = dig.spare = dig.slack_ranks = dig.easy = dig.covered = 0
    for index in range(LANES):
        dig.value[index] = dig.slack[index] = dig.kings[index & 3] = 0
    for column in range(game.columns):
        _uncover(game, position, dig, column, position.top[column])


@kernel
def draft(digs: Digs) -> Dig:
    """The place for a dig that is not listed yet."""
    return digs.all[uint64(digs.count)]


@routine
def gets_stuck(game: Game, digs: Digs, effort: int, roomy: int) -> bool:
    """List the draft and all that it leads to, and say whether none has `roomy` spare floors.

    Digs that are listed already must be stuck, since they are looked at again only if they come to allow more.
    """
    waiting = _list_draft(game, digs, 0)
    while waiting:
        waiting -= 1
        effort -= 1
        digs.examined += 1
        dig = digs.all[digs.stack[waiting]]
        dig.waiting = False
        columns = _take_easy_steps(game, digs, dig)
        if dig.spare >= min(roomy, game.columns) or effort < 0 or digs.count + LANES >= MAX_DIGS:
            return False
        while columns:
            column = lowest_bit(columns)
            columns &= columns - 1
            deeper = draft(digs)
            copy(deeper, dig)
            _include(deeper.costly, dig.anchor[column])
            lift(game, digs, deeper, column)
            waiting = _list_draft(game, digs, waiting)
    return True


@kernel
def _list_draft(game: Game, digs: Digs, waiting: int) -> int:
    """List the draft, or merge it into the dig of its name. Return how many digs then wait for a look."""
    place = _place_of(digs, digs.count)
    if place == digs.count:
        digs.count += 1
    elif not _merge(game, digs, digs.all[place], draft(digs)) or digs.all[place].waiting:
        return waiting
    digs.all[place].waiting = True
    digs.stack[waiting] = place
    return waiting + 1


@kernel
def _place_of(digs: Digs, newest: int) -> int:
    """Where the dig with the newest one's name is kept. Stale or lost entries in the index only cost a repeat."""
    low, high = digs.all[newest].costly[0], digs.all[newest].costly[1]
    slot = scale(scramble(np.uint64(low) ^ scramble(np.uint64(high))), _INDEX_SIZE)
    place = np.int64(digs.index[slot])
    if place < newest and digs.all[place].costly[0] == low and digs.all[place].costly[1] == high:
        return int(place)
    digs.index[slot] = newest
    return newest


@kernel
def _merge(game: Game, digs: Digs, old: Dig, new: Dig) -> bool:
    """Make a dig allow all that another of its name does, and say whether that changed it."""
    further = (new.lifted[0] & ~old.lifted[0]) | (new.lifted[1] & ~old.lifted[1])
    wider = (new.bare & ~old.bare) | (new.linked & ~old.linked)
    if not (further | wider):
        return False
    old.bare |= new.bare
    old.linked |= new.linked
    for column in range(digs.anchors if further else 0):
        while _includes(new.lifted, old.anchor[column]):
            lift(game, digs, old, column)
    return True


@kernel
def _include(cards: Array, card: int) -> None:
    cards[card >> 6] |= 1 << (card & 63)


@kernel
def _includes(cards: Array, card: int) -> bool:
    return bool((cards[card >> 6] >> (card & 63)) & 1)


@kernel
def _with_bit(bits: int, place: int, value: bool) -> int:
    return (bits & ~(1 << place)) | (value << place)


@kernel
def _take_easy_steps(game: Game, digs: Digs, dig: Dig) -> int:
    """Lift all that costs nothing, and return the columns whose anchors can move at a cost."""
    while True:
        cards, finished = _movable_cards(dig), _finished_kings(game, dig)
        if finished and _release_kings(dig, finished >> game.king):
            continue
        columns = _columns_among(dig, cards)
        easy = (columns & dig.easy) | (_columns_among(dig, finished) if finished else 0)
        if not easy:
            return columns
        while easy:
            lift(game, digs, dig, lowest_bit(easy))
            easy &= easy - 1


@kernel
def _finished_kings(game: Game, dig: Dig) -> int:
    return int(_chains(EVERY_SUIT << ACE, dig.linked) & (EVERY_SUIT << game.king))


@kernel
def _movable_cards(dig: Dig) -> int:
    """Grow the two sets as far as they go (point 3), and return the cards that can move (point 2)."""
    has_parent = dig.slack_ranks * EVERY_SUIT
    needs_no_child = has_parent << 1
    bare, linked = dig.bare, dig.linked
    while True:
        cleared, cleared_by_floor = _chains(bare & needs_no_child, linked), _chains(bare, linked)
        movable = cleared & has_parent
        movable |= (cleared | (cleared_by_floor & has_parent)) if dig.spare > 0 else 0
        movable |= cleared_by_floor if dig.spare > 1 else 0
        own_parent_bare, own_parents_left = bare >> 1, (movable & linked) << 1
        more_linked, more_bare = movable & dig.loose & own_parent_bare & ~linked, own_parents_left & ~bare
        if not (more_linked | more_bare):
            dig.bare, dig.linked = bare, linked
            return int(movable)
        bare, linked = bare | more_bare, linked | more_linked


@kernel
def _chains(cards: int, linked: int) -> int:
    """The cards, and all that links lead up to from them. The carry of an addition runs along the links:

    rank          8 7 6 5 4 3
    cards         0 0 0 0 1 0
    linked        0 0 1 1 1 1
    carried       0 1 0 0 0 1
    changed       0 1 1 1 1 0
    """
    carried = linked + (cards & linked)
    changed = carried ^ linked
    return cards | changed


@kernel
def _release_kings(dig: Dig, suits: int) -> bool:
    before = dig.spare
    for suit in range(4):
        if (suits >> (16 * suit)) & 1:
            dig.spare += dig.kings[suit]
            dig.kings[suit] = 0
    return bool(dig.spare > before)


@kernel
def _columns_among(dig: Dig, cards: int) -> int:
    return int(columns_among(dig.value, cards) & ~dig.covered)


@kernel
def set_anchor(game: Game, dig: Dig, column: int, card: int) -> None:
    dig.anchor[uint64(column)], dig.value[uint64(column)] = card, game.loose_value[card]


@kernel
def lift(game: Game, digs: Digs, dig: Dig, column: int) -> None:
    """Make an anchor loose."""
    card = dig.anchor[uint64(column)]
    _include(dig.lifted, card)
    _loosen(game, dig, card)
    if column < game.columns:
        _uncover(game, digs.position, dig, column, face_up(digs.position.below[card]))
    else:
        set_anchor(game, dig, column, FLOOR)
        dig.covered &= ~(1 << (column - game.columns))
        hold_down(dig, digs.holds[column - game.columns], -1)


@kernel
def _loosen(game: Game, dig: Dig, card: int) -> None:
    dig.loose |= 1 << game.loose_value[card]
    dig.moved |= 1 << game.loose_value[card]
    dig.linked |= (1 << game.loose_value[card]) & (dig.bare >> 1)
    dig.kings[game.loose_value[card] >> 4] += rank(card) == game.king
    add_slack(dig, rank(card), -1)


@kernel
def add_loose(game: Game, dig: Dig, card: int) -> None:
    """Count a card that the dig's position lacks as loose, and bare."""
    _loosen(game, dig, card)
    add_slack(dig, rank(card) - 1, 1)
    dig.bare |= 1 << game.loose_value[card]


@kernel
def hold_down(dig: Dig, hold: Hold, sign: int) -> None:
    """Take what a cover holds out of the counts (sign 1), or put it back (sign -1)."""
    if hold.top:
        add_slack(dig, hold.top - 1, -sign)
    if hold.head:
        add_slack(dig, hold.head, sign)
        dig.spare -= sign


@kernel
def _uncover(game: Game, position: Position, dig: Dig, column: int, card: int) -> None:
    if card == FLOOR:
        dig.spare += 1
    else:
        add_slack(dig, rank(card) - 1, 1)
        dig.bare |= 1 << game.loose_value[card]
        while continues(game.loose_value, card, position.below[card]):
            dig.loose |= 1 << game.loose_value[card]
            dig.linked |= 1 << game.loose_value[card]
            card = position.below[card]
    link = position.below[card]
    set_anchor(game, dig, column, card)
    dig.easy = _with_bit(dig.easy, column, (link == FLOOR) | (rank(link) == rank(card) + 1))


@kernel
def add_slack(dig: Dig, of_rank: int, change: int) -> None:
    before = dig.slack[uint64(of_rank)]
    dig.slack[uint64(of_rank)] = before + change
    dig.spare += min(before + change, 0) - min(before, 0)
    dig.slack_ranks = _with_bit(dig.slack_ranks, of_rank, before + change > 0)
