"""What solving some positions tells about their neighbours."""

from collections.abc import Iterator

from solver.game.board import Board
from solver.game.moves import Move
from solver.game.referee import Table, legal_moves, play
from solver.results.solution import Solution
from solver.results.verdict import Verdict


def neighbours(board: Board) -> dict[Move, Board]:
    return {move: play(board, move) for move in legal_moves(board)}


def positions_along(board: Board, moves: tuple[Move, ...]) -> Iterator[Board]:
    """The board, and then the position after each move."""
    table = Table(board)
    yield board
    for move in moves:
        table.play(move)
        yield table.board


class Knowledge:
    """Every position on a winning line is won, and so is one that is a move away from it, which covers reversible
    moves and many transpositions. Every move from a lost position leads to another.
    """

    def __init__(self) -> None:
        self._won: dict[Board, tuple[tuple[Move, ...], int]] = {}  # a line, and how far along it the position is
        self._lost: set[Board] = set()

    def learn(self, solution: Solution) -> None:
        if solution.verdict is Verdict.WINNABLE:
            line = solution.moves
            for played, position in enumerate(positions_along(solution.board, line)):
                self._won.setdefault(position, (line, played))
        elif solution.verdict is Verdict.UNWINNABLE:
            self._lost |= {solution.board, *neighbours(solution.board).values()}

    def recall(self, board: Board) -> tuple[Verdict, tuple[Move, ...]]:
        """The verdict that follows from what was learnt, and the line if it is a win."""
        if board in self._lost:
            return Verdict.UNWINNABLE, ()
        if board in self._won:
            return Verdict.WINNABLE, self._rest_of_line(board)
        for move, position in neighbours(board).items():
            if position in self._won:
                return Verdict.WINNABLE, (move, *self._rest_of_line(position))
        return Verdict.UNKNOWN, ()

    def _rest_of_line(self, board: Board) -> tuple[Move, ...]:
        line, played = self._won[board]
        return line[played:]
