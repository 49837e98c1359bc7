"""Between the plain game model and what kernels see."""

from collections import defaultdict
from functools import cache, lru_cache

import numpy as np

from solver.engine.core.jit import Array, record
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
)
from solver.game.board import Board
from solver.game.cards import Card
from solver.game.errors import BadInput
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.rules import Match, Removal, Rules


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
    cards, below = card_codes(rules), position["below"].tolist()
    columns, hidden = [], []
    for link in position["top"][: rules.columns].tolist():
        links = []
        while link != FLOOR:
            links.append(link)
            link = below[link % CARDS]
        columns.append(tuple([cards[link % CARDS] for link in reversed(links)]))
        hidden.append(sum(link >= HIDDEN for link in links))
    stock, code = [], int(position["stock"])
    for _ in range(position["undealt"]):
        stock.append(cards[code])
        code = below[code]
    return Board(rules, tuple(columns), tuple(hidden), tuple(stock), seed=seed)


def unpack_line(line: Array) -> tuple[Move, ...]:
    return tuple(map(_unpack_move, line.tolist()))


@cache
def _unpack_move(move: int) -> Move:
    # From the highest bits down:  count | target (4) | source (4) | card (8)
    count, target, source, card = move >> 16, (move >> 12) & 15, (move >> 8) & 15, move & 255
    if card == DEAL:
        return Deal()
    return Remove(source) if card == REMOVE else Shift(source, target, count)


def pack_line(moves: tuple[Move, ...]) -> Array:
    """Moves without their cards, which only the position tells."""
    return np.array([_pack_move(move) for move in moves], np.int32)


def _pack_move(move: Move) -> int:
    if isinstance(move, Shift):
        return (move.count << 16) | (move.target << 12) | (move.source << 8)
    if isinstance(move, Remove):
        return (move.source << 8) | REMOVE
    return DEAL
