"""Between the plain game model and what kernels see."""

from collections import defaultdict
from functools import cache, lru_cache

import numpy as np

from solver.engine.core.jit import Array, entry, kernel, record
from solver.engine.core.links import ON_HIDDEN, Lies
from solver.engine.core.position import (
    CARDS,
    DEAL,
    FLOOR,
    GAME,
    HIDDEN,
    IDENTICAL,
    LINKS,
    NO_COLUMN,
    POSITION,
    REMOVE,
    SYMMETRIC,
    Game,
    Position,
    count_cards,
    count_of,
    face_up,
    is_shift,
    source_of,
    target_of,
)
from solver.engine.core.rows import split_rows
from solver.game import transcript
from solver.game.board import Board
from solver.game.cards import Card
from solver.game.errors import BadInput
from solver.game.moves import Move, Remove, Shift
from solver.game.rules import Match, Removal, Rules
from solver.game.transcript import HEAD, decode_board, decode_moves, encode_cards


@cache
def card_codes(rules: Rules) -> dict[int, Card]:
    """The card that each byte stands for, in the order of the unshuffled pack."""
    return {16 * (index // rules.ranks) + card.rank: card for index, card in enumerate(rules.deck)}


def _twins(rules: Rules) -> dict[Card, list[int]]:
    twins = defaultdict(list)
    for code, card in card_codes(rules).items():
        twins[card].append(code)
    return twins


def count_kinds(rules: Rules, match: Match) -> int:
    """How many kinds of suit the pack has, as far as this way of matching can tell."""
    return len({match.kinds[card.suit] for card in rules.deck})


@cache
def pack_rules(rules: Rules) -> Game:
    game = record(GAME)
    game.columns, game.cards, game.king = rules.columns, rules.cards, rules.ranks
    game.automatic, game.deal_on_empty = rules.removal is Removal.AUTOMATIC, rules.deal_on_empty
    cards = card_codes(rules)
    for values, match in ((game.group_value, rules.group), (game.run_value, rules.run)):
        values[list(cards)] = [16 * match.kinds[card.suit] + card.rank for card in cards.values()]
    game.ranks_only = not rules.suits_matter
    game.mixed_groups = count_kinds(rules, rules.group) < count_kinds(rules, rules.run)
    game.loose_value = game.group_value if game.mixed_groups else game.run_value
    game.link_kind = _link_kinds(game)
    twins = _twins(rules)
    game.pack[: rules.cards] = [twins[card][0] for card in rules.deck]
    game.name_of = _names(rules)
    for codes in twins.values():
        game.next_twin[codes[:-1]] = codes[1:]
    hidden = [column for row in range(1, max(rules.depths)) for column, depth in enumerate(rules.depths) if row < depth]
    game.laid_out = sum(rules.depths)
    game.column_of[: game.laid_out] = hidden + list(range(rules.columns))
    return game


def _names(rules: Rules) -> Array:
    """For each likeness, the link that stands for each link."""
    names = np.tile(np.arange(CARDS), (3, 1))
    for card, codes in _twins(rules).items():
        names[IDENTICAL, codes] = codes[0]
        names[SYMMETRIC, codes] = codes[0] if rules.suits_matter else card.rank
    return np.hstack([names, names | HIDDEN])


def _link_kinds(game: Game) -> Array:
    cards, links = np.arange(CARDS, dtype=np.int16)[:, None], np.arange(LINKS, dtype=np.int16)
    card_ranks, link_ranks = cards & 15, links & 15
    gap = link_ranks - card_ranks
    in_group, in_run = (values[links] == values[cards] + 1 for values in (game.group_value, game.run_value))
    breaks = np.select([gap > 0, gap == 0, gap == -1], [Lies.ON_HIGHER, Lies.ON_EQUAL, Lies.ON_CHILD], Lies.ON_LOWER)
    lies = np.select(
        [in_group & in_run, in_group, links == FLOOR, links >= HIDDEN, gap == 1],
        [Lies.IN_RUN, Lies.IN_GROUP, Lies.ON_FLOOR, breaks + ON_HIDDEN, Lies.ON_PARENT],
        breaks,
    )
    return 16 * lies + card_ranks


def pack_board(board: Board) -> Position:
    """The position of a board on which every card is known."""
    return _pack_board(board).copy()


@lru_cache(64)  # Solving, tidying and shortening each start from the board.
def _pack_board(board: Board) -> Position:
    *columns, stock = _name_cards(board)
    position = record(POSITION)
    below, top, head = position.below, position.top, position.head
    value = pack_rules(board.rules).group_value.tolist()
    top[len(columns) :] = head[len(columns) :] = NO_COLUMN
    for column, (pile, hidden) in enumerate(zip(columns, board.hidden, strict=True)):
        link = FLOOR
        for height, code in enumerate(pile):
            below[code], top[column] = link, code
            if value[link] != value[code] + 1:
                head[column] = code
            link = (code | HIDDEN) if height < hidden else code
    position.stock, position.undealt = stock[0] if stock else FLOOR, len(stock)
    below[stock[:-1]] = stock[1:]
    return position


def _name_cards(board: Board) -> list[list[int]]:
    """The bytes of each column, and of the stock. A deal gets the same ones from its board as from its seed."""
    # Kernels check no bounds, and a Board can be built by hand.
    if len(board.columns) != board.rules.columns:
        raise BadInput(f"{board.rules.name} has {board.rules.columns} columns, not {len(board.columns)}")
    piles, unused = (*board.columns, board.stock), _twins(board.rules)
    covered = sorted((row, column) for column, pile in enumerate(board.columns) for row in range(len(pile) - 1))
    tops = [(-1, column) for column, pile in enumerate(board.columns) if pile]
    codes: list[list[int]] = [[] for _ in piles]
    try:
        for row, pile in (*covered, *tops, *((row, -1) for row in range(len(board.stock)))):
            codes[pile].append(unused[piles[pile][row]].pop(0))
    except IndexError:
        raise BadInput("the board has an unseen card, or more of a card than the game has") from None
    return codes


def unpack_board(rules: Rules, position: Position, seed: int | None = None) -> Board:
    return decode_board(rules, unpack_piles(rules, np.array([position], POSITION))[0], seed)


def unpack_piles(rules: Rules, positions: Array) -> list[bytes]:
    """Each position as a transcript has it."""
    piles = np.empty(len(positions) * (rules.cards + HEAD * (rules.columns + 1)), np.uint8)
    ends = np.empty(len(positions), np.int64)
    _unpack_piles(pack_rules(rules), _transcript_cards(rules), positions, piles, ends)
    return split_rows(piles, ends)


@cache
def _transcript_cards(rules: Rules) -> Array:
    cards = np.zeros(CARDS, np.uint8)
    cards[list(card_codes(rules))] = list(encode_cards(card_codes(rules).values()))
    return cards


@entry
def _unpack_piles(game: Game, cards: Array, positions: Array, piles: Array, ends: Array) -> None:
    at = 0
    for index in range(len(positions)):
        position = positions[index]
        for column in range(game.columns):
            count, hidden, link = count_cards(position, column), 0, position.top[column]
            for place in range(count - 1, -1, -1):
                piles[at + HEAD + place] = cards[face_up(link)]
                hidden += link >= HIDDEN
                link = position.below[face_up(link)]
            at = _head(piles, at, transcript.COLUMN, column, hidden, count) + count
        at, card = _head(piles, at, transcript.STOCK, 0, 0, position.undealt), position.stock
        for _ in range(position.undealt):
            piles[at], card = cards[card], position.below[card]
            at += 1
        ends[index] = at


def unpack_lines(moves: Array, starts: Array, lengths: Array) -> list[bytes]:
    """The moves of each line as a transcript has them."""
    heads = np.empty(HEAD * len(moves), np.uint8)
    _unpack_lines(moves, starts, lengths, heads)
    return split_rows(heads, HEAD * lengths.cumsum())


@entry
def _unpack_lines(moves: Array, starts: Array, lengths: Array, heads: Array) -> None:
    at = 0
    for index in range(len(starts)):
        for place in range(starts[index], starts[index] + lengths[index]):
            move = moves[place]
            kind = transcript.SHIFT if is_shift(move) else transcript.DEAL if move == DEAL else transcript.REMOVE
            at = _head(heads, at, kind, source_of(move), target_of(move), count_of(move))


@kernel
def _head(entries: Array, at: int, kind: int, column: int, other: int, count: int) -> int:
    entries[at], entries[at + 1], entries[at + 2], entries[at + 3] = kind, column, other, count
    return at + HEAD


def unpack_line(line: Array) -> tuple[Move, ...]:
    return decode_moves(unpack_whole(line))


def unpack_whole(line: Array) -> bytes:
    return unpack_lines(np.ascontiguousarray(line, np.int32), np.zeros(1, np.int64), np.full(1, len(line)))[0]


def pack_line(moves: tuple[Move, ...]) -> Array:
    """Moves without their cards, which only the position tells."""
    return np.array([_pack_move(move) for move in moves], np.int32)


def _pack_move(move: Move) -> int:
    if isinstance(move, Shift):
        return (move.count << 16) | (move.target << 12) | (move.source << 8)
    if isinstance(move, Remove):
        return (move.source << 8) | REMOVE
    return DEAL
