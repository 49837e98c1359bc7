"""PySolFC's numbered deals."""

from collections.abc import Iterator

import numpy as np
from numpy import uint32

from solver.engine.core.intrinsics import LANES
from solver.engine.core.jit import Array, entry, kernel
from solver.engine.core.packing import pack_rules, unpack_piles
from solver.engine.core.position import CARDS, FLOOR, HIDDEN, NO_COLUMN, POSITION, Game, Position
from solver.game.board import Board
from solver.game.rules import FIRST_TWISTER_SEED, MS_OFFSET, Rules
from solver.game.transcript import decode_board

_BLOCK = 1024  # deals made in one call
# Seeding the Mersenne Twister is one long chain of multiplications, so many seeds go through it side by side.
_ABREAST = 64
_WORDS, _TWIST_OFFSET = 624, 397
_WORD_MASK = 0xFFFFFFFF


def deal_boards(rules: Rules, first: int, count: int) -> Iterator[Board]:
    for start, positions in deal_positions(rules, first, count):
        for seed, piles in enumerate(unpack_piles(rules, positions), start):
            yield decode_board(rules, piles, seed)


def fresh_positions(rules: Rules, seeds: range) -> Array:
    first, *others = (block for _, block in deal_positions(rules, seeds.start, len(seeds)))
    return np.concatenate([first, *others]) if others else first


def deal_positions(rules: Rules, first: int, count: int) -> Iterator[tuple[int, Array]]:
    """The fresh positions of a range of seeds, in blocks that each come with their first seed."""
    state, packs = np.empty((_WORDS, _ABREAST), uint32), np.empty((_ABREAST + 1, CARDS), np.uint8)
    end = first + count
    while first < end:
        # Seeds in a block share their generator, and all but the lowest of their 32-bit words.
        boundary = FIRST_TWISTER_SEED if first < FIRST_TWISTER_SEED else (first | _WORD_MASK) + 1
        positions = np.zeros(min(end, boundary, first + _BLOCK) - first, POSITION)
        words = np.array([(first >> bits) & _WORD_MASK for bits in range(0, first.bit_length(), 32)], uint32)
        _deal(pack_rules(rules), _ms_number(first), words, state, packs, positions)
        yield first, positions
        first += len(positions)


def _ms_number(seed: int) -> int:
    """What Microsoft's generator starts from, or 0 for a seed of the Mersenne Twister."""
    return seed if seed < FIRST_TWISTER_SEED else max(seed - MS_OFFSET, 0)


@entry
def _deal(game: Game, ms_number: int, words: Array, state: Array, packs: Array, positions: Array) -> None:
    for start in range(0, len(positions), _ABREAST):
        count = min(_ABREAST, len(positions) - start)
        if ms_number:
            for lane in range(count):
                _shuffle_like_freecell(game, ms_number + start + lane, packs[lane])
        else:
            _seed_twisters(words, start, count, state)
            _shuffle_with_twisters(game, count, state, packs)
        for lane in range(count):
            _name_twins(game, packs[lane], packs[_ABREAST])
            _lay_out(game, packs[lane], positions[start + lane])


@kernel
def _shuffle_like_freecell(game: Game, number: int, pack: Array) -> None:
    # FreeCell orders a single deck by rank, and then as clubs, diamonds, hearts, spades.
    by_rank = game.cards == 52 and game.king == 13
    for index in range(game.cards):
        rank, suit = index // 4, (-index) & 3
        pack[index] = game.pack[13 * suit + rank if by_rank else index]
    state = number
    for last in range(game.cards - 1, 0, -1):
        state = (state * 214013 + 2531011) & _WORD_MASK
        other = _freecell_draw(number, state >> 16) % (last + 1)
        pack[last], pack[other] = pack[other], pack[last]


@kernel
def _freecell_draw(number: int, bits: int) -> int:
    """Microsoft's generator has 2**31 deals. Higher game numbers get others by reading its 16 bits differently."""
    if number < 2**31:
        return bits & 0x7FFF
    return (bits | 0x8000) if number < 2**32 else bits + 1


@kernel
def _seed_twisters(words: Array, start: int, count: int, state: Array) -> None:
    """MT19937's init_by_array, which is how Python seeds it, for `count` consecutive seeds."""
    word = uint32(19650218)
    for index in range(_WORDS):
        for lane in range(count):
            state[index, lane] = word
        folded = word ^ (word >> 30)
        word = uint32(1812433253 * folded + index + 1)
    previous, place = 0, 0
    for step in range(2 * _WORDS - 1):
        index = previous + 1 if previous < _WORDS - 1 else 1
        if step < _WORDS:
            lowest = place == 0
            seed_word = words[place] + (start if lowest else 0)  # only the lowest word differs between seeds
            _stir(state[index], state[previous], count, 1664525, seed_word + place, lowest)
            place = place + 1 if place + 1 < len(words) else 0
        else:
            _stir(state[index], state[previous], count, 1566083941, -index, False)
        previous = index
    for lane in range(count):
        state[0, lane] = 0x80000000


@kernel
def _stir(row: Array, previous: Array, count: int, factor: int, addend: int, per_lane: bool) -> None:
    for lane in range(count):
        folded = uint32(previous[lane] ^ (previous[lane] >> 30))
        mixed = uint32(folded * uint32(factor))
        row[lane] = uint32(row[lane] ^ mixed) + uint32(addend + per_lane * lane)


@kernel
def _shuffle_with_twisters(game: Game, count: int, state: Array, packs: Array) -> None:
    # A shuffle draws fewer than _WORDS - _TWIST_OFFSET words, so no output depends on a word already replaced.
    for index in range(2 * (game.cards - 1)):
        _draw(state[index], state[index + 1], state[index + _TWIST_OFFSET], count)
    for lane in range(count):
        pack = packs[lane]
        for index in range(game.cards):
            pack[index] = game.pack[index]
    for step in range(game.cards - 1):
        last = game.cards - 1 - step
        high, low = state[2 * step], state[2 * step + 1]
        for lane in range(count):
            fraction = (np.int32(high[lane] >> 5) * 2.0**26 + np.int32(low[lane] >> 6)) * 2.0**-53
            high[lane] = np.int32(fraction * (last + 1))
        for lane in range(count):
            packs[lane, last], packs[lane, high[lane]] = packs[lane, high[lane]], packs[lane, last]


@kernel
def _draw(row: Array, following: Array, distant: Array, count: int) -> None:
    """Replace a row of state with the generators' next outputs."""
    for lane in range(count):
        joined = uint32((row[lane] & 0x80000000) | (following[lane] & 0x7FFFFFFF))
        twisted = (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
        bits = uint32(distant[lane] ^ twisted)
        # Tempering.
        bits = uint32(bits ^ (bits >> 11))
        bits = uint32(bits ^ ((bits << 7) & 0x9D2C5680))
        bits = uint32(bits ^ ((bits << 15) & 0xEFC60000))
        row[lane] = bits ^ (bits >> 18)


@kernel
def _name_twins(game: Game, pack: Array, unused: Array) -> None:
    """Give identical cards their own bytes, in the order in which they are dealt, just as pack_board does."""
    for card in range(CARDS):
        unused[card] = card
    for index in range(game.cards - 1, -1, -1):
        first = pack[index]
        pack[index] = unused[first]
        unused[first] = game.next_twin[unused[first]]


@kernel
def _lay_out(game: Game, pack: Array, position: Position) -> None:
    """Deal a shuffled pack, from its end, onto a zeroed position."""
    last = game.cards - 1
    for index in range(game.laid_out):
        card, column = pack[last - index], game.column_of[index]
        under = position.top[column]
        position.below[card] = FLOOR if under == FLOOR else (under | HIDDEN)
        position.top[column] = card
    for column in range(LANES):
        position.top[column] = position.head[column] = position.top[column] if column < game.columns else NO_COLUMN
    position.undealt = game.cards - game.laid_out
    following = np.uint8(FLOOR)
    for index in range(position.undealt):
        position.below[pack[index]] = following
        following = pack[index]
    position.stock = following
