"""The rules in plain Python. The engine states them a second time and shares nothing with this, so each checks the
other. Every face-up card must be known.
"""

from collections.abc import Iterable
from typing import NamedTuple

from solver.game.board import Board
from solver.game.cards import UNSEEN, Card, faces
from solver.game.errors import IllegalMove
from solver.game.moves import Deal, Move, Remove, Shift
from solver.game.rules import Match, Removal


class Turned(NamedTuple):
    """A face-down card was uncovered."""

    column: int
    card: Card


class Finished(NamedTuple):
    """A run left the table by itself."""

    column: int
    cards: tuple[Card, ...]


class Step(NamedTuple):
    """A move, the cards that it shifted, dealt or removed, and what followed from it, in order."""

    move: Move
    cards: tuple[Card, ...]
    effects: tuple[Turned | Finished, ...]


class Replay(NamedTuple):
    steps: tuple[Step, ...]
    end: Board


class Table:
    """A game in progress. An illegal move raises IllegalMove and changes nothing."""

    def __init__(self, board: Board) -> None:
        self.rules = board.rules
        self.columns = [list(column) for column in board.columns]
        self.hidden = list(board.hidden)
        self.stock = board.stock
        self.removed = board.removed
        self.suitless = board.suitless
        self._automatic = self.rules.removal is Removal.AUTOMATIC
        self._kinds = {match: match.kinds for match in (self.rules.group, self.rules.run)}

    @property
    def board(self) -> Board:
        columns = tuple(map(tuple, self.columns))
        return Board(self.rules, columns, tuple(self.hidden), self.stock, self.removed, suitless=self.suitless)

    def legal_moves(self) -> list[Move]:
        moves: list[Move] = [
            Shift(source, target, count)
            for source, column in enumerate(self.columns)
            for count in range(1, self._sequence(source, self.rules.group) + 1)
            for target in range(len(self.columns))
            if target != source and self._accepts(target, column[-count])
        ]
        if not self._automatic:
            moves += [Remove(source) for source in range(len(self.columns)) if self._has_run(source)]
        if self.stock and self._ready_for_row():
            moves.append(Deal())
        return moves

    def play(self, move: Move) -> Step:
        if isinstance(move, Shift):
            return Step(move, self._shift(move), self.settle((move.source, move.target)))
        if isinstance(move, Remove):
            return Step(move, self._remove(move.source), self.settle((move.source,)))
        row = self._deal()
        return Step(move, row, self.settle(range(len(row))))

    def settle(self, columns: Iterable[int]) -> tuple[Turned | Finished, ...]:
        """Do what happens by itself: runs leave where removal is automatic, and uncovered cards turn over."""
        effects: list[Turned | Finished] = []
        for index in columns:
            while self._automatic and self._has_run(index):
                effects.append(Finished(index, self._take_run(index)))
            column = self.columns[index]
            if column and self.hidden[index] == len(column):
                self.hidden[index] -= 1
                effects.append(Turned(index, column[-1]))
        return tuple(effects)

    def _shift(self, move: Shift) -> tuple[Card, ...]:
        source, target, count = self._column(move.source), self._column(move.target), move.count
        if source is target:
            raise IllegalMove("a move needs two different columns")
        face_up = len(source) - self.hidden[move.source]
        if not 1 <= count <= face_up:
            raise IllegalMove(f"cannot move {count} of the {face_up} face-up cards in column {move.source + 1}")
        cards = tuple(source[-count:])
        if count > 1 and count > self._sequence(move.source, self.rules.group):
            raise IllegalMove(f"{faces(cards)} is not a group: {self._group_fault(move.source)}")
        if not self._accepts(move.target, cards[0]):
            raise IllegalMove(f"{cards[0].face} does not go on {target[-1].face}")
        del source[-count:]
        target += cards
        return cards

    def _group_fault(self, index: int) -> str:
        """Why the group at the top of a column is no longer."""
        length = self._sequence(index, self.rules.group)
        under, card = self.columns[index][-length - 1], self.columns[index][-length]
        if under.rank != card.rank + 1:
            return f"{card.face} is not one rank below {under.face}"
        return f"{under.face} and {card.face} differ in {self.rules.group}"

    def _deal(self) -> tuple[Card, ...]:
        if not self.stock:
            raise IllegalMove("the stock is empty")
        if not self._ready_for_row():
            raise IllegalMove(f"cannot deal while column {self.columns.index([]) + 1} is empty")
        row, self.stock = self.stock[: len(self.columns)], self.stock[len(self.columns) :]
        for column, card in zip(self.columns, row, strict=False):
            column.append(card)
        return row

    def _remove(self, index: int) -> tuple[Card, ...]:
        self._column(index)
        if self._automatic:
            raise IllegalMove("runs leave the table by themselves in this game")
        if not self._has_run(index):
            raise IllegalMove(f"column {index + 1} does not end in a finished run")
        return self._take_run(index)

    def _take_run(self, index: int) -> tuple[Card, ...]:
        column = self.columns[index]
        run = tuple(column[-self.rules.ranks :])
        del column[-self.rules.ranks :]
        self.removed += (run[0].suit,)
        return run

    def _column(self, index: int) -> list[Card]:
        if not 0 <= index < len(self.columns):
            raise IllegalMove(f"there is no column {index + 1}")
        return self.columns[index]

    def _accepts(self, target: int, card: Card) -> bool:
        column = self.columns[target]
        return not column or column[-1].rank == card.rank + 1

    def _ready_for_row(self) -> bool:
        return self.rules.deal_on_empty or all(self.columns)

    def _has_run(self, index: int) -> bool:
        column, ranks = self.columns[index], self.rules.ranks
        return len(column) >= ranks and column[-1].rank == 1 and self._sequence(index, self.rules.run) == ranks

    def _sequence(self, index: int, match: Match) -> int:
        """How many face-up cards at the top of a column descend in rank and share what `match` asks."""
        kinds = self._kinds[match]
        face_up = self.columns[index][self.hidden[index] :]
        length, (lowest, top_suit) = 0, face_up[-1] if face_up else UNSEEN
        for rank, suit in reversed(face_up):
            if rank != lowest + length or kinds[suit] != kinds[top_suit]:
                break
            length += 1
        return length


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
