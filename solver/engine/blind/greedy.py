"""The baseline: play by the usual advice. Build in suit, turn cards, make spaces, and start with high cards.

Each plan adds a suited link, or else puts a group on something better than it lay on, or else lengthens a long run at
the cost of a shorter one. So play cannot go in circles.
"""

from solver.engine.blind.planner import Plan, Search, lengthens
from solver.engine.blind.view import View
from solver.engine.core.intrinsics import copy, lowest_bit
from solver.engine.core.jit import kernel, routine
from solver.engine.core.movegen import legal_moves, parents, shift_of
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    HIDDEN,
    Game,
    Position,
    can_deal,
    card_of,
    cards_to_deal,
    continues,
    is_parent,
    is_shift,
    play,
    rank,
    source_of,
    spaces,
    target_of,
)

_ON_OTHER, _ON_FLOOR, _ON_PARENT, _IN_RUN = range(4)
_SUITED, _KEEPS_SPACE, _TURNS_CARD, _MAKES_SPACE, _IMPROVES = 2048, 1024, 512, 256, 128


@routine
def plan_greedily(game: Game, search: Search, plan: Plan) -> None:
    """The best single move, or else two moves that build in suit, or else the deal."""
    plan.length = 0
    move, _ = _best_move(game, search, search.seen.position, False)
    if move:
        _append(plan, move)
    elif not _step_aside(game, search, plan) and search.seen.position.undealt:
        _fill_and_deal(game, search, plan)


@kernel
def _step_aside(game: Game, search: Search, plan: Plan) -> bool:
    """Move a group from its parent to another or to a space, if that allows a suited link."""
    position, trial = search.seen.position, search.trial
    for source in range(game.columns):
        card = position.head[source]
        if _comfort(game, card, position.below[card]) != _ON_PARENT:
            continue
        targets = parents(position, card) or spaces(position)
        if targets:
            aside = shift_of(position, card, source, lowest_bit(targets))
            copy(trial, position)
            play(game, trial, aside)
            move, score = _best_move(game, search, trial, False)
            if score >= _SUITED:
                _append(plan, aside)
                _append(plan, move)
                return True
    return False


@kernel
def _fill_and_deal(game: Game, search: Search, plan: Plan) -> None:
    position = search.seen.position
    while not can_deal(game, position):
        filler, _ = _best_move(game, search, position, True)
        if not filler:
            plan.length = 0
            return
        play(game, position, filler)
        _append(plan, filler)
    _append(plan, DEAL)


@routine
def _best_move(game: Game, search: Search, position: Position, filling: bool) -> tuple[int, int]:
    """A move and its score, or 0 if none is worth making."""
    best = best_score = 0
    search.expanded += 1
    for place in range(legal_moves(game, position, search.moves)):
        move = search.moves[place]
        score = _score_filler(game, position, move) if filling else _score(game, search.seen, position, move)
        if score > best_score:
            best, best_score = move, score
    return best, best_score


@kernel
def _score(game: Game, view: View, position: Position, move: int) -> int:
    if not is_shift(move):
        can_spare_run = view.table_cards - game.king >= cards_to_deal(game, position)
        return 2 * _SUITED * int(move != DEAL and can_spare_run)
    card = card_of(move)
    link = position.below[card]
    before, after = _comfort(game, card, link), _comfort(game, card, position.top[target_of(move)])
    if after <= before:
        return int(after == before and lengthens(game, position, move))
    score = _IMPROVES + _SUITED * (after == _IN_RUN) + _KEEPS_SPACE * (after != _ON_FLOOR) + rank(card)
    if link & HIDDEN:  # Best is the column that is nearest to becoming a space.
        return int(score + _TURNS_CARD + 16 * max(7 - view.hidden[source_of(move)], 0))
    return int(score + _MAKES_SPACE * (link == FLOOR))


@kernel
def _score_filler(game: Game, position: Position, move: int) -> int:
    card = card_of(move)
    if not is_shift(move) or position.top[target_of(move)] != FLOOR or position.below[card] == FLOOR:
        return 0
    return 16 * (_IN_RUN - _comfort(game, card, position.below[card])) + rank(card)


@kernel
def _comfort(game: Game, card: int, link: int) -> int:
    if is_parent(card, link):
        return _IN_RUN if continues(game.run_value, card, link) else _ON_PARENT
    return _ON_FLOOR if link == FLOOR else _ON_OTHER


@kernel
def _append(plan: Plan, move: int) -> None:
    plan.moves[plan.length] = move
    plan.length += 1
