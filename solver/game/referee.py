"""The referee in Python: it plays by the rulebook, and says why a move is illegal. Every face-up card must be known."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import NamedTuple

from solver.game import rulebook
from solver.game.board import Board
from solver.game.cards import Card, faces
from solver.game.errors import BadInput, IllegalMove
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.rulebook import LEGAL, accepts, fault_of, perform, sequence, settle, terms_of
from solver.game.steps import Finished, Step, Turned
from solver.game.transcript import DEAL, HEAD, REMOVE, decode_cards, decode_effects, encode_cards, head_of

__all__ = ["Finished", "Replay", "Step", "Table", "Turned", "is_reversible", "is_won", "legal_moves", "play", "replay"]


class Replay(NamedTuple):
    steps: tuple[Step, ...]
    end: Board


class Table:
    """A game in progress. An illegal move raises IllegalMove and changes nothing."""

    def __init__(self, board: Board) -> None:
        self.rules, self.removed, self.suitless, self.id = board.rules, board.removed, board.suitless, board.id
        if len(board.columns) != self.rules.columns:
            raise BadInput(f"{self.rules.name} has {self.rules.columns} columns, not {len(board.columns)}")
        heights = list(map(len, board.columns))
        room = bytearray(sum(heights) + len(board.stock))
        self._stock, self._log = board.stock, room * 2 * (HEAD + 1)  # no card is in more than two entries of a step
        self._state = SimpleNamespace(
            **terms_of(self.rules),
            cards=[bytearray(encode_cards(column)) + room for column in board.columns],
            height=heights,
            hidden=list(board.hidden),
            stock=encode_cards(reversed(board.stock)),
            undealt=len(board.stock),
        )

    @property
    def columns(self) -> tuple[tuple[Card, ...], ...]:
        return tuple(map(self._column, range(self.rules.columns)))

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(self._state.hidden)

    @property
    def stock(self) -> tuple[Card, ...]:
        return self._stock[len(self._stock) - self._state.undealt :]

    @property
    def board(self) -> Board:
        return Board(
            self.rules, self.columns, self.hidden, self.stock, self.removed, suitless=self.suitless, id=self.id
        )

    def legal_moves(self) -> list[Move]:
        state, places = self._state, range(self.rules.columns)
        moves: list[Move] = [
            Shift(source, target, count)
            for source, height in enumerate(state.height)
            for count in range(1, sequence(state, source, state.group_shares, height) + 1)
            for target in places
            if target != source and accepts(state, target, state.cards[source][height - count])
        ]
        moves += [Remove(source) for source in places if fault_of(state, REMOVE, source, 0, 0) == LEGAL]
        return [*moves, Deal()] if fault_of(state, DEAL, 0, 0, 0) == LEGAL else moves

    def play(self, move: Move) -> Step:
        state, log, head = self._state, self._log, head_of(move)
        if fault := fault_of(state, *head):
            raise IllegalMove(self._explain(fault, *head[1:]))
        state.logged = 0
        perform(state, log, *head)
        cards = decode_cards(log[HEAD : HEAD + log[HEAD - 1]])
        if isinstance(move, Remove):
            self.removed += (cards[0].suit,)
        return Step(move, cards, self._effects(HEAD + len(cards)))

    def settle(self, columns: Iterable[int]) -> tuple[Turned | Finished, ...]:
        """Do what happens by itself: runs leave where removal is automatic, and uncovered cards turn over."""
        self._state.logged = 0
        for column in columns:
            settle(self._state, self._log, column)
        return self._effects(0)

    def _effects(self, start: int) -> tuple[Turned | Finished, ...]:
        if start == self._state.logged:
            return ()
        effects = decode_effects(bytes(self._log[start : self._state.logged]))
        for effect in effects:
            if isinstance(effect, Finished):
                self.removed += (effect.cards[0].suit,)
        return effects

    def _column(self, index: int) -> tuple[Card, ...]:
        return decode_cards(self._state.cards[index][: self._state.height[index]])

    def _explain(self, fault: int, source: int, target: int, count: int) -> str:
        state = self._state
        match fault:
            case rulebook.NO_SOURCE | rulebook.NO_TARGET:
                return f"there is no column {(source if fault == rulebook.NO_SOURCE else target) + 1}"
            case rulebook.SAME_COLUMN:
                return "a move needs two different columns"
            case rulebook.TOO_MANY:
                face_up = state.height[source] - state.hidden[source]
                return f"cannot move {count} of the {face_up} face-up cards in column {source + 1}"
            case rulebook.NO_GROUP:
                column, length = self._column(source), sequence(state, source, state.group_shares, count)
                return f"{faces(column[-count:])} is not a group: {self._break(column[-length - 1], column[-length])}"
            case rulebook.NO_FIT:
                return f"{self._column(source)[-count].face} does not go on {self._column(target)[-1].face}"
            case rulebook.NO_STOCK:
                return "the stock is empty"
            case rulebook.SPACE:
                return f"cannot deal while column {state.height.index(0) + 1} is empty"
            case rulebook.AUTOMATIC:
                return "runs leave the table by themselves in this game"
        return f"column {source + 1} does not end in a finished run"

    def _break(self, under: Card, card: Card) -> str:
        """Why two cards are not in one group."""
        if under.rank != card.rank + 1:
            return f"{card.face} is not one rank below {under.face}"
        return f"{under.face} and {card.face} differ in {self.rules.group}"


def legal_moves(board: Board) -> list[Move]:
    return Table(board).legal_moves()


def play(board: Board, move: Move) -> Board:
    """The board after a move."""
    table = Table(board)
    table.play(move)
    return table.board


def is_won(board: Board) -> bool:
    return not board.stock and not any(board.columns)


def replay(board: Board, moves: Iterable[Move]) -> Replay:
    """Play a whole line. An IllegalMove names the move by its place in the line."""
    table = Table(board)
    steps: list[Step] = []
    for move in moves:
        try:
            steps.append(table.play(move))
        except IllegalMove as error:
            raise IllegalMove(f"move {len(steps) + 1} ({move}): {error}") from None
    return Replay(tuple(steps), table.board)


def is_reversible(board: Board, move: Move) -> bool:
    """Whether one move takes this one back. If so, it cannot change the verdict."""
    table = Table(board)
    if table.play(move).effects or not isinstance(move, Shift):
        return False
    return Shift(move.target, move.source, move.count) in table.legal_moves()
