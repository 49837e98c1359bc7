"""Choose among the planner's exits by looking past them: suppose what each shows, and plan on from there.

The plan that follows is blind again. It sees the supposed cards and no others, so it is not flattered by foresight.
"""

import numpy as np
from numpy import uint64

from solver.engine.blind.mind import Candidate, Mind
from solver.engine.blind.network import LOGIT
from solver.engine.blind.planner import GOLDEN, LOST, WON, Exit, Search, explore, mix_in
from solver.engine.blind.view import KINDS, VEIL, View, kind_of_card, list_unseen
from solver.engine.core.intrinsics import columns_of_rank, copy, count_bits, scale
from solver.engine.core.jit import Array, Bits, kernel, pasted, routine
from solver.engine.core.movegen import occupied
from solver.engine.core.position import FLOOR, HIDDEN, Game, is_won, play_deal, row_length, source_of, spaces
from solver.game.rules import MAX_COLUMNS

_MARGIN = 3 * LOGIT // 5  # An exit that the network puts further behind the best is not worth a look.
_SETTLED = 6 * LOGIT  # Nor is any, when the best wins or loses all but one game in 400.
_ALIKE = LOGIT // 8
_TRUST = 5  # samples that the network's own value counts for
_UNTRIED = -1

_STEPS, _LIMIT = 64, 16
_LOG_ODDS = np.arange(-_LIMIT * _STEPS, _LIMIT * _STEPS + 1) / _STEPS
_CHANCES = np.round(2**30 / (1 + np.exp(-_LOG_ODDS))).astype(np.int64)  # whole numbers add up alike on any machine


@pasted
def choose_by_sampling(game: Game, mind: Mind) -> int:
    """Race the best few exits over the same samples. Each round drops the worse half and doubles the samples."""
    candidates, racing = mind.candidates, _enter_candidates(mind)
    taken, wanted = 0, mind.strength.samples
    while racing > 1:
        for candidate in candidates[:racing]:
            for sample in range(taken, wanted):
                candidate.total += _sample(game, mind, candidate, sample)
        _put_best_first(candidates[:racing], mind.spare)
        racing, taken, wanted = (racing + 1) // 2, wanted, 2 * wanted
    return int(candidates[0].exit)


@kernel
def _enter_candidates(mind: Mind) -> int:
    """Enter the exits that are worth a look, and return how many."""
    search, count = mind.search, 0
    most = mind.strength.candidates if abs(search.bar) < _SETTLED else 1
    while count < most:
        best = _best_other(search, mind.candidates[:count])
        if best < 0:
            break
        candidate, count = mind.candidates[count], count + 1
        candidate.exit, candidate.total = best, _TRUST * _chance(search.exits[best].value)
        for kind in range(KINDS):
            candidate.by_card[kind] = _UNTRIED
    return count


@kernel
def _best_other(search: Search, entered: Array) -> int:
    """The best exit that is not yet entered, or -1. Exits of one kind are much alike, so each holds back the next."""
    best, bar = -1, search.bar - _MARGIN
    for index in range(search.exit_count):
        found = search.exits[index]
        worth = found.value
        if worth > bar:
            for earlier in entered:
                is_alike = exit_kind(search, search.exits[earlier.exit]) == exit_kind(search, found)
                worth -= _MARGIN if earlier.exit == index else _ALIKE * is_alike
            if worth > bar:
                best, bar = index, worth
    return best


@kernel
def _put_best_first(candidates: Array, spare: Candidate) -> None:
    for place in range(1, len(candidates)):
        copy(spare, candidates[place])
        while place and spare.total > candidates[place - 1].total:
            copy(candidates[place], candidates[place - 1])
            place -= 1
        copy(candidates[place], spare)


@kernel
def _sample(game: Game, mind: Mind, candidate: Candidate, sample: int) -> int:
    """The chance of a win after an exit. However many samples are taken, they spread evenly over the unseen cards."""
    found, view = mind.search.exits[candidate.exit], mind.search.seen
    node, place = mind.search.nodes[found.node], scale(uint64(sample + 1) * GOLDEN, view.unseen_count)
    turns_card = columns_of_rank(node.position.top, VEIL) & occupied(game, node.position)
    kind = kind_of_card(game, view.unseen[place]) if turns_card else 0
    if found.deals or candidate.by_card[kind] == _UNTRIED:
        candidate.by_card[kind] = _chance(_value_beyond(game, mind, found, place, sample))
    return int(candidate.by_card[kind])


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
def exit_kind(search: Search, found: Exit) -> int:
    """A number for the column that an exit leaves from, or for dealing, and for how many spaces it has."""
    node = search.nodes[found.node]
    column = MAX_COLUMNS if found.deals else source_of(node.move)
    return int(4 * column + min(count_bits(spaces(node.position)), 3))


@routine
def _value_beyond(game: Game, mind: Mind, found: Exit, place: int, sample: int) -> int:
    """The value of the best plan after an exit."""
    suppose(game, mind.search, found, place, sample, mind.reply.seen)
    if is_won(game, mind.reply.seen.position):
        return WON
    explore(game, mind.reply, mind.judge, mind.strength.reply_budget)
    return int(mind.reply.bar)


@routine
def suppose(game: Game, search: Search, found: Exit, place: int, sample: int, view: View) -> None:
    """Fill in the view after an exit that shows the unseen card at `place`, and others drawn by `sample`."""
    node = search.nodes[found.node]
    copy(view, search.seen)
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
    list_unseen(game, view)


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
