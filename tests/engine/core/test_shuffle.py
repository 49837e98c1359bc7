import pytest
from pysol_cards.cards import ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom

from solver import deal, format_board
from solver.engine.core.shuffle import deal_boards
from solver.game.rules import MAX_SEED, MS_OFFSET, PRESETS
from tests.support.known import boards

PLAIN = [1, 31_900, 2**32 - 100, 2**33 - 100, 2**64 - 100, MAX_SEED - 1199]
MS = [32_000, 2**31 - 100, 2**32 - 100, 2**33 - 1200]


def test_ms_numbers_part_from_the_plain_ones_at_32000():
    assert deal("wisp", "ms31999") == deal("wisp", 31999)
    assert deal("wisp", "ms32000") != deal("wisp", 32000)
    assert "1: <QD> <TH> 5D" in format_board(deal("wisp", "ms32000"))


def test_deals_match_the_fixtures():
    for board, record in boards("deals"):
        assert list(deal_boards(board.rules, int(record["seed"]), 1)) == [board]


def pysol_pack(rules, seed):
    """The cards in the order in which they are dealt."""
    pack = list(rules.deck)
    if 32000 <= seed <= MAX_SEED:
        return MTRandom(seed).shuffle(pack)[::-1]
    return LCRandom31(seed % MS_OFFSET).shuffle(ms_rearrange(pack))[::-1]


@pytest.mark.parametrize("game", ["wisp", "spider-2"])
@pytest.mark.parametrize("first", PLAIN + [MS_OFFSET + number for number in MS])
def test_ranges_match_pysol_cards_across_every_change_of_generator(game, first):
    rules = PRESETS[game]
    dealt = list(deal_boards(rules, first, 1200))
    assert [board.seed for board in dealt] == list(range(first, first + 1200))
    for board in dealt[:200] + dealt[1000:1050]:
        pack, laid_out = pysol_pack(rules, board.seed), sum(rules.depths)
        assert list(board.stock) == pack[laid_out:]
        assert [column[-1] for column in board.columns] == pack[laid_out - rules.columns : laid_out]
