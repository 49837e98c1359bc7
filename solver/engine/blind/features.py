"""What the network is told about a view: a list of numbered facts.

A *piece* is a stretch of a column that could be part of a finished run, and its *footing* is what it lies on. A *pile*
is a stretch of pieces in unbroken order of rank. No fact names a suit or a column, so each stands for all of them.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.view import VEIL, View, gets_short_row, is_card
from solver.engine.core.intrinsics import count_bits
from solver.engine.core.jit import Array, Bits, Record, fields, kernel
from solver.engine.core.position import FLOOR, HIDDEN, Game, Position, continues, is_parent, joined, rank
from solver.game.rules import MAX_CARDS, MAX_COLUMNS

MAX_FEATURES = 4 * MAX_CARDS + 14 * MAX_COLUMNS + 52
Facts: TypeAlias = Record
FACTS = fields(count=np.int64, features=(np.uint16, MAX_FEATURES))

# What the facts about the whole table need from each column.
Outline: TypeAlias = Record
OUTLINE = fields(
    face_up=np.int64,  # a set of cards, 16 bits to a suit
    top_pile=np.int64,  # likewise
    pile_heads=np.int64,  # counts by rank, four bits each
    pile_tails=np.int64,  # likewise
    next_tail=np.int64,  # likewise, for the pile under the top one
    heads=np.int64,  # the ranks of the piles' heads, four bits each, with the top one lowest
    piles=np.uint8,
    pieces=np.uint8,
    pile_pieces=np.uint8,
    pile_head=np.uint8,
    pile_footing=np.uint8,
    second_head=np.uint8,  # of the piece under the top group
    second_footing=np.uint8,
)

_IN_GROUP, _ON_PARENT, _ON_FLOOR, _ON_HIDDEN, _ON_CHILD, _ON_LOWER, _ON_HIGHER = range(_FOOTINGS := 7)
_RANKS, _ROWS, _SPACES = 14, 6, 4
_families: list[Array] = []


def _family(*shape: int) -> Array:
    """Fresh feature numbers, one for each combination of a few small counts."""
    first = sum(family.size for family in _families)
    _families.append(np.arange(first, first + np.prod(shape), dtype=np.uint16).reshape(shape))
    return _families[-1]


_PIECE_SPAN = _family(2, _RANKS, _RANKS)
_PIECE_FOOTING = _family(_RANKS, _FOOTINGS, 3)
_PIECE_BURIAL = _family(_RANKS, 3, 4)
_KING_COVERS = _family(6, 2)
_COLUMN_DEPTH = _family(7, 9)
_COLUMN_BREAKS = _family(3, 6, 7)
_COLUMN_TOP = _family(2, 2, 4, 3)
_GROUP_MOVE = _family(_FOOTINGS, 3, 3, 4)
_PILE_MOVE = _family(_FOOTINGS, 4, 3, _SPACES)
_SECOND_MOVE = _family(_FOOTINGS, 2, 2, 2, 2)
_PILE_PROSPECT = _family(2, 3, 5, 5)
_RANK_BALANCE = _family(7, 3, 3, 2)
_RANK_SUPPLY = _family(_RANKS, 5, 2)
_SUIT_SHOWING = _family(4, _RANKS, 2)
_STAGE_SPACES = _family(_ROWS, 6, 2)
_STAGE_HIDDEN = _family(_ROWS, 24)
_STAGE_PIECES = _family(_ROWS, 24)
_STAGE_CARDS = _family(_ROWS, 16)
_LUCK = _family(2, 3, 13)
_PILE_SUPPLY = _family(2, 4, 6, 3, 5)
_COLUMN_EFFORT = _family(3, 6, 16)
_LANDING = _family(2, 6, 6, 4)
_STAGE_EASIEST = _family(2, _ROWS, 20)
_STAGE_PAIRS = _family(_ROWS, 16)
FEATURES = sum(family.size for family in _families)
_EFFORTS = np.array([12, 7, 5, 4, 3, 3, 2, 2, 2, 2])  # to move a pile, by how many parents it may hope for
_EFFORT_TO_TURN = 5


@kernel
def describe_column(game: Game, view: View, position: Position, column: int, outline: Outline, facts: Facts) -> None:
    """Add the facts that depend on one column alone, and fill in its outline."""
    hidden, card = view.hidden[column], position.top[column]
    under_group = position.below[position.head[column]]
    outline.face_up = outline.top_pile = outline.pile_heads = outline.pile_tails = outline.second_head = 0
    outline.next_tail = outline.heads = pieces = breaks = 0
    footing = _ON_HIGHER
    while is_card(card):
        tail = card
        outline.pile_tails += int(footing > _ON_PARENT) << (4 * rank(tail))
        outline.next_tail += int(footing > _ON_PARENT and breaks == 1) << (4 * rank(tail))
        while joined(game, card, position.below[card]) and continues(game.run_value, card, position.below[card]):
            card = position.below[card]
        footing, high, low = _footing(game, position, card), _scaled_rank(game, card), _scaled_rank(game, tail)
        _add(facts, _PIECE_SPAN[min(pieces, 1), high, low])
        _add(facts, _PIECE_FOOTING[high, footing, min(pieces, 2)])
        _add(facts, _PIECE_BURIAL[high - low, min(breaks, 2), min(pieces, 3)])
        if rank(card) == game.king and footing != _ON_FLOOR:
            _add(facts, _KING_COVERS[min(hidden, 5), int(footing == _ON_HIDDEN)])
        cards = ((2 << rank(card)) - (1 << rank(tail))) << (game.run_value[card] & ~15)
        outline.face_up |= cards
        pieces += 1
        if breaks == 0:
            outline.top_pile |= cards
            outline.pile_pieces, outline.pile_head, outline.pile_footing = pieces, card, footing
        if tail == under_group:
            outline.second_head, outline.second_footing = card, footing
        outline.pile_heads += int(footing > _ON_PARENT) << (4 * rank(card))
        outline.heads |= (rank(card) * (footing > _ON_PARENT and breaks < 15)) << (4 * min(breaks, 14))
        breaks += footing > _ON_PARENT
        card = position.below[card]
    outline.pieces, outline.piles = pieces, breaks
    _add(facts, _COLUMN_DEPTH[min(hidden, 6), min(pieces, 8)])
    _add(facts, _COLUMN_BREAKS[min(hidden, 2), min(breaks, 5), min(pieces - breaks, 6)])
    short_row, is_ace = int(gets_short_row(game, position, column)), int(rank(position.top[column]) == 1)
    _add(facts, _COLUMN_TOP[short_row, is_ace, min(pieces, 3), min(hidden, 2)])


@kernel
def describe_table(game: Game, view: View, position: Position, outlines: Array, cards: int, facts: Facts) -> None:
    """Add the facts that relate the columns to each other and to the unseen cards. `cards` are on the table."""
    tops = needy = 0  # counts by rank, four bits each: top cards, and top groups that lie on no parent
    suited_tops = face_up = top_piles = pile_heads = pile_tails = next_tails = hidden = pieces = 0
    for column in range(game.columns):
        top, head, outline = position.top[column], position.head[column], outlines[column]
        tops += 1 << (4 * rank(top))
        needy += int(is_card(top) and not is_parent(head, position.below[head])) << (4 * rank(head))
        suited_tops |= 1 << game.run_value[top]
        face_up |= outline.face_up
        top_piles |= outline.top_pile
        pile_heads += outline.pile_heads
        pile_tails += outline.pile_tails
        next_tails += outline.next_tail
        hidden += view.hidden[column]
        pieces += outline.pieces
    spaces, rows = _count(tops, FLOOR), min(-(-np.int64(position.undealt) // game.columns), _ROWS - 1)
    for column in range(game.columns):
        if is_card(position.top[column]):
            _describe_moves(game, view, position, column, outlines[column], tops, needy, suited_tops, facts)
            _describe_prospects(game, view, outlines[column], pile_heads, pile_tails, min(rows, 1), facts)
    _describe_ranks(game, view, tops, needy, min(rows, 1), facts)
    if game.ranks_only:  # Without suits to sort, digging is the whole game, and repays a closer look.
        _describe_digging(game, view, position, outlines, tops + next_tails, rows, facts)
    for suit in range(0, 64, 16):
        if (face_up >> suit) & 0xFFFF:
            missing, buried = (
                game.king - count_bits((face_up >> suit) & 0xFFFF),
                count_bits((top_piles >> suit) & 0xFFFF),
            )
            _add(facts, _SUIT_SHOWING[min(missing, 3), game.king - buried, min(spaces, 1)])
    _add(facts, _STAGE_SPACES[rows, min(spaces, 5), min(_count(tops, VEIL), 1)])
    _add(facts, _STAGE_HIDDEN[rows, min((hidden + 1) // 2, 23)])
    _add(facts, _STAGE_PIECES[rows, min(pieces // 2, 23)])
    _add(facts, _STAGE_CARDS[rows, min(cards // 6, 15)])


@kernel
def _describe_moves(
    game: Game,
    view: View,
    position: Position,
    column: int,
    outline: Outline,
    tops: int,
    needy: int,
    suited_tops: int,
    facts: Facts,
) -> None:
    """Where a column's top group, its top pile and the piece beneath could go, and what that would uncover."""
    head, spaces = position.head[column], min(_count(tops, FLOOR), _SPACES - 1)
    home = _best_home(game, head, tops, suited_tops)
    _add(facts, _GROUP_MOVE[_footing(game, position, head), home, min(spaces, 2), min(view.hidden[column], 3)])
    pile_home = _best_home(game, outline.pile_head, tops, suited_tops)
    _add(facts, _PILE_MOVE[outline.pile_footing, min(outline.pile_pieces - 1, 3), pile_home, spaces])
    if outline.second_head:
        second_home = min(_best_home(game, outline.second_head, tops, suited_tops), 1)
        wanted = min(_count(needy, rank(position.below[head]) - 1), 1)
        _add(facts, _SECOND_MOVE[outline.second_footing, min(home, 1), second_home, wanted, min(spaces, 1)])


@kernel
def _describe_prospects(
    game: Game, view: View, outline: Outline, heads: int, tails: int, has_stock: int, facts: Facts
) -> None:
    """How likely the top pile is to find a parent later: among the unseen cards, and among the ends of other piles."""
    value = rank(outline.pile_head)
    if value < game.king:
        unseen = min((view.unseen_of_rank[value + 1] + 1) // 2, 4)
        spare = min(max(_count(tails, value + 1) - _count(heads, value), -3), 1)
        beneath = 0 if outline.pile_footing == _ON_FLOOR else 1 if outline.pile_footing == _ON_HIDDEN else 2
        _add(facts, _PILE_PROSPECT[has_stock, beneath, unseen, spare + 3])


@kernel
def _describe_digging(
    game: Game, view: View, position: Position, outlines: Array, near_tails: int, rows: int, facts: Facts
) -> None:
    """How hard each column is to dig out, given the parents that are unseen or lie near a top."""
    easiest = next_easiest = 99
    for column in range(game.columns):
        outline, hidden, effort = outlines[column], view.hidden[column], 0
        heads, depth = outline.heads, 0
        while heads:
            parent = (heads & 15) + 1
            share, near = view.share_of_rank[parent], min(_count(near_tails, parent), 2)
            effort += _EFFORTS[share + near]
            if depth < 4:
                beneath = min(outline.piles - 1 - depth + hidden, 4)
                _add(facts, _PILE_SUPPLY[min(rows, 1), depth, share, near, beneath])
            heads, depth = heads >> 4, depth + 1
        _add(facts, _COLUMN_EFFORT[min(rows, 2), min(hidden, 5), min(effort // 3, 15)])
        if outline.piles:
            child, parent = rank(position.top[column]) - 1, rank(outline.pile_head) + 1
            beneath = min(outline.piles - 1 + hidden, 3)
            _add(facts, _LANDING[min(rows, 1), view.share_of_rank[child], view.share_of_rank[parent], beneath])
        effort += _EFFORT_TO_TURN * hidden
        easiest, next_easiest = min(easiest, effort), min(next_easiest, max(easiest, effort))
    _add(facts, _STAGE_EASIEST[0, rows, min(easiest // 2, 19)])
    _add(facts, _STAGE_EASIEST[1, rows, min(next_easiest // 2, 19)])
    pairs = 0
    for value in range(1, game.king):
        pairs += view.share_of_rank[value] * view.share_of_rank[value + 1]
    _add(facts, _STAGE_PAIRS[rows, min(pairs // 4, 15)])


@kernel
def _describe_ranks(game: Game, view: View, tops: int, needy: int, has_stock: int, facts: Facts) -> None:
    """Supply and demand for each rank, and the share of unseen cards that would fit on a top card or take a group."""
    fitting = taking = 0
    for value in range(1, game.king + 1):
        unseen: Bits = np.int64(view.unseen_of_rank[value])
        parents = min(_count(tops, value + 1), 2)
        if value < game.king:
            surplus = min(max(view.unseen_of_rank[value + 1] - unseen, -3), 3)
            _add(facts, _RANK_BALANCE[surplus + 3, parents, min(_count(needy, value), 2), has_stock])
        _add(facts, _RANK_SUPPLY[_scaled_rank(game, value), min((unseen + 1) // 2, 4), min(parents, 1)])
        fitting += unseen * (parents > 0)
        taking += unseen * (_count(needy, value - 1) > 0)
    spaces, total = min(_count(tops, FLOOR), 2), max(view.unseen_count, 1)
    _add(facts, _LUCK[0, spaces, 12 * fitting // total])
    _add(facts, _LUCK[1, spaces, 12 * taking // total])


@kernel
def _footing(game: Game, position: Position, card: int) -> int:
    link = position.below[card]
    if link == FLOOR:
        return _ON_FLOOR
    if link & HIDDEN:
        return _ON_HIDDEN
    if is_parent(card, link):
        return _IN_GROUP if joined(game, card, link) else _ON_PARENT
    if rank(link) == rank(card) - 1:
        return _ON_CHILD
    return _ON_HIGHER if rank(link) > rank(card) else _ON_LOWER


@kernel
def _best_home(game: Game, card: int, tops: int, suited_tops: int) -> int:
    """0 if no top card takes this card, 2 if one of its own suit does, and otherwise 1."""
    return int(min(_count(tops, rank(card) + 1), 1) + ((suited_tops >> (game.run_value[card] + 1)) & 1))


@kernel
def _scaled_rank(game: Game, card: int) -> int:
    """The highest rank of a short pack counts as a King."""
    return 13 if rank(card) == game.king else rank(card)


@kernel
def _count(counts: int, value: int) -> int:
    return (counts >> (4 * value)) & 15


@kernel
def _add(facts: Facts, feature: int) -> None:
    facts.features[facts.count] = feature
    facts.count += 1
