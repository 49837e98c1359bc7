import numpy as np
from numpy import uint64

from solver.engine.jit import Bits, Record, fields, kernel, routine
from solver.engine.position import *
from solver.game.rules import MAX_COLUMNS

KINDS = 256
MAX_LOAD = 1024
STYLE = fields(
    cost=(np.int16, KINDS), load=(np.int16, KINDS), preview=(np.int16, KINDS), detail=(np.uint32, KINDS), curve=(np.int16, MAX_LOAD),
    step=np.int64, idle=np.int64, repeat=np.int64, every_move=np.bool_, bound=np.int64, quota=(np.int64, 8), size=np.int64,
)
SCORE = fields(key=np.uint64, cost=np.int32, dig=np.uint32, load=(np.int16, MAX_COLUMNS))


@kernel
def kind_of(game, card, link):
    return game.link_kind[card, link]


@kernel
def link_key(game, style, card, link):
    kind = kind_of(game, card, link)
    bits = uint64((link << 16 | card << 8 | kind) & style.detail[kind]) * uint64(0x9E3779B97F4A7C15)
    return (bits ^ bits >> uint64(32)) * uint64(0xBF58476D1CE4E5B9)


@kernel
def link_gain(game, style, score, card, link, column, sign):
    """How much the cost changes when a link joins a column (sign 1) or leaves it (sign -1)."""
    kind, load = kind_of(game, card, link), score.load[column]
    return sign * style.cost[kind] + style.curve[load + sign * style.load[kind] & MAX_LOAD - 1] - style.curve[load & MAX_LOAD - 1]


@kernel
def count_link(game, style, score, card, link, column, sign):
    score.cost += link_gain(game, style, score, card, link, column, sign)
    score.load[column] += sign * style.load[kind_of(game, card, link)]
    score.key += uint64(sign) * link_key(game, style, card, link)
    score.dig += sign * (kind_of(game, card, link) >= 64) * (card * card * card * 40503 >> 3)


@routine
def assess(game, style, position, score):
    score.key, score.cost, score.dig = 0, 0, 0
    for column in range(game.columns):
        score.load[column] = 0
        card = np.int64(position.top[column])
        while card != FLOOR:
            count_link(game, style, score, card, position.below[card], column, 1)
            card = face_up(position.below[card])


@kernel
def shift_cost(game, style, position, score, move):
    card, target = card_of(move), target_of(move)
    return (score.cost + link_gain(game, style, score, card, position.below[card], source_of(move), -1)
        + link_gain(game, style, score, card, position.top[target], target, 1))


@kernel
def deal_cost(game, style, position, score):
    cost, card = np.int64(score.cost), position.stock
    for column in range(row_length(game, position)):
        cost += link_gain(game, style, score, card, position.top[column], column, 1)
        cost += style.preview[kind_of(game, card, position.top[column])]
        card = position.below[card]
    return cost


@kernel
def count_move(game, style, position, score, move):
    """Update a score for a shift or deal that is about to be played."""
    if move == DEAL:
        card = position.stock
        for column in range(row_length(game, position)):
            count_link(game, style, score, card, position.top[column], column, 1)
            card = position.below[card]
    elif is_shift(move):
        card, target = card_of(move), target_of(move)
        count_link(game, style, score, card, position.below[card], source_of(move), -1)
        count_link(game, style, score, card, position.top[target], target, 1)
