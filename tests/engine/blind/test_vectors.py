"""The network's vector arithmetic gives what plain numpy does."""

import numba
import numpy as np

from solver.engine.blind import vectors
from solver.engine.blind.vectors import POOLS, SECOND_UNITS, UNITS


@numba.njit
def judge(rows, second, output, facts):
    table, sums = np.empty(UNITS, np.int16), np.empty(UNITS, np.int16)
    pools, units = np.empty((POOLS, UNITS), np.int16), np.empty(SECOND_UNITS, np.int32)
    vectors.sum_rows(table, rows, facts[0], len(facts[0]))
    vectors.start_pools(pools, table)
    for column in facts[1:]:
        vectors.sum_rows(sums, rows, column, 3)
        vectors.pool_column(pools, table, sums, rows, column[3:], len(column) - 3)
    vectors.second_layer(units, pools, second)
    return vectors.weigh(units, output)


def test_the_layers_match_numpy():
    random = np.random.default_rng(1)
    for _ in range(20):
        rows, second, output = (
            random.integers(-size, size, shape, np.int16)
            for size, shape in ((900, (100, UNITS)), (500, (POOLS * UNITS, SECOND_UNITS)), (900, SECOND_UNITS))
        )
        facts = random.integers(100, size=(13, 9), dtype=np.uint16)
        sums = rows[facts].sum(axis=1)
        sums[1:] += sums[0]
        table, *columns = sums.clip(0, vectors.CEILING * vectors.FIRST_SCALE)
        pools = np.concatenate([sum(columns) // vectors.TOTAL_SHARE, np.max(columns, axis=0), table])
        paired = second.reshape(-1, 2, SECOND_UNITS).swapaxes(1, 2).copy()
        assert judge(rows, paired, output, facts) == (np.maximum(pools @ second, 0) // vectors.SECOND_SCALE) @ output
