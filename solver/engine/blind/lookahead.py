"""Choose among the planner's exits by looking past them: suppose what each shows, and plan on from there.

The plan that follows is blind again. It sees the supposed cards and no others, so it is not flattered by foresight.
"""

from numpy import uint64

from solver.engine.blind.mind import EXIT_KINDS, SPACE_COUNTS, Candidate, Mind
from solver.engine.blind.network import LOGIT, chance_of
from solver.engine.blind.planner import LOST, WON, Exit, Search, explore, mix_in
from solver.engine.blind.view import VEIL, View, kind_of_card, list_unseen
from solver.engine.core.intrinsics import columns_of_rank, copy, count_bits, scale
from solver.engine.core.jit import Array, Bits, kernel, pasted, routine
from solver.engine.core.movegen import occupied
from solver.engine.core.position import FLOOR, HIDDEN, Game, is_won, play_deal, row_length, source_of, spaces
from solver.game.rules import MAX_COLUMNS

_MARGIN = 4 * LOGIT // 5  # An exit that the network puts further behind the best is not worth a look.
# Between these, each unit of log-odds towards a win or a loss halves the race, since less is at stake.
_OPEN, _DECIDED = 2 * LOGIT, 10 * LOGIT
_ALIKE = LOGIT // 20
_HEAT = 8  # One exit of so many stays in the race.
# Samples that the network's own value counts for. A few samples say much about one card, and little about a whole row.
_TRUST, _TRUST_IN_DEALS = 1, 24


@pasted
def choose_by_sampling(game: Game, mind: Mind) -> int:
    """Race the best exits over the same samples. Each round keeps a few, and looks harder at those."""
    search, candidates, racing = mind.search, mind.candidates, _enter_candidates(mind)
    samples, budget = mind.strength.samples, mind.strength.reply_budget
    while racing > 1:
        for candidate in candidates[:racing]:
            candidate.chance = _chance_after(game, mind, search.exits[candidate.exit], samples, budget)
        _put_best_first(candidates[:racing], mind.spare)
        racing, samples, budget = (racing + _HEAT - 1) // _HEAT, _HEAT * samples, 3 * budget
    return int(candidates[0].exit)


@kernel
def _enter_candidates(mind: Mind) -> int:
    """Enter the exits that are worth a look, and return how many. Only a long race can tell deals apart."""
    search, count = mind.search, 0
    halvings = (min(max(abs(search.bar), _OPEN), _DECIDED) - _OPEN) // LOGIT
    most = max(mind.strength.candidates >> halvings, 1)
    deals_left = (most + _HEAT - 1) // _HEAT
    for kind in range(EXIT_KINDS):
        mind.handicaps[kind] = 0
    while count < most:
        best = _best_other(mind, mind.candidates[:count], deals_left > 0)
        if best < 0:
            break
        mind.candidates[count].exit, count = best, count + 1
        mind.handicaps[exit_kind(search, search.exits[best])] += _ALIKE
        deals_left -= search.exits[best].deals
    return count


@kernel
def _best_other(mind: Mind, entered: Array, may_deal: bool) -> int:
    """The best exit that is not yet entered, or -1. Exits of one kind are much alike, so each holds back the next."""
    search, best, bar = mind.search, -1, mind.search.bar - _MARGIN
    for index in range(search.exit_count):
        found = search.exits[index]
        if found.value > bar and (may_deal or not found.deals):
            worth = found.value - mind.handicaps[exit_kind(search, found)]
            if worth > bar and not _is_among(entered, index):
                best, bar = index, worth
    return best


@kernel
def _is_among(candidates: Array, index: int) -> bool:
    found = False
    for candidate in candidates:
        found |= candidate.exit == index
    return found


@kernel
def _put_best_first(candidates: Array, spare: Candidate) -> None:
    for place in range(1, len(candidates)):
        copy(spare, candidates[place])
        while place and spare.chance > candidates[place - 1].chance:
            copy(candidates[place], candidates[place - 1])
            place -= 1
        copy(candidates[place], spare)


@kernel
def _chance_after(game: Game, mind: Mind, found: Exit, samples: int, budget: int) -> int:
    """The chance of a win after an exit. The samples spread evenly over the unseen cards, which are in order."""
    view, position = mind.search.seen, mind.search.nodes[found.node].position
    turns_card = columns_of_rank(position.top, VEIL) & occupied(game, position)
    trust = _TRUST_IN_DEALS if found.deals else _TRUST
    total, chance, last_kind = trust * chance_of(found.value), 0, -1
    for sample in range(samples):
        place = (2 * sample + 1) * view.unseen_count // (2 * samples)
        kind = kind_of_card(game, view.unseen[place]) if turns_card else 0
        if found.deals or kind != last_kind:
            chance, last_kind = chance_of(_value_beyond(game, mind, found, place, sample, budget)), kind
        total += chance
    return total // (trust + samples)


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
            worth = _value_beyond(game, mind, found, 0, 0, mind.strength.reply_budget)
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
    return int(SPACE_COUNTS * column + min(count_bits(spaces(node.position)), SPACE_COUNTS - 1))


@routine
def _value_beyond(game: Game, mind: Mind, found: Exit, place: int, sample: int, budget: int) -> int:
    """The value of the best plan after an exit."""
    suppose(game, mind.search, found, place, sample, mind.reply.seen)
    if is_won(game, mind.reply.seen.position):
        return WON
    explore(game, mind.reply, mind.judge, budget)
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
