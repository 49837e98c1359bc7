"""Looking ahead with the digs of the dead-end bound, each of which stands for scores of positions.

How tidy a position is after a row says little about how far it can be dug. So a deal's *promise* is the gain in the
best dig that it leads to, and the stage that follows is drawn to the deals whose cost, less that promise, is least.

In an endgame the bound can say that nothing will come of a position. It is asked after the last row, and again once a
few visits have been spent beyond an exit.
"""

from solver.engine.core.intrinsics import copy, count_bits
from solver.engine.core.jit import Array, kernel, routine
from solver.engine.core.position import DEAL, Game, Position, play_deal
from solver.engine.finder.evaluation import Style, count_move
from solver.engine.finder.tree import Finder, Node
from solver.engine.prover.deadend import DIGS_PER_POSITION, Dig, gets_stuck, is_dead_end, start

UNKNOWN = -1  # as a promise
HOPEFUL, HOPELESS = -1, -2  # as a doubt
ROOMY = 2  # With this many spare floors, searching is quicker than counting on.
_PLENTY = 3  # spare floors, beyond which no promise is greater
_PATIENCE = 4  # visits


@kernel
def weighs_deals(style: Style, rows: int) -> bool:
    """Whether the stage with that many rows to come asks for the promise of each deal that leads into it."""
    return bool(style.lookahead and (rows or not style.bound_effort))


@routine
def promise_of_deal(game: Game, style: Style, finder: Finder, node: Node, dealt: Node) -> int:
    """Write a node's position and score after the deal, and return the promise."""
    digs, best = finder.digs, 0
    copy(dealt.score, node.score)
    count_move(game, style, node.position, dealt.score, DEAL)
    copy(dealt.position, node.position)
    play_deal(game, dealt.position)
    digs.examined = 0
    start(game, dealt.position, digs)
    gets_stuck(game, digs, style.lookahead, _PLENTY)
    finder.positions += 1 + digs.examined // DIGS_PER_POSITION
    for place in range(digs.count):
        best = max(best, _gain(style, digs.all[place]))
    return best


@kernel
def _gain(style: Style, dig: Dig) -> int:
    lifts, joins = count_bits(dig.costly[0]) + count_bits(dig.costly[1]), count_bits(dig.moved & dig.linked)
    return int(style.lift_gain * lifts + style.join_gain * joins + style.space_gain * min(dig.spare, _PLENTY))


@routine
def is_hopeless(game: Game, style: Style, finder: Finder, position: Position) -> bool:
    finder.digs.examined = 0
    lost = is_dead_end(game, position, finder.digs, style.bound_effort, ROOMY)
    finder.positions += (finder.digs.examined + DIGS_PER_POSITION - 1) // DIGS_PER_POSITION
    return lost


@kernel
def is_doomed(game: Game, style: Style, finder: Finder, nodes: Array, node: Node) -> bool:
    """Count a visit beyond each exit that led to an endgame's node, and say whether one of them is hopeless."""
    if node.position.undealt or not style.bound_effort:
        return False
    after_exit = nodes[node.exit]
    while after_exit.doubt >= 0:
        after_exit.doubt += 1
        if after_exit.doubt == _PATIENCE:
            after_exit.doubt = HOPELESS if is_hopeless(game, style, finder, after_exit.position) else HOPEFUL
        else:
            after_exit = nodes[nodes[after_exit.parent].exit]
    return bool(after_exit.doubt == HOPELESS)
