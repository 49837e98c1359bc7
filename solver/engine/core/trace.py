"""Reading a line back out of a search tree."""

from solver.engine.core.jit import Array, kernel


@kernel
def trace(nodes: Array, last: int, line: Array) -> int:
    """Write the moves from node 0 to another, and return how many. Each node has a `parent` and the `move` from it."""
    length, index = 0, last
    while index:
        length, index = length + 1, nodes[index].parent
    for place in range(length - 1, -1, -1):
        line[place], last = nodes[last].move, nodes[last].parent
    return length
