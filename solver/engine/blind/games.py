"""Whole games. Only this module touches both the real position and the player, and it hands over nothing but a view."""

from typing import TypeAlias

import numpy as np

from solver.engine.blind.greedy import plan_greedily
from solver.engine.blind.lookahead import choose_by_memory, choose_by_sampling
from solver.engine.blind.mind import MAX_LINE, Mind
from solver.engine.blind.network import CERTAIN, chance_of
from solver.engine.blind.planner import explore, mix_in, write_plan
from solver.engine.blind.view import look
from solver.engine.core.jit import Array, Bits, Record, entry, fields, kernel, pasted
from solver.engine.core.position import FLOOR, Game, Position, face_up, is_won, play

# Games of one deal that start with different moves often meet, and from there on they are the same game. A trail has
# the positions between their plans, each with the network's chance there, and how its game ended.
Trail: TypeAlias = Record
_TRAIL_LENGTH = 2048
TRAIL = fields(
    first_move=np.int64,
    first_chance=np.int64,  # after that move
    length=np.int64,
    keys=(np.uint64, _TRAIL_LENGTH),
    chances=(np.int32, _TRAIL_LENGTH),
    won=(np.uint8, _TRAIL_LENGTH),
)


@entry
def play_on(game: Game, world: Position, known: Array, mind: Mind, plans: int, halt: Array, trail: Trail) -> bool:
    """Play until the game is won, given up or halted, or for at most that many plans. Say whether it is won.

    The trail's first move, unless it is 0, is played before the player is asked. Play stops on meeting the trail.
    """
    mind.length, earlier, met = 0, trail.length, -1
    if trail.first_move:
        play(game, world, trail.first_move)
    for _ in range(plans):
        if is_won(game, world) or halt[0]:
            break
        met = _join(trail, earlier, _key(game, world))
        if met >= 0:
            break
        look(game, world, known, mind.search.seen)
        _decide(game, mind)
        trail.chances[trail.length - 1] = chance_of(mind.search.bar)
        if not 0 < mind.plan.length <= MAX_LINE - mind.length:
            break
        for place in range(mind.plan.length):
            mind.line[mind.length] = mind.plan.moves[place]
            mind.length += 1
            play(game, world, mind.plan.moves[place])
    won = trail.won[met] != 0 if met >= 0 else is_won(game, world)
    for place in range(earlier, trail.length):
        trail.won[place] = won
    first = earlier if trail.length > earlier else met
    trail.first_chance = trail.chances[first] if first >= 0 else CERTAIN * won
    return bool(won)


@kernel
def _join(trail: Trail, earlier: int, key: Bits) -> int:
    """The key's place among that many earlier ones. If it has none, add it to the trail and return -1."""
    for place in range(earlier):
        if trail.keys[place] == key:
            return place
    if trail.length < len(trail.keys):
        trail.keys[trail.length] = key
        trail.length += 1
    return -1


@kernel
def _key(game: Game, world: Position) -> Bits:
    key = np.uint64(world.undealt)
    for column in range(game.columns):
        link = world.top[column]
        while link != FLOOR:
            key, link = mix_in(key, link), world.below[face_up(link)]
        key = mix_in(key, link)
    return key


@pasted
def _decide(game: Game, mind: Mind) -> None:
    """Plan the way to the next exit. An empty plan resigns."""
    search, strength = mind.search, mind.strength
    if not strength.budget:
        plan_greedily(game, search, mind.plan)
        return
    remembers, samples = search.seen.remembers, strength.candidates > 1
    explore(game, search, mind.judge, strength.budget)
    mind.plan.length = 0
    if search.exit_count:
        chosen = search.best
        if remembers:
            chosen = choose_by_memory(game, mind)
        elif samples:
            chosen = choose_by_sampling(game, mind)
        write_plan(search, search.exits[chosen], mind.plan)
