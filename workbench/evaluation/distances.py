"""Euclidean distances from many rows to a few centers.

Rows are copied into small transposed blocks, so that the inner loops vectorize across rows.
Distances are sums of squared differences: the dot-product form returns 0 for values near 1e9.
"""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent

BLOCK = 64
# Distances within this share of each other tie, so that rounding can't decide differently in SQL.
TIE = 1e-12
_MOST_ROWS_A_CHUNK = 65_536


class Nearest(NamedTuple):
    labels: Codes  # the first, where centers tie
    squared: Floats
    second_squared: Floats


def rows_a_chunk(centers: Floats) -> int:
    return max(BLOCK, min(_MOST_ROWS_A_CHUNK, WORK_A_CALL // centers.size))


def nearest(points: Floats, centers: Floats, progress: Progress = silent) -> Nearest:
    found = Nearest(np.empty(len(points), np.int32), np.empty(len(points)), np.empty(len(points)))

    def search(span: slice) -> None:
        rows = np.arange(span.start, span.stop)
        labels, best, second = found
        nearest_two(points, rows, centers, labels[span], best[span], second[span])

    over_chunks(search, len(points), rows_a_chunk(centers), progress)
    return found


@subkernel
def gather(points: Floats, rows: Rows, first: int, block: Floats) -> int:
    """Transpose the next rows into `block`, and return how many there were."""
    taken = min(BLOCK, len(rows) - first)
    for place in range(taken):
        row = np.uint64(rows[first + place])
        for column in range(points.shape[1]):
            block[column, place] = points[row, column]
    return taken


@subkernel
def measure(
    turned: Floats, start: int, rows: int, centers: Floats, center: int, squared: Floats
) -> None:
    """Fill `squared` with the squared distances to a center from some transposed rows.

    A call with a constant number of `rows` gets its own unrolled copy.
    """
    columns = centers.shape[1]
    for place in range(rows):
        squared[place] = 0.0
    # Four columns a pass, since the loop is bound by its loads and stores of `squared`.
    for column in range(0, columns - 3, 4):
        c0, c1 = centers[center, column], centers[center, column + 1]
        c2, c3 = centers[center, column + 2], centers[center, column + 3]
        for place in range(rows):
            at = np.uint64(start + place)
            d0, d1 = turned[column, at] - c0, turned[column + 1, at] - c1
            d2, d3 = turned[column + 2, at] - c2, turned[column + 3, at] - c3
            squared[place] = squared[place] + d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
    for column in range(columns - columns % 4, columns):
        c0 = centers[center, column]
        for place in range(rows):
            d0 = turned[column, np.uint64(start + place)] - c0
            squared[place] += d0 * d0


@kernel
def nearest_two(
    points: Floats, rows: Rows, centers: Floats, index: Codes, best: Floats, second: Floats
) -> None:
    """The results stand in the order of `rows`."""
    block = np.zeros((points.shape[1], BLOCK))
    squared, winner = np.empty(BLOCK), np.empty(BLOCK)
    lowest, next_lowest = np.empty(BLOCK), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        taken = gather(points, rows, first, block)
        for place in range(BLOCK):
            lowest[place] = next_lowest[place] = np.inf
            winner[place] = 0
        for center in range(len(centers)):
            measure(block, 0, BLOCK, centers, center, squared)
            for place in range(BLOCK):
                new, old, runner_up = squared[place], lowest[place], next_lowest[place]
                loser = old if new < old else new
                next_lowest[place] = loser if loser < runner_up else runner_up
                lowest[place] = new if new < old else old
                winner[place] = center if new * (1 + TIE) < old else winner[place]
        for place in range(taken):
            index[first + place] = winner[place]
            best[first + place] = lowest[place]
            second[first + place] = next_lowest[place]


@subkernel
def keep_nearer(apart: Floats, center: int, lowest: Floats, winner: Floats) -> None:
    """For a block of rows, given the centers in order: the nearest so far, and its distance."""
    for place in range(BLOCK):
        nearer = (apart[place] * (1 + TIE) < lowest[place]) | (center == 0)
        lowest[place] = apart[place] if nearer else lowest[place]
        winner[place] = center if nearer else winner[place]
