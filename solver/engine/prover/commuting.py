"""Cut: deal a short last row from only one of the positions that differ by moves beyond its reach.

Let a shift between two columns that the row does not reach take a group from one parent to another, and finish no
run. It can be taken back, it neither makes nor fills a space, and the row does not touch it. So dealing now gives a
position that can also be reached by making the shift, dealing, and taking the shift back.

The deal is skipped only if such a shift goes to a parent with a lower card byte, which lowers the sum of all links.
No win is lost. The other cuts drop only lost positions, so a search from a winnable position expands some from which
the deal wins. Take the one with the least sum. If its deal were skipped, the shift would lead to another such position
with a lesser sum. Where suits do not matter, keys do not tell card bytes apart, so this cut is not made.
"""

from solver.engine.core.jit import Array, kernel
from solver.engine.core.position import (
    ACE,
    FLOOR,
    Game,
    Position,
    card_of,
    continues,
    is_parent,
    rank,
    row_length,
    source_of,
    target_of,
)


@kernel
def deal_is_redundant(game: Game, position: Position, shifts: Array, count: int) -> bool:
    reach = row_length(game, position)
    redundant = False
    for index in range(count if reach < game.columns and not game.ranks_only else 0):
        card, source, target = card_of(shifts[index]), source_of(shifts[index]), target_of(shifts[index])
        old, new = position.below[card], position.top[target]
        may_finish = (rank(position.top[source]) == ACE) & continues(game.run_value, card, new)
        beyond_reach, between_parents = min(source, target) >= reach, is_parent(card, old) & (new != FLOOR)
        redundant |= beyond_reach & between_parents & (new < old) & ~may_finish
    return redundant
