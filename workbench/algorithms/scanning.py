"""Going through all rows for the nearest one, as building a tree does again and again."""

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.kernels import subkernel
from workbench.evaluation.distances import BLOCK
from workbench.evaluation.metrics import Formula, measure_by

# Scaling leaves equal distances unequal in their last digits, and they are still ties.
TIED = 1 + 1e-11
_ROWS_AT_ONCE = 1024


@subkernel
def measure_row(
    formula: Formula,
    turned: Floats,
    centers: Floats,
    center: int,
    start: int,
    stop: int,
    row: Floats,
) -> None:
    """Fill `row` from `start` to `stop` with the distances from those transposed rows."""
    for first in range(start, stop, _ROWS_AT_ONCE):
        rows = min(_ROWS_AT_ONCE, stop - first)
        measure_by(formula, turned, first, rows, centers, center, row[first:])


@subkernel
def lowest(values: Floats) -> float:
    """Numbers from 0 up are in the order of their bits, and a minimum of integers vectorizes."""
    bits, least = values.view(np.int64), np.float64(np.inf).view(np.int64)
    for place in range(len(bits)):
        least = min(least, bits[place])
    return float(np.int64(least).view(np.float64))


@subkernel
def first_within(values: Floats, limit: float) -> int:
    """The first place whose value is at most `limit`, or else the length."""
    for start in range(0, len(values), 4 * BLOCK):
        stop, within = min(start + 4 * BLOCK, len(values)), 0
        for place in range(start, stop):
            within += values[np.uint64(place)] <= limit
        if within:
            for place in range(start, stop):
                if values[place] <= limit:
                    return place
    return len(values)
