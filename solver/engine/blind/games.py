"""Whole games. Only this module touches both the real position and the player, and it hands over nothing but a view."""

from solver.engine.blind.greedy import plan_greedily
from solver.engine.blind.lookahead import MARGIN, choose_by_memory, choose_by_sampling
from solver.engine.blind.mind import MAX_LINE, Mind
from solver.engine.blind.planner import ANY_MARGIN, explore, write_plan
from solver.engine.blind.view import look
from solver.engine.core.jit import Array, entry, pasted
from solver.engine.core.position import Game, Position, is_won, play


@entry
def play_on(game: Game, world: Position, known: Array, mind: Mind, plans: int, halt: Array) -> bool:
    """Play until the game is won, given up or halted, or for at most that many plans. Say whether it is won."""
    mind.length = 0
    for _ in range(plans):
        if is_won(game, world) or halt[0]:
            break
        look(game, world, known, mind.search.seen)
        _decide(game, mind)
        if not 0 < mind.plan.length <= MAX_LINE - mind.length:
            break
        for place in range(mind.plan.length):
            mind.line[mind.length] = mind.plan.moves[place]
            mind.length += 1
            play(game, world, mind.plan.moves[place])
    return is_won(game, world)


@pasted
def _decide(game: Game, mind: Mind) -> None:
    """Plan the way to the next exit. An empty plan resigns."""
    search, strength = mind.search, mind.strength
    if not strength.budget:
        plan_greedily(game, search, mind.plan)
        return
    remembers, samples = search.seen.remembers, strength.candidates > 1
    explore(game, search, mind.judge, strength.budget, ANY_MARGIN if remembers else MARGIN * samples)
    mind.plan.length = 0
    if search.exit_count:
        chosen = search.best
        if remembers:
            chosen = choose_by_memory(game, mind)
        elif samples:
            chosen = choose_by_sampling(game, mind)
        write_plan(game, search, mind.judge, search.exits[chosen], mind.plan)
