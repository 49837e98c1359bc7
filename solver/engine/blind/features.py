"""Find the facts about each column of a view, and about the table as a whole.

The same columns keep coming back, so all that depends on one column alone is worked out once. That includes its
*questions*, such as "where is the Nine of hearts?". Each position then answers them, and an answer is another fact.
"""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.facts import (
    AMOUNTS,
    ASKING_PIECES,
    CHILD_CARD,
    CHILD_RANK,
    COLUMN_BREAKS,
    COLUMN_DEPTH,
    COLUMN_TOP,
    FOOTINGS,
    KING_COVERS,
    LUCK,
    MAX_QUESTIONS,
    NEARNESS,
    PARENT_CARD,
    PARENT_RANK,
    PIECE_BURIAL,
    PIECE_FOOTING,
    PIECE_ORDER,
    PIECE_SPAN,
    PLACES,
    RANK_SUPPLY,
    RANK_WELCOME,
    STAGE_CARDS,
    STAGE_HIDDEN,
    STAGE_PIECES,
    STAGE_SPACES,
    SUIT_BUILT,
    SUIT_SHOWING,
    Facts,
    add_fact,
    rows_left,
    twelfths_unseen,
)
from solver.engine.blind.vectors import SUBJECTS, forget_nearest, keep_nearest
from solver.engine.blind.view import KINDS, VEIL, View, gets_short_row, is_card
from solver.engine.core.intrinsics import count_bits
from solver.engine.core.jit import Array, Record, fields, kernel
from solver.engine.core.position import FLOOR, HIDDEN, Game, Position, continues, is_parent, joined, rank, spaces

# A question's subject is a card, by its run value, or a rank. It is wanted as a parent or as a child.
_AS_PARENT, _AS_CHILD, _ANY_SUIT = 0, SUBJECTS // 2, KINDS
_QUESTION = fields(subject=np.uint16, first_feature=np.uint16)

# What a column adds to the table, and the sum of that over all columns.
Outline: TypeAlias = Record
OUTLINE = fields(
    nearness=(np.uint8, SUBJECTS),  # of the best free card, from 0 for none to 4 for a top card
    face_up=np.int64,  # a set of cards, 16 bits to a suit
    top_pile=np.int64,  # likewise
    in_suit=np.int64,  # likewise, for cards that lie on their parent in suit
    pile_heads=np.int64,  # counts by rank, four bits each
    pile_tails=np.int64,  # likewise
    pieces=np.int64,
)
# A column's top piles, for `digging`. Each field of a pile is a set of ranks, and empty if there is no such pile.
DUG_PILES = 3
_PILE = fields(parent=np.uint16, inner_parents=np.uint16, uncovers=np.uint16)
Piles: TypeAlias = Record
PILES = fields(count=np.uint16, tops=(_PILE, DUG_PILES))
Column: TypeAlias = Record
COLUMN = fields(outline=OUTLINE, piles=PILES, question_count=np.int64, questions=(_QUESTION, MAX_QUESTIONS))

_IN_GROUP, _ON_PARENT, _ON_FLOOR, _ON_HIDDEN, _ON_CHILD, _ON_LOWER, _ON_HIGHER = range(FOOTINGS)
_NEARNESS_BY_COVER = np.array([4, 3, 3, 2, 2, 1])  # A piece covers once, and the head of a pile twice.
_AMOUNT = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5])


@kernel
def describe_column(game: Game, view: View, position: Position, index: int, column: Column, facts: Facts) -> None:
    """List the facts that depend on one column alone, and fill in its outline and its questions."""
    outline, hidden, card = column.outline, view.hidden[index], position.top[index]
    clear_outline(outline)
    for number in range(DUG_PILES):
        pile = column.piles.tops[number]
        pile.parent = pile.inner_parents = pile.uncovers = 0
    facts.count = column.question_count = piles = tails = heads = 0
    opens_pile = True
    while is_card(card):
        tail, pieces = card, outline.pieces
        while joined(game, card, position.below[card]) and continues(game.run_value, card, position.below[card]):
            card = position.below[card]
        footing = _footing(game, position, card)
        place = min(pieces, 2) if piles == 0 else min(2 + piles, PLACES - 1)
        _describe_piece(game, card, tail, footing, pieces, piles, hidden, facts)
        child_above, parent_above = _kinship(heads, game.run_value[tail] - 1), _kinship(tails, game.run_value[card] + 1)
        add_fact(facts, PIECE_ORDER[place, footing, child_above, parent_above])
        if pieces < ASKING_PIECES:
            _ask_for_parent(game, column, card, footing, place)
            _ask_for_child(game, column, tail, opens_pile, place, piles)
        if piles < DUG_PILES:
            _note_needs(column.piles.tops[piles], card, position.below[card], footing)
        _outline_piece(game, outline, card, tail, opens_pile, footing > _ON_PARENT, piles)
        heads, tails = heads | (1 << game.run_value[card]), tails | (1 << game.run_value[tail])
        opens_pile = footing > _ON_PARENT
        piles, card = piles + opens_pile, position.below[card]
    column.piles.count = piles
    add_fact(facts, COLUMN_DEPTH[min(hidden, 6), min(outline.pieces, 9)])
    add_fact(facts, COLUMN_BREAKS[min(hidden, 2), min(piles, 6), min(outline.pieces - piles, 6)])
    short_row, is_ace = int(gets_short_row(game, position, index)), int(rank(position.top[index]) == 1)
    add_fact(facts, COLUMN_TOP[short_row, is_ace, min(outline.pieces, 3), min(hidden, 2)])


@kernel
def _describe_piece(
    game: Game, head: int, tail: int, footing: int, pieces: int, piles: int, hidden: int, facts: Facts
) -> None:
    """A piece that lies under this many pieces and piles."""
    high, low = _scaled_rank(game, head), _scaled_rank(game, tail)
    add_fact(facts, PIECE_SPAN[min(pieces, 1) + min(piles, 1), high, low])
    add_fact(facts, PIECE_FOOTING[high, footing, min(piles, 2)])
    add_fact(facts, PIECE_BURIAL[high - low, min(piles, 3), min(pieces - piles, 2)])
    if rank(head) == game.king and footing != _ON_FLOOR:
        add_fact(facts, KING_COVERS[min(hidden, 5), int(footing == _ON_HIDDEN), min(piles, 3)])


@kernel
def _ask_for_parent(game: Game, column: Column, head: int, footing: int, place: int) -> None:
    if rank(head) < game.king:
        stand = 0 if footing <= _ON_PARENT else 1 if footing <= _ON_HIDDEN else 2
        if stand or place < PLACES - 2:
            _ask(column, _AS_PARENT + _ANY_SUIT + rank(head) + 1, PARENT_RANK[place, stand, 0, 0, 0])
        if not game.ranks_only:
            _ask(column, _AS_PARENT + game.run_value[head] + 1, PARENT_CARD[place, stand, 0, 0])


@kernel
def _ask_for_child(game: Game, column: Column, tail: int, is_free: bool, place: int, piles: int) -> None:
    if rank(tail) > 1 and piles < 3:
        if is_free:
            _ask(column, _AS_CHILD + _ANY_SUIT + rank(tail) - 1, CHILD_RANK[piles, 0, 0, 0])
        if not game.ranks_only:
            _ask(column, _AS_CHILD + game.run_value[tail] - 1, CHILD_CARD[place, int(is_free), 0, 0])


@kernel
def _note_needs(pile: Record, head: int, link: int, footing: int) -> None:
    if footing > _ON_PARENT:
        pile.parent, pile.uncovers = 2 << rank(head), is_card(link) << rank(link)
    elif footing == _ON_PARENT:
        pile.inner_parents |= 2 << rank(head)


@kernel
def _outline_piece(
    game: Game, outline: Outline, head: int, tail: int, opens_pile: bool, ends_pile: bool, piles: int
) -> None:
    nearness = _NEARNESS_BY_COVER[min(outline.pieces + piles, len(_NEARNESS_BY_COVER) - 1)]
    _note_nearness(outline, _AS_PARENT + game.run_value[tail], nearness)
    _note_nearness(outline, _AS_CHILD + game.run_value[head], nearness)
    _note_nearness(outline, _AS_PARENT + _ANY_SUIT + rank(tail), nearness * opens_pile)
    _note_nearness(outline, _AS_CHILD + _ANY_SUIT + rank(head), nearness * ends_pile)
    in_suit = (1 << game.run_value[head]) - (1 << game.run_value[tail])
    cards = in_suit | (1 << game.run_value[head])
    outline.in_suit |= in_suit
    outline.face_up |= cards
    outline.top_pile |= cards * (piles == 0)
    outline.pile_tails += int(opens_pile) << (4 * rank(tail))
    outline.pile_heads += int(ends_pile) << (4 * rank(head))
    outline.pieces += 1


@kernel
def clear_outline(outline: Outline) -> None:
    forget_nearest(outline.nearness)
    outline.face_up = outline.top_pile = outline.in_suit = outline.pile_heads = outline.pile_tails = outline.pieces = 0


@kernel
def add_outline(table: Outline, column: Outline) -> None:
    keep_nearest(table.nearness, column.nearness)
    table.face_up |= column.face_up
    table.top_pile |= column.top_pile
    table.in_suit |= column.in_suit
    table.pile_heads += column.pile_heads
    table.pile_tails += column.pile_tails
    table.pieces += column.pieces


@kernel
def describe_table(game: Game, view: View, position: Position, table: Outline, cards: int, facts: Facts) -> None:
    """List the facts about the table as a whole, which holds this many cards."""
    facts.count = hidden = veils = 0
    for column in range(game.columns):
        hidden += view.hidden[column]
        veils |= position.top[column] == VEIL
    rows, empty = rows_left(game, position), count_bits(spaces(position))
    add_fact(facts, STAGE_SPACES[rows, min(empty, 5), veils])
    add_fact(facts, STAGE_HIDDEN[rows, min(hidden, 16 + hidden // 3, 31)])
    add_fact(facts, STAGE_PIECES[rows, min(table.pieces // 2, 23)])
    add_fact(facts, STAGE_CARDS[rows, min(cards // 6, 15)])
    _describe_ranks(game, view, table, min(rows, 1), min(empty, 2), facts)
    for suit in range(0, KINDS, 16):
        showing = count_bits((table.face_up >> suit) & 0xFFFF)
        if showing:
            missing, within_reach = min(game.king - showing, 3), count_bits((table.top_pile >> suit) & 0xFFFF)
            add_fact(facts, SUIT_SHOWING[missing, game.king - within_reach, min(empty, 1)])
            add_fact(facts, SUIT_BUILT[missing, game.king - count_bits((table.in_suit >> suit) & 0xFFFF)])


@kernel
def _describe_ranks(game: Game, view: View, table: Outline, has_stock: int, empty: int, facts: Facts) -> None:
    """Supply and demand for each rank, and the share of unseen cards that would fit on a top card or take a group."""
    fitting = taking = 0
    for value in range(1, game.king + 1):
        unseen = view.unseen_of_rank[value]
        parent = table.nearness[_AS_PARENT + _ANY_SUIT + value + 1]
        child = table.nearness[_AS_CHILD + _ANY_SUIT + value - 1]
        add_fact(facts, RANK_WELCOME[has_stock, _AMOUNT[unseen], parent, child])
        add_fact(
            facts, RANK_SUPPLY[_scaled_rank(game, value), _AMOUNT[unseen], min(max(_spare(table, value), -3), 1) + 3]
        )
        fitting |= int(parent == NEARNESS - 1) << value
        taking |= int(child == NEARNESS - 1) << value
    add_fact(facts, LUCK[0, empty, twelfths_unseen(game, view, fitting)])
    add_fact(facts, LUCK[1, empty, twelfths_unseen(game, view, taking)])


@kernel
def find_answers(game: Game, view: View, table: Outline, answers: Array) -> None:
    """For each subject: how near it is, how many are unseen, and for a rank, whether parents or children are spare."""
    for role in (_AS_PARENT, _AS_CHILD):
        for kind in range(KINDS):
            answers[role + kind] = table.nearness[role + kind] + NEARNESS * min(view.unseen_of_kind[kind], 2)
    for value in range(2, game.king + 1):
        balance = AMOUNTS * (min(max(_spare(table, value), -1), 1) + 1)
        for role, wanted in ((_AS_PARENT, value), (_AS_CHILD, value - 1)):
            subject, amount = role + _ANY_SUIT + wanted, _AMOUNT[view.unseen_of_rank[wanted]]
            answers[subject] = table.nearness[subject] + NEARNESS * (amount + balance)


@kernel
def add_answers(column: Column, answers: Array, facts: Facts) -> None:
    first = facts.count
    for number in range(column.question_count):
        question = column.questions[number]
        facts.features[first + number] = question.first_feature + answers[question.subject]
    facts.count += column.question_count


@kernel
def _spare(table: Outline, value: int) -> int:
    """How many more piles end in this rank than could go on it."""
    return int(((table.pile_tails >> (4 * value)) & 15) - ((table.pile_heads >> (4 * (value - 1))) & 15))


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
def _kinship(cards: int, kind: int) -> int:
    """2 if a set has this kind of card, 1 if it has only its rank, and otherwise 0."""
    return int(((cards >> kind) & 1) + (((cards >> rank(kind)) & 0x0001_0001_0001_0001) != 0))


@kernel
def _scaled_rank(game: Game, card: int) -> int:
    """The highest rank of a short pack counts as a King."""
    return 13 if rank(card) == game.king else rank(card)


@kernel
def _note_nearness(outline: Outline, subject: int, nearness: int) -> None:
    outline.nearness[subject] = max(outline.nearness[subject], nearness)


@kernel
def _ask(column: Column, subject: int, first_feature: int) -> None:
    question = column.questions[column.question_count]
    question.subject, question.first_feature = subject, first_feature
    column.question_count += 1
