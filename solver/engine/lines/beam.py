"""A beam search for short lines: so many positions after one move, so many after two, and so on.

Lines then compete with others of about their own length. Like the finder, the beam takes one row at a time: the best
of all the positions that a stage can deal are the first layer of the next. Of older layers only the moves are kept.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from solver.engine.core import heap, queue
from solver.engine.core.intrinsics import LANES, copy, count_bits, scramble
from solver.engine.core.jit import Array, Record, entry, fields, kernel, routine
from solver.engine.core.movegen import MAX_MOVES, legal_moves, promising_moves
from solver.engine.core.position import (
    DEAL,
    POSITION,
    REMOVE,
    Game,
    Position,
    card_of,
    is_shift,
    is_won,
    lacks_cards,
    play,
    rank,
)
from solver.engine.core.trace import trace
from solver.engine.finder.boredom import boredom, count_visit, forget_visits
from solver.engine.finder.evaluation import (
    EVALUATION,
    SCORE,
    assess,
    count_move,
    deal_changes,
    face_term,
    fits_after,
    fitting_columns,
    shift_cost,
)
from solver.engine.finder.foresee import ROOMY
from solver.engine.finder.seen import forget_positions, is_new
from solver.engine.lines.joins import OPENINGS, count_missing, count_ready, joins_made, joins_opened
from solver.engine.prover.deadend import DIGS, is_dead_end

MOVES_PER_NODE = 12  # room for queued moves; any beyond are dropped, and those are of a layer's worst positions
_PLACE_BITS = 24
_REMOVAL_GAIN = 100

BeamStyle: TypeAlias = Record
BEAM_STYLE = fields(
    **EVALUATION,
    ready_gain=np.int64,  # for each join that can be made at once
    opening_gain=np.int64,  # for each that a shift makes ready
    reordering=np.int64,  # the cost of any join but the first, since most orders lead to the same
    # By rows still to come; the last serves for any more.
    stage_step=(np.int64, 6),
    quota=(np.int64, 6),  # positions in a stage
    depth=(np.int64, 6),  # A layer takes what is left of the quota, divided by this.
    deals=np.int64,  # A first layer is wider, in sixteenths.
    width=np.int64,  # of the widest layer
    size=np.int64,  # of all the stages together
)
Node: TypeAlias = Record
NODE = fields(
    position=POSITION,
    score=SCORE,
    step=np.int32,  # the last on the way here
    length=np.int32,
    missing=np.int32,  # joins
    fits=np.int32,
    face=np.int32,  # see finder/boredom.py
    origin=np.int32,
)
STEP = fields(parent=np.int32, move=np.int32)
Beam: TypeAlias = Record
BEAM = fields(
    limit=np.int64,  # Only lines shorter than this are wanted.
    winner=np.int64,  # the last step of the shortest line so far, or 0
    steps=np.int64,  # in use
    items=np.int64,
    quota=np.int64,
    left=np.int64,  # of the quota
    dealt=np.int64,  # positions kept for the next stage
    most_dealt=np.int64,
    waiting=queue.QUEUE,
    moves=(np.int32, MAX_MOVES),
    row=(np.uint8, LANES),  # the next cards to be dealt
    first_join=np.int64,  # the run value of its card, among the moves of one node
    trial=NODE,
    openings=OPENINGS,
    digs=DIGS,
)


class Layers(NamedTuple):
    """The arrays that grow with a beam."""

    nodes: Array  # two layers
    dealt: Array  # the best positions after the next row
    ranking: Array  # a heap of those, with the worst on top
    items: Array
    visits: Array
    steps: Array
    seen: Array


@entry
def search(game: Game, style: BeamStyle, root: Position, halt: Array, beam: Beam, line: Array, *arrays: Array) -> int:
    """Write the shortest line found below `beam.limit`, and return how many moves that is. 0 means none."""
    layers = Layers(*arrays)
    first = layers.dealt[0]
    copy(first.position, root)
    assess(game, style, root, first.score)
    first.length = first.face = layers.ranking[0] = beam.winner = beam.steps = 0
    first.step, beam.dealt = -1, 1
    for rows in range((root.undealt + game.columns - 1) // game.columns, -1, -1):
        _search_stage(game, style, min(rows, len(style.quota) - 1), halt, beam, layers)
    return trace(layers.steps, beam.winner, line)


@kernel
def _search_stage(game: Game, style: BeamStyle, rows: int, halt: Array, beam: Beam, layers: Layers) -> None:
    # A board from a file may have more rows than the style has room for.
    beam.quota = beam.left = min(style.quota[rows], style.size - beam.steps)
    forget_positions(layers.seen, beam.quota)
    style.step = style.stage_step[rows]
    layer, earlier = layers.nodes[: style.width], layers.nodes[style.width :]
    count, later = _take_dealt(game, beam, layers, layer), max(rows - 1, 0)
    beam.most_dealt = min(style.quota[later] * style.deals // (16 * style.depth[later]) + 1, style.width)
    while count and not halt[0]:
        queue.clear(beam.waiting, _priority(style, layer[0]))
        forget_visits(layers.visits, count)
        beam.items = 0
        for place in range(count):
            _expand(game, style, beam, layer[place], place, count, layers)
        layer, earlier = earlier, layer
        width = min(-(-beam.left // style.depth[rows]), style.width)
        count = _take_moves(game, style, beam, layers, earlier, layer[:width])


@kernel
def _take_dealt(game: Game, beam: Beam, layers: Layers, layer: Array) -> int:
    """Fill a stage's first layer, best first, and return its size."""
    ranking, count = layers.ranking, 0
    for size in range(beam.dealt, 0, -1):
        ranking[size - 1] = heap.pop(ranking, size)
    for place in range(beam.dealt):
        node = layer[count]
        copy(node, layers.dealt[ranking[place] & ((1 << _PLACE_BITS) - 1)])
        node.fits = fitting_columns(game, node.position, beam.row)
        node.missing, node.origin = count_missing(game, node.position), node.face
        if beam.left and _is_new(beam, layers.seen, node):
            count += _keep(game, beam, layers.steps, node, DEAL)
    beam.dealt = 0
    return count


@kernel
def _take_moves(game: Game, style: BeamStyle, beam: Beam, layers: Layers, earlier: Array, layer: Array) -> int:
    """Fill a layer from the best moves that wait, and return its size."""
    count = 0
    while count < len(layer) and beam.left and not queue.is_empty(beam.waiting):
        item, node = queue.pop(beam.waiting, layers.items), layer[count]
        is_alive = _play(game, style, beam, earlier[np.uint32(item.parent)], item.move, node)
        if is_alive and (rank(item.move) == REMOVE or _is_new(beam, layers.seen, node)):
            count += _keep(game, beam, layers.steps, node, item.move)
    return count


@routine
def _play(game: Game, style: BeamStyle, beam: Beam, parent: Node, move: int, node: Node) -> bool:
    """Play a move into a node, and say whether the stock can still be dealt."""
    copy(node, parent)
    position = node.position
    count_move(game, style, position, node.score, move)
    node.length += rank(move) != REMOVE
    if is_shift(move):
        node.fits = fits_after(game, position, beam.row, node.fits, move)
        node.missing -= joins_made(game, position, move)
        node.face ^= face_term(game, card_of(move), position.below[card_of(move)])
    removed = play(game, position, move)
    if removed:
        assess(game, style, position, node.score)
    if removed and move != DEAL:
        node.fits = fitting_columns(game, position, beam.row)
    return not (removed and lacks_cards(game, position))


@kernel
def _is_new(beam: Beam, seen: Array, node: Node) -> bool:
    return is_new(seen, beam.quota, node.score.key + scramble(node.fits))


@kernel
def _keep(game: Game, beam: Beam, steps: Array, node: Node, move: int) -> bool:
    """Note the step to a node, and say whether play goes on from it."""
    steps[beam.steps].parent, steps[beam.steps].move = node.step, move
    node.step = beam.steps
    beam.steps += 1
    beam.left -= 1
    if is_won(game, node.position) and node.length < beam.limit:
        beam.limit, beam.winner = node.length, node.step
    return bool(node.length + node.missing < beam.limit)


@kernel
def _expand(game: Game, style: BeamStyle, beam: Beam, node: Node, place: int, count: int, layers: Layers) -> None:
    """Queue the moves from a node, which has that place among so many."""
    position, moves = node.position, beam.moves
    count_visit(layers.visits, count, node.face, node.origin)
    priority = _priority(style, node) - style.ready_gain * count_ready(game, position, beam.openings)
    beam.first_join = 0
    total = legal_moves(game, position, moves) if style.every_move else promising_moves(game, position, moves)
    for index in range(total):
        move, change, face = moves[index], -_REMOVAL_GAIN - style.foresight * count_bits(node.fits), node.face
        if move == DEAL:
            _offer_deal(game, style, beam, node, layers.dealt, layers.ranking)
            continue
        if is_shift(move):
            joins = joins_made(game, position, move)
            if node.length + 1 + node.missing - joins >= beam.limit:
                continue
            change = _cost_of(game, style, beam, node, move, joins > 0)
            face ^= face_term(game, card_of(move), position.below[card_of(move)])
        if beam.items < len(layers.items):
            layers.items[beam.items].parent, layers.items[beam.items].move = place, move
            change += boredom(style, layers.visits, count, face, node.origin)
            queue.push(beam.waiting, layers.items, beam.items, priority + change)
            beam.items += 1


@kernel
def _cost_of(game: Game, style: BeamStyle, beam: Beam, node: Node, shift: int, is_join: bool) -> int:
    position, value = node.position, game.run_value[card_of(shift)]
    fits = fits_after(game, position, beam.row, node.fits, shift)
    cost = shift_cost(game, style, position, node.score, shift) - style.foresight * count_bits(fits)
    if not is_join:
        return int(cost - style.opening_gain * joins_opened(game, position, beam.openings, shift))
    beam.first_join = beam.first_join or value
    return int(cost + style.ready_gain + style.reordering * (value != beam.first_join))


@routine
def _offer_deal(game: Game, style: BeamStyle, beam: Beam, node: Node, dealt: Array, ranking: Array) -> None:
    """Keep the position after a deal for the next stage, if need be in place of the worst."""
    priority = _priority(style, node) + deal_changes(game, style, node.position, node.score)[0]
    place = beam.dealt
    if place == beam.most_dealt and priority >= ranking[0] >> _PLACE_BITS:
        return
    if not _play(game, style, beam, node, DEAL, beam.trial):
        return
    if is_dead_end(game, beam.trial.position, beam.digs, style.bound_effort, ROOMY):
        return
    if place == beam.most_dealt:
        place = heap.pop(ranking, beam.dealt) & ((1 << _PLACE_BITS) - 1)
        beam.dealt -= 1
    copy(dealt[place], beam.trial)
    heap.push(ranking, beam.dealt, (priority << _PLACE_BITS) | place)
    beam.dealt += 1


@kernel
def _priority(style: BeamStyle, node: Node) -> int:
    return int(node.score.cost + ((node.length * style.step) >> 4))
