"""The blind player's front door: games from seeds and boards, and plans for a game in progress."""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from solver.engine.blind.games import TRAIL, Trail, play_on
from solver.engine.blind.mind import MIND, Mind
from solver.engine.blind.network import CERTAIN, network_for
from solver.engine.blind.strengths import STRENGTHS, Strength, strength_in
from solver.engine.core.jit import Array, record
from solver.engine.core.packing import pack_board, pack_line, pack_rules, unpack_line
from solver.engine.core.position import CARDS, HIDDEN, POSITION, Position
from solver.engine.core.shuffle import deal_positions
from solver.engine.outcome import Outcome, Outcomes, Stopped
from solver.game.board import Board
from solver.game.cards import UNSEEN
from solver.game.moves import Move, Shift
from solver.game.pack import completed
from solver.game.referee import is_reversible, play
from solver.game.rules import Rules
from solver.results.verdict import BLIND_VERDICTS, Verdict

_NOTHING_KNOWN = np.zeros(CARDS, np.bool_)
_TO_THE_END = sys.maxsize
_LONGEST_WAY = 40  # moves in a row that can be taken back


class Trials(NamedTuple):
    """For each completion of a board and each first move: whether it won, and the network's chance at the outset."""

    won: list[tuple[bool, ...]]
    expected: list[tuple[float, ...]]
    effort: int  # positions judged


class BlindPlayer:
    """Plays deals of one game. Threads share one player, and a game depends on nothing but its deal."""

    max_jobs = sys.maxsize  # A thread needs some 20 MB at most.

    def __init__(self, rules: Rules, strength: str) -> None:
        self._rules, self._strength, self._halt = rules, strength_in(rules, strength), np.zeros(1, np.bool_)
        if not play_on.signatures:  # type: ignore[attr-defined]  # Compile now, while Ctrl-C can still end it.
            self._play(record(POSITION), self._new_mind(self._strength), plans=0)

    def stop(self) -> None:
        """Make running and later calls raise Stopped. Any thread may call this."""
        self._halt[0] = True

    def solve(self, board: Board) -> Outcome:
        """Play a board that names every card, without looking at the hidden ones."""
        mind = self._new_mind(self._strength)
        verdict = self._play(pack_board(board), mind)
        return Outcome(verdict, _line(mind), _positions(mind), None)

    def solve_seeds(self, first: int, count: int, lines_for: Sequence[int] = ()) -> Outcomes:
        """What `solve` gives for each seed."""
        result, mind = (
            Outcomes(np.zeros(count, np.uint8), np.zeros(count, np.int64), np.zeros(count, np.uint8), {}),
            self._new_mind(self._strength),
        )
        worlds = (world for _, block in deal_positions(self._rules, first, count) for world in block)
        for offset, world in enumerate(worlds):
            before, verdict = _positions(mind), self._play(world, mind)
            result.verdicts[offset], result.positions[offset] = BLIND_VERDICTS.index(verdict), _positions(mind) - before
            if verdict is Verdict.WON and offset in lines_for:
                result.lines[offset] = _line(mind)
        return result

    def plan(self, board: Board) -> tuple[Move, ...]:
        """The moves up to the next exit, or none to resign. Hidden cards that the board names count as remembered."""
        mind, planner = self._new_mind(self._strength), Strength(self._strength.budget or STRENGTHS["quick"].budget)
        moves = self._plan(board, mind)
        if self._strength != planner and self._circles(board, moves, mind):
            return self._plan(board, self._new_mind(planner))
        return moves

    def try_out(
        self,
        board: Board,
        completions: Iterable[Board],
        moves: Sequence[Move | None] = (None,),
        stand_in: Strength | None = None,
    ) -> Trials:
        """Play each completion of a board to the end, starting with each legal move. None leaves that to the player."""
        mind, won, expected = self._new_mind(stand_in or self._strength), [], []
        for completion in completions:
            (world, known), trail = _imagine(board, completion), record(TRAIL)
            firsts = [0 if move is None else _pack_move(world, move) for move in moves]
            games = [self._try(world.copy(), mind, known, first, trail) for first in firsts]
            won.append(tuple(won for won, _ in games))
            expected.append(tuple(chance for _, chance in games))
        return Trials(won, expected, int(mind["judge"]["judged"]))

    def _try(self, world: Position, mind: Mind, known: Array, first_move: int, trail: Trail) -> tuple[bool, float]:
        trail["first_move"] = first_move
        return self._play(world, mind, known, trail=trail) is Verdict.WON, float(trail["first_chance"] / CERTAIN)

    def _plan(self, board: Board, mind: Mind) -> tuple[Move, ...]:
        world, known = _imagine(board, completed(board, 0))
        self._play(world, mind, known, plans=1)
        return _line(mind)

    def _circles(self, board: Board, moves: Sequence[Move], mind: Mind) -> bool:
        """Whether planning afresh after each move would go round, as it may unless the planner alone decides.

        If it does not, it does not from any later move either. If it does, the planner alone leads on, and cannot.
        """
        met = {board}
        while moves and is_reversible(board, moves[0]):
            board = play(board, moves[0])
            if board in met or len(met) > _LONGEST_WAY:
                return True
            met.add(board)
            moves = self._plan(board, mind)
        return False

    def _new_mind(self, strength: Strength) -> Mind:
        mind = record(MIND)
        mind["strength"], mind["judge"]["network"] = strength, network_for(self._rules)
        return mind

    def _play(
        self, world: Position, mind: Mind, known: Array = _NOTHING_KNOWN, plans: int = _TO_THE_END, trail: Trail = None
    ) -> Verdict:
        trail = record(TRAIL) if trail is None else trail
        won = play_on(pack_rules(self._rules), world, known, mind, plans, self._halt, trail)
        if self._halt[0]:
            raise Stopped
        return Verdict.WON if won else Verdict.RESIGNED


def _line(mind: Mind) -> tuple[Move, ...]:
    return unpack_line(mind["line"][: mind["length"]])


def _positions(mind: Mind) -> int:
    return int(mind["search"]["expanded"] + mind["reply"]["expanded"])


def _pack_move(world: Position, move: Move) -> int:
    card = 0
    if isinstance(move, Shift):
        card = world["top"][move.source]
        for _ in range(move.count - 1):
            card = world["below"][card]
    return int(pack_line((move,))[0]) | int(card)


def _imagine(board: Board, completion: Board) -> tuple[Position, Array]:
    """The position of a completion, and which of its cards the board names."""
    world, known = pack_board(completion), np.zeros(CARDS, np.bool_)
    piles = (*(column[::-1] for column in board.columns), board.stock)
    for pile, code in zip(piles, (*world["top"][: len(board.columns)], world["stock"]), strict=True):
        for card in pile:
            known[code], code = card != UNSEEN, world["below"][code] % HIDDEN
    return world, known
