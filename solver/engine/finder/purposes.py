"""What a move is good for.

Most shifts are *idle*: they only rearrange, and their combinations never end. Each one since the last exit makes the
next dearer. And while a shift *gains* something that can be had for nothing, all other moves wait.
"""

from solver.engine.core.jit import kernel
from solver.engine.core.position import (
    FLOOR,
    Game,
    Position,
    card_of,
    count_of,
    is_reversible,
    is_shift,
    joined,
    target_of,
)
from solver.engine.finder.evaluation import Style
from solver.engine.finder.piles import SWAP

EXIT, GAIN, IDLE = range(3)
_MOST_IDLE = 99


@kernel
def purpose_of(game: Game, position: Position, move: int) -> int:
    if not (is_shift(move) and is_reversible(position, move)):
        return EXIT
    card, top, under = card_of(move), position.top[target_of(move)], position.below[card_of(move)]
    joins = (count_of(move) == SWAP) | (joined(game, card, top) & (not joined(game, card, under)))
    return GAIN if joins | ((under == FLOOR) & (top != FLOOR)) else IDLE


@kernel
def idle_after(idle: int, purpose: int) -> int:
    """The count of idle shifts since the last exit."""
    return 0 if purpose == EXIT else min(idle + (purpose == IDLE), _MOST_IDLE)


@kernel
def delay(style: Style, idle: int, purpose: int, can_gain: bool) -> int:
    return int(style.idleness * idle_after(idle, purpose) + style.hurry * (can_gain & (purpose != GAIN)))
