"""A simple randomised player. How often it wins, or how far it gets, measures a deal's difficulty.

It shares only the rules with the search and draws from a fixed random stream, so tuning the solver never moves a
grade. Changing anything here does.

It moves whole groups, mostly to where they tidy the table, until that has not helped for a while. It may undo back
to the last row and try again. Then it deals from the tidiest table that it saw, and never takes a row back.
"""

from typing import TypeAlias

from numpy import uint64

from solver.engine.core.intrinsics import copy, lowest_bit, scale
from solver.engine.core.jit import Record, entry, fields, kernel, record, routine
from solver.engine.core.movegen import occupied, parents, shift_of
from solver.engine.core.packing import pack_board, pack_rules
from solver.engine.core.position import (
    DEAL,
    FLOOR,
    HIDDEN,
    POSITION,
    Game,
    Position,
    can_deal,
    can_spare_run,
    card_of,
    face_up,
    finished_run,
    is_parent,
    is_won,
    joined,
    play,
    removal,
    spaces,
)
from solver.game.board import Board

# The mess that a card makes, by what it lies on. Continuing a group makes none.
_ON_PARENT, _ON_OTHER, _ON_HIDDEN = 3, 4, 6
_WHIM = 8  # chance adds less than this to a move's score
_PATIENCE = 10  # moves without a tidier table before a try ends
_NO_MOVE = 0

_Player: TypeAlias = Record
_PLAYER = fields(position=POSITION, row_start=POSITION, tidiest=POSITION, random=uint64)


def play_games(board: Board, games: int, tries: int, stream: int) -> tuple[float, float]:
    """The share of games won, and the mean progress, with that many tries at each row and that random stream.

    Progress is 0 with every card face down, and 1 for a win.
    """
    wins, mess = _play_games(pack_rules(board.rules), pack_board(board), record(_PLAYER), games, tries, stream)
    return wins / games, 1 - mess / (games * board.rules.cards * _ON_HIDDEN)


@entry
def _play_games(game: Game, start: Position, player: _Player, games: int, tries: int, stream: int) -> tuple[int, int]:
    wins = mess = 0
    player.random = stream
    for _ in range(games):
        copy(player.position, start)
        while True:
            _tidy_up(game, player, tries)
            if not _deal(game, player):
                break
        wins += is_won(game, player.position)
        mess += survey(game, player.position)[2] + _ON_HIDDEN * player.position.undealt
    return wins, mess


@routine
def _tidy_up(game: Game, player: _Player, tries: int) -> None:
    position = player.position
    copy(player.row_start, position)
    copy(player.tidiest, position)
    least = at_start = survey(game, position)[2]
    for _ in range(tries):
        copy(position, player.row_start)
        mess = least_this_try = at_start
        idle = move = 0
        while idle < _PATIENCE:
            move, change = _choose(game, player, card_of(move))
            if move == _NO_MOVE:
                break
            mess = survey(game, position)[2] if play(game, position, move) else mess + change
            idle = 0 if mess < least_this_try else idle + 1
            least_this_try = min(least_this_try, mess)
            if mess < least:
                least = mess
                copy(player.tidiest, position)
    copy(position, player.tidiest)


@kernel
def _choose(game: Game, player: _Player, just_moved: int) -> tuple[int, int]:
    """The next move, and what it adds to the mess."""
    position = player.position
    best, best_change, best_score = _NO_MOVE, 0, -2 * _ON_HIDDEN
    sources, empty = occupied(game, position), spaces(position)
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        if not game.automatic and finished_run(game, position, source) != FLOOR and can_spare_run(game, position):
            return removal(source), 0
        card = position.head[source]
        under = position.below[card]
        targets = parents(position, card) | (empty & -empty if under != FLOOR else 0)
        while targets and card != just_moved:
            target = lowest_bit(targets)
            targets &= targets - 1
            after = _mess_of(game, card, position.top[target])
            change = after - _mess_of(game, card, under)
            score = _draw(player, _WHIM) - change - after
            if score > best_score:
                best, best_change, best_score = shift_of(position, card, source, target), change, score
    return best, best_change


@routine
def _deal(game: Game, player: _Player) -> bool:
    """Fill any spaces and deal a row, if that can be done."""
    position = player.position
    while position.undealt and not can_deal(game, position):
        best, best_score = _NO_MOVE, -1
        for source in range(game.columns):
            head = position.head[source]
            card = head if position.below[head] != FLOOR else position.top[source]
            if card != FLOOR and position.below[card] != FLOOR:
                score = _draw(player, _WHIM) + _mess_of(game, card, position.below[card])
                if score > best_score:
                    best, best_score = shift_of(position, card, source, lowest_bit(spaces(position))), score
        if best == _NO_MOVE:
            break
        play(game, position, best)
    if not can_deal(game, position):
        return False
    play(game, position, DEAL)
    return True


@routine
def survey(game: Game, position: Position) -> tuple[int, int, int]:
    """The cards on the table, the face-down ones among them, and their mess."""
    cards = hidden = mess = 0
    for column in range(game.columns):
        card = face_up(position.top[column])
        while card != FLOOR:
            link = position.below[card]
            cards += 1
            hidden += link >= HIDDEN
            mess += _mess_of(game, card, link)
            card = face_up(link)
    return cards, hidden, mess


@kernel
def _mess_of(game: Game, card: int, link: int) -> int:
    if joined(game, card, link):
        return 0
    return _ON_HIDDEN if link >= HIDDEN else _ON_PARENT if is_parent(card, link) else _ON_OTHER


@kernel
def _draw(player: _Player, size: int) -> int:
    """A number below `size`, from Knuth's 64-bit linear congruential generator."""
    player.random = player.random * uint64(6364136223846793005) + uint64(1442695040888963407)
    return int(scale(player.random, size))
