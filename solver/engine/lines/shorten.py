"""Look for a shorter win with ever wider beams.

They come in rounds, whose order depends on nothing but the deal. More effort only carries that further, so it never
gives a longer line. The beams of a round do not depend on each other, and can run on any number of threads.
"""

from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from solver.engine.core import queue
from solver.engine.core.jit import Array
from solver.engine.core.memory import Share
from solver.engine.core.packing import pack_rules
from solver.engine.core.position import DEAL, REMOVE, Position
from solver.engine.finder.boredom import COUNTS_PER_NODE
from solver.engine.finder.seen import SLOTS_PER_NODE
from solver.engine.finder.styles import Weights, fill_evaluation, shaken, stage_quotas, weights_for
from solver.engine.lines.beam import BEAM, BEAM_STYLE, MOVES_PER_NODE, NODE, STEP, Layers, search
from solver.engine.lines.tidy import position_after
from solver.game.rules import MAX_CARDS, Rules

FITTED_SIZE = 50_000
_FIRST_SIZE, _GROWTH, _LARGEST_SIZE = 500, 4, 4_000_000
_FIRST_BEAMS, _MOST_BEAMS = 4, 64  # in a round; they multiply once they have stopped growing
_ROWS_KEPT = (0, 1, 0, 3, 0, 2, 0, 4, 0, 1, 5, 2)  # A beam starts after so many rows of the best line so far.
_THRIFTS = (0, 150, -150, 0, -300)  # added to the cost of a move, since a hard deal needs a beam that spends freely
_WIDEST = 200_000  # positions in a layer, which keeps a beam within the least memory


class Attempt(NamedTuple):
    number: int
    size: int


def rounds(positions: int) -> Iterator[list[Attempt]]:
    """As many attempts as those positions pay for."""
    numbers, size, beams = count(), _FIRST_SIZE, _FIRST_BEAMS
    while positions >= size:
        yield [Attempt(number, size) for number in islice(numbers, min(beams, positions // size))]
        positions -= beams * size
        beams = min(2 * beams, _MOST_BEAMS) if size == _LARGEST_SIZE else beams
        size = min(_GROWTH * size, _LARGEST_SIZE)


def improve(rules: Rules, root: Position, best: Array, attempt: Attempt, memory: Share, halt: Array) -> Array:
    """A shorter line if the attempt finds one, and otherwise the same."""
    starts = [0, *np.flatnonzero(best == DEAL) + 1]
    kept = best[: starts[min(_ROWS_KEPT[attempt.number % len(_ROWS_KEPT)], len(starts) - 1)]]
    start = position_after(pack_rules(rules), root, kept)
    style = beam_style(rules, weights_for(rules, "short"), attempt, int(start["undealt"]))
    rest = run_beam(rules, style, start, length(best) - length(kept), memory, halt)
    return np.concatenate([kept, rest]) if len(rest) else best


def length(line: Array) -> int:
    return int(np.count_nonzero((line & 15) != REMOVE))


def beam_style(rules: Rules, weights: Weights, attempt: Attempt, undealt: int) -> Array:
    (style,) = styles = np.zeros(1, BEAM_STYLE)
    weights, coarse = shaken(weights, attempt.number)
    fill_evaluation(styles, weights, coarse)
    for name in ("ready_gain", "opening_gain", "reordering", "bound_effort"):
        style[name] = max(weights[name], 0)
    # A wider beam makes headway cheaply enough later on, so it should pay less for it now.
    step = weights["step"] + weights["step_growth"] * (attempt.size.bit_length() - FITTED_SIZE.bit_length())
    step += _THRIFTS[attempt.number % len(_THRIFTS)]
    style["stage_step"] = step + weights["step_slope"] * (np.arange(6) - 2.5)
    style["deals"] = 16 * max(weights["deals"], 0.5)
    style["every_move"] = attempt.number >= weights["first_split"] and attempt.number % 2 == 1
    quota, stages = stage_quotas(rules, weights, undealt)
    style["quota"] = np.minimum(quota / quota[stages].sum(), 1) * attempt.size + 1
    style["depth"] = np.maximum([weights["last_depth"], *[weights["depth"]] * 5], 4).round()
    style["width"] = min((style["quota"] / style["depth"])[stages].max() * max(style["deals"] / 16, 1) + 1, _WIDEST)
    style["size"] = style["quota"][stages].sum()
    return style


def run_beam(rules: Rules, style: Array, root: Position, limit: int, memory: Share, halt: Array) -> Array:
    """The shortest line below the limit that a beam finds. It has no moves if there is none."""
    width = int(style["width"])
    try:
        layers = Layers(
            nodes=memory.empty(2 * width, NODE),
            dealt=memory.empty(width, NODE),
            ranking=memory.empty(width, np.int64),
            items=memory.empty(MOVES_PER_NODE * width + MAX_CARDS, queue.ITEM),
            visits=memory.empty(COUNTS_PER_NODE * width, np.uint32),
            steps=memory.empty(int(style["size"]), STEP),
            seen=memory.empty(SLOTS_PER_NODE * int(style["quota"].max()), np.uint32),
        )
        beam, line = memory.empty(1, BEAM)[0], np.empty(limit + rules.runs, np.int32)
        beam["limit"] = limit
        return line[: search(pack_rules(rules), style, root, halt, beam, line, *layers)]
    finally:
        memory.free_all()
