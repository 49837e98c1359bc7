"""Choose among the planner's exits by looking past them: suppose what each shows, and plan on from there.

The plan that follows is blind again. It sees the supposed cards and no others, so it is not flattered by foresight.
"""

import numpy as np
from numpy import uint64

from solver.engine.blind.mind import Mind
from solver.engine.blind.network import LOGIT
from solver.engine.blind.planner import LOST, WON, Exit, Search, explore, mix_in, position_before
from solver.engine.blind.view import VEIL, View, kind_of_card, list_unseen
from solver.engine.core.intrinsics import copy, count_bits, scale
from solver.engine.core.jit import Bits, kernel, pasted, routine
from solver.engine.core.position import FLOOR, HIDDEN, Game, is_won, play_deal, row_length, source_of, spaces
from solver.game.rules import MAX_COLUMNS

MARGIN = LOGIT  # an exit that the network puts further behind the best is not worth a look
_COMFORTABLE = 5 * LOGIT  # nor is any, when the best loses one game in 150

_STEPS, _LIMIT = 64, 16
_LOG_ODDS = np.arange(-_LIMIT * _STEPS, _LIMIT * _STEPS + 1) / _STEPS
_CHANCES = np.round(2**30 / (1 + np.exp(-_LOG_ODDS))).astype(np.int64)  # whole numbers add up alike on any machine


@pasted
def choose_by_sampling(game: Game, mind: Mind) -> int:
    """Among the best exit of each kind, the one whose samples go best."""
    search, strength = mind.search, mind.strength
    chosen, best, kinds_tried = search.best, -1, 0
    for _ in range(strength.candidates):
        index = _best_untried(search, kinds_tried)
        if index < 0:
            break
        kinds_tried |= _kind(search, search.exits[index])
        if best < 0 and (search.bar > _COMFORTABLE or _best_untried(search, kinds_tried) < 0):
            break  # There is little to gain, or no rival.
        found, chance, previous = search.exits[index], 0, -1
        total = strength.samples * _chance(found.value) // 2  # The network's own value steadies a small sample.
        for sample in range(strength.samples):
            place = (2 * sample + 1) * search.seen.unseen_count // (2 * strength.samples)  # spread evenly
            card = kind_of_card(game, search.seen.unseen[place])
            if found.deals or card != previous:
                chance, previous = _chance(_value_beyond(game, mind, found, place, sample)), card
            total += chance
        if total > best:
            chosen, best = index, total
    return int(chosen)


@pasted
def choose_by_memory(game: Game, mind: Mind) -> int:
    """The best exit, looking past each one that shows a remembered card.

    An exit's value still depends on its position alone, which is all that the planner needs to avoid circles.
    """
    search = mind.search
    chosen, best = 0, LOST - 1
    for index in range(search.exit_count):
        found = search.exits[index]
        worth = found.value
        if _shows_remembered(game, search, found):
            worth = _value_beyond(game, mind, found, 0, 0)
        if worth > best:
            chosen, best = index, worth
    return chosen


@kernel
def _shows_remembered(game: Game, search: Search, found: Exit) -> bool:
    view, node = search.seen, search.nodes[found.node]
    if not found.deals:
        column = source_of(node.move)
        return bool(node.position.top[column] == VEIL and view.next_turned[column])
    known = 0
    for column in range(game.columns):
        known += view.next_dealt[column] != FLOOR
    return known == row_length(game, node.position)


@kernel
def _best_untried(search: Search, kinds_tried: int) -> int:
    best, bar = -1, search.bar - MARGIN
    for index in range(search.exit_count):
        found = search.exits[index]
        if found.value > bar and not (_kind(search, found) & kinds_tried):
            best, bar = index, found.value
    return best


@kernel
def _kind(search: Search, found: Exit) -> int:
    """A bit for the column that an exit leaves from, or for dealing, and for how many spaces it has."""
    node = search.nodes[found.node]
    column = MAX_COLUMNS if found.deals else source_of(node.move)
    return 1 << (4 * column + min(count_bits(spaces(node.position)), 3))


@routine
def _value_beyond(game: Game, mind: Mind, found: Exit, place: int, sample: int) -> int:
    """The value of the best plan after an exit that shows the unseen card at `place`, and others drawn by `sample`."""
    node, view = position_before(game, mind.search, mind.judge, found), mind.reply.seen
    copy(view, mind.search.seen)
    copy(view.position, node.position)
    view.table_cards = node.cards
    random = uint64(sample)
    if found.deals:
        for column in range(row_length(game, view.position) - 1, -1, -1):
            card, random = _draw(view, view.next_dealt[column], place, random)
            view.position.below[card], view.position.stock = view.position.stock, card
            view.table_cards += 1
        view.table_cards -= game.king * play_deal(game, view.position)
    for column in range(game.columns):
        if view.position.top[column] == VEIL:
            card, random = _draw(view, view.next_turned[column], place, random)
            view.hidden[column] -= 1
            view.position.below[card] = HIDDEN | VEIL if view.hidden[column] else FLOOR
            view.position.top[column] = view.position.head[column] = card
    if is_won(game, view.position):
        return WON
    list_unseen(game, view)
    explore(game, mind.reply, mind.judge, mind.strength.reply_budget, 0)
    return int(mind.reply.bar)


@kernel
def _draw(view: View, remembered: int, place: int, random: Bits) -> tuple[int, Bits]:
    """Take the remembered card, or else the unseen card at `place`, or else a random one."""
    card = remembered if remembered else view.unseen[place]
    while not view.is_unseen[card]:
        random = mix_in(random, 1)
        card = view.unseen[scale(random, view.unseen_count)]
    view.is_unseen[card] = False
    return card, random


@kernel
def _chance(worth: int) -> int:
    return int(_CHANCES[min(max(worth // (LOGIT // _STEPS) + _LIMIT * _STEPS, 0), len(_CHANCES) - 1)])
