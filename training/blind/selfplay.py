"""Games of the blind player against chance, and the lessons that they give.

A game needs no deal: each exit shows cards drawn from the unseen ones. So it can start from any view.
"""

import numpy as np
from numpy import uint64

from solver.engine.blind.features import COLUMN, describe_column
from solver.engine.blind.lookahead import exit_kind, suppose
from solver.engine.blind.network import (
    CERTAIN,
    DEAL_NOW,
    JUDGE,
    LOGIT,
    PLAY_ON,
    PROMISE,
    add_surroundings,
    chance_of,
    survey,
)
from solver.engine.blind.planner import SEARCH, WON, explore, mix_in
from solver.engine.blind.view import VIEW, look
from solver.engine.core.intrinsics import copy, scale
from solver.engine.core.jit import entry, fields, kernel, routine
from solver.engine.core.position import is_won
from solver.game.rules import MAX_CARDS, MAX_COLUMNS

MAX_TURNS = MAX_CARDS  # of a game
MAX_FACTS = 640
# A position's facts: the table's, and then each column's.
SAMPLE = fields(output=np.int16, ends=(np.int16, 1 + MAX_COLUMNS), features=(np.uint16, MAX_FACTS))
# Two exits, and the best exit after each, whose value it should have had. Where the game ended there is an outcome
# instead. For the PROMISE output: a position on the way to a good exit, and one that was only in the way.
LESSON = fields(outcomes=(np.float32, 2), samples=(SAMPLE, 4))
REPLY, GOES_ON = 2, -1  # how far a reply is from its exit among the samples, and the outcome that has one
TURN = fields(seen=VIEW, chance=np.float32)

SETTINGS = fields(
    budget=np.int64,
    credit=np.float64,  # for turning every card of a lost game. It guides a player who seldom wins.
    settled=np.float64,  # log-odds beyond which games are often cut short, since they teach little
)
STUDENT = fields(
    judge=JUDGE,
    search=SEARCH,
    reply=SEARCH,
    column=COLUMN,
    settings=SETTINGS,
    random=np.uint64,
    lesson_count=np.int64,
    turn_count=np.int64,
)
_WAYS = 1.0  # lessons from a step to an exit that gains a whole game and takes the whole budget to find
_CUT_SHORT = 0.25  # of the turns in a settled game


@entry
def look_at(game, worlds, known, views):
    for index in range(len(worlds)):
        look(game, worlds[index], known, views[index])


@entry
def play(game, student, start, lessons, turns):
    """Play one game, and add its lessons and turns. Return the chance of a win at its end."""
    search, reply = student.search, student.reply
    copy(search.seen, start)
    outcome = _plan(game, student, search)
    while outcome == GOES_ON:
        if abs(search.bar) > student.settings.settled * LOGIT and _uniform(student) < _CUT_SHORT:
            return _chance(search.bar)
        _note_ways(game, student, lessons)
        turn, lesson = turns[student.turn_count], _new_lesson(student, lessons)
        student.turn_count += 1
        copy(turn.seen, search.seen)
        turn.chance, chosen, rival = _chance(search.bar), search.best, _pick_rival(student)
        _describe_exit(game, student, search, chosen, lesson.samples[0])
        _describe_exit(game, student, search, rival, lesson.samples[1])
        # Both exits show the same cards, so that their difference is not lost in the luck.
        place, sample = scale(_random(student), search.seen.unseen_count), scale(_random(student), 1 << 62)
        if rival != chosen:
            suppose(game, search, search.exits[rival], place, sample, reply.seen)
            _note_reply(game, student, reply, _plan(game, student, reply), lesson, 1)
        suppose(game, search, search.exits[chosen], place, sample, reply.seen)
        copy(search.seen, reply.seen)
        outcome = _plan(game, student, search)
        for side in range(2 if rival == chosen else 1):
            _note_reply(game, student, search, outcome, lesson, side)
    return outcome


@routine
def _plan(game, student, search):
    """Plan from the search's view, and return the outcome."""
    view = search.seen
    if is_won(game, view.position):
        return 1.0
    explore(game, search, student.judge, student.settings.budget)
    if search.exit_count:
        return 1.0 if search.bar == WON else GOES_ON
    turned = 1 - (view.unseen_count - view.position.undealt) / (game.laid_out - game.columns)
    return student.settings.credit * turned**2


@kernel
def _note_reply(game, student, search, outcome, lesson, side):
    lesson.outcomes[side] = outcome
    if outcome == GOES_ON:
        _describe_exit(game, student, search, search.best, lesson.samples[REPLY + side])


@kernel
def _describe_exit(game, student, search, index, sample):
    found = search.exits[index]
    _describe(game, student, search, found.node, DEAL_NOW if found.deals else PLAY_ON, sample)


@kernel
def _pick_rival(student):
    """Another exit, most often a good one, and half of the time of another kind. The best if there is no other."""
    search, rival, most = student.search, student.search.best, -np.inf
    best_kind, wants_other = exit_kind(search, search.exits[search.best]), _uniform(student) < 0.5
    for index in range(search.exit_count):
        found = search.exits[index]
        worth = found.value / LOGIT + _uniform(student)
        worth += 100 * (wants_other and exit_kind(search, found) != best_kind)
        if index != search.best and worth > most:
            rival, most = index, worth
    return rival


@kernel
def _note_ways(game, student, lessons):
    """Learn the way to each exit that beat all before it, the more so the more it gained."""
    search, best = student.search, 0.0
    for index in range(search.exit_count):
        found = search.exits[index]
        chance = _chance(found.value)
        if chance > best:
            _note_way(game, student, found.node, np.sqrt(chance - best), lessons)
            best = chance


@routine
def _note_way(game, student, last, gain, lessons):
    """Pair positions on the way to a node with others that had been met by then."""
    search, child = student.search, last
    while search.nodes[child].parent:
        step = np.int64(search.nodes[child].parent)
        other = scale(_random(student), child)
        is_wanted = _uniform(student) < _WAYS * gain * child / student.settings.budget
        has_room = student.lesson_count < len(lessons) - MAX_TURNS
        if is_wanted and has_room and not search.nodes[other].leaves and not _leads_to(search, other, step):
            lesson = _new_lesson(student, lessons)
            for side, index in enumerate((step, other)):
                _describe(game, student, search, index, PROMISE, lesson.samples[side])
                lesson.outcomes[side] = 0
        child = step


@kernel
def _chance(value):
    return chance_of(value) / CERTAIN


@kernel
def _leads_to(search, node, later):
    while later > node:
        later = search.nodes[later].parent
    return later == node


@routine
def _describe(game, student, search, index, output, sample):
    judge, view, node = student.judge, search.seen, search.nodes[index]
    sample.output = output
    survey(game, view, node.position, node.keys, node.cards, judge)
    _append(sample, 0, judge.facts)
    for column in range(game.columns):
        describe_column(game, view, node.position, column, student.column, judge.facts)
        add_surroundings(judge, column, student.column)
        _append(sample, 1 + column, judge.facts)


@kernel
def _append(sample, part, facts):
    start = sample.ends[part - 1] if part else 0
    sample.ends[part] = min(start + facts.count, MAX_FACTS)
    for place in range(sample.ends[part] - start):
        sample.features[start + place] = facts.features[place]


@kernel
def _new_lesson(student, lessons):
    student.lesson_count += 1
    return lessons[student.lesson_count - 1]


@kernel
def _random(student):
    student.random = mix_in(student.random, 1)
    return student.random


@kernel
def _uniform(student):
    return (_random(student) >> uint64(11)) / 2.0**53
