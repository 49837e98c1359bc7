"""The finder takes one stock row at a time, and searches each stage best first."""

from solver.engine.core import queue
from solver.engine.core.intrinsics import copy
from solver.engine.core.jit import Array, kernel, routine
from solver.engine.core.position import Game, Position, play
from solver.engine.core.queue import Queue
from solver.engine.core.trace import trace
from solver.engine.finder.boredom import boredom
from solver.engine.finder.evaluation import Style, assess
from solver.engine.finder.foresee import HOPEFUL, UNKNOWN, is_hopeless
from solver.engine.finder.piles import is_pile_move, play_pile
from solver.engine.finder.seen import is_new
from solver.engine.finder.stage import FOUND, GO_ON, HALTED, begin_stage, expand, must_halt, visit, weigh_deal
from solver.engine.finder.tree import Finder, Tree


@routine
def find(game: Game, style: Style, root: Position, halt: Array, finder: Finder, tree: Tree) -> int:
    """Return the number of a node that is won, or 0."""
    if is_hopeless(game, style, finder, root):
        return 0
    first = tree.nodes[0]
    copy(first.position, root)
    assess(game, style, root, first.score)
    first.move = first.length = first.idle = first.exit = first.goal = finder.nodes = 0
    first.doubt = HOPEFUL
    first_rows = (root.undealt + game.columns - 1) // game.columns
    queue.clear(finder.rows[first_rows & 1], first.score.cost)
    for rows in range(first_rows, -1, -1):
        now, later = finder.rows[rows & 1], finder.rows[~rows & 1]
        begin_stage(style, finder, tree, rows, later)
        if not finder.quota:
            break
        if rows == first_rows:
            is_new(tree.seen, finder.quota, first.score.key)
            expand(game, style, finder, 0, 0, first, tree.items, tree.visits, now, later)
        status = _best_first(game, style, finder, tree, halt, now, later)
        if status != GO_ON:
            return int(finder.nodes) if status == FOUND else 0
    return 0


@kernel
def _best_first(game: Game, style: Style, finder: Finder, tree: Tree, halt: Array, now: Queue, later: Queue) -> int:
    status = GO_ON
    while status == GO_ON and finder.left and not queue.is_empty(now):
        item = queue.first(now, tree.items)
        more = boredom(style, tree.visits, finder.quota, item.face, item.origin) - item.boredom
        if item.promise == UNKNOWN:
            weigh_deal(game, style, finder, tree, queue.pop(now, tree.items), now)
            status = HALTED if must_halt(finder, halt) else GO_ON
        elif more:
            item.boredom += more
            queue.postpone_first(now, tree.items, more)
        else:
            status = visit(game, style, finder, tree, halt, queue.pop(now, tree.items), now, later)
    return status


@kernel
def write_line(game: Game, style: Style, finder: Finder, tree: Tree, last: int, line: Array) -> int:
    """Write the moves that lead to a node, with each pile's shifts spelled out, and return how many."""
    length, spare, steps = 0, tree.nodes[last + 1], tree.seen
    copy(spare.position, tree.nodes[0].position)
    for place in range(trace(tree.nodes, last, steps)):
        if is_pile_move(steps[place]):
            play_pile(game, style, spare.position, spare.score, steps[place], finder.piles)
            for shift in range(finder.piles.length):
                line[length + shift] = finder.piles.line[shift]
            length += finder.piles.length
        else:
            play(game, spare.position, steps[place])
            line[length] = steps[place]
            length += 1
    return length
