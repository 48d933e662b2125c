"""Agglomeration: always merge the closest pair of clusters, and among ties the lowest rows.

Each cluster remembers its nearest later cluster. When that one changes, the old distance is still
a lower bound, so the search is made again only if the bound comes up as the least of all
(Müllner's generic algorithm, 2011). Ward, centroid and median measure between centers. The other
linkages keep a matrix, and update it by the formulas of Lance and Williams.
"""

import numpy as np

from workbench.algorithms.scanning import TIED, first_within, lowest, measure_row
from workbench.core.arrays import Floats, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, part
from workbench.evaluation.distances import BLOCK
from workbench.evaluation.metrics import SQUARED, Formula

WARD, CENTROID, MEDIAN, WARD_D, COMPLETE, AVERAGE, MCQUITTY = range(7)
_MOST_DEAD = 0.1  # of the slots, before the living are packed together
_FETCHED = 256  # cells of the matrix at a time
# A slot is a cluster, in the order of their lowest rows. These are the rows of `slots`.
_ROW, _VERSION, _NEAREST, _SEEN = range(4)


def merge_all(
    points: Floats, sizes: Floats, linkage: int, formula: Formula, progress: Progress
) -> tuple[Rows, Floats]:
    """The lowest rows of the two clusters of each merge, and its height."""
    rows = len(points)
    centers, sizes, turned = points.copy(), sizes.copy(), points.T.copy()
    slots = np.zeros((4, rows), np.int64)
    slots[_ROW] = np.arange(rows)
    bounds = np.full(rows, np.inf)
    matrix = np.empty(rows * (rows - 1) // 2 if linkage >= WARD_D else 0)
    clusters = (turned, centers, sizes, slots, bounds, matrix)
    over_chunks(
        lambda span: _start(linkage, formula, *clusters, span.start, span.stop),
        rows - 1,
        max(1, WORK_A_CALL // (points.size + 10 * rows)),
        lambda done: progress(0.25 * done * (2 - done)),
    )
    pairs, heights, done = np.empty((rows - 1, 2), np.int64), np.empty(rows - 1), 0
    while done < rows - 1:
        part(progress, 0.25, 1)(1 - (1 - done / rows) ** 2)
        done = _merge(linkage, turned, centers, sizes, slots, bounds, matrix, pairs, heights, done)
        if rows - done <= (1 - _MOST_DEAD) * len(sizes):
            alive = sizes > 0
            # A cluster whose nearest has gone keeps its bound, and will search again.
            slots[_SEEN, ~alive[slots[_NEAREST]]] = -1
            slots[_NEAREST] = np.cumsum(alive)[slots[_NEAREST]] - 1
            slots = slots.compress(alive, axis=1)
            centers, sizes, bounds = centers[alive], sizes[alive], bounds[alive]
            turned = centers.T.copy()
    return pairs, heights if linkage >= WARD_D else np.sqrt(heights)


@subkernel
def _cell(first: int, second: int, rows: int) -> int:
    """The place of a pair of rows, the lower first, in the upper triangle."""
    return first * (2 * rows - first - 3) // 2 + second - 1


@subkernel
def _between_centers(
    linkage: int, turned: Floats, centers: Floats, sizes: Floats, slot: int, start: int, row: Floats
) -> None:
    """Fill `row` from `start` on with the squared heights at which clusters would join `slot`."""
    squared = Formula(np.int64(SQUARED), row[:0])  # type: ignore[arg-type]
    measure_row(squared, turned, centers, slot, start, len(sizes), row)
    own, others, filled = sizes[slot], sizes[start:], row[start:]
    for place in range(len(others)):
        size, squared = others[place], filled[place]
        height = squared * (2 * own * size / (own + size)) if linkage == WARD else squared
        filled[place] = height if size > 0 else np.inf


@subkernel
def _note_nearest(slots: Rows, bounds: Floats, slot: int, row: Floats) -> None:
    later = row[slot + 1 : len(bounds)]
    bounds[slot] = lowest(later)
    nearest = min(slot + 1 + first_within(later, bounds[slot] * TIED), len(bounds) - 1)
    slots[_NEAREST, slot], slots[_SEEN, slot] = nearest, slots[_VERSION, nearest]


@kernel
def _start(
    linkage: int,
    formula: Formula,
    turned: Floats,
    centers: Floats,
    sizes: Floats,
    slots: Rows,
    bounds: Floats,
    matrix: Floats,
    start: int,
    stop: int,
) -> None:
    rows = len(sizes)
    row = np.empty(rows)
    for slot in range(start, stop):
        if linkage < WARD_D:
            _between_centers(linkage, turned, centers, sizes, slot, slot + 1, row)
        else:
            measure_row(formula, turned, centers, slot, slot + 1, rows, row)
            cells, later = matrix[_cell(slot, slot + 1, rows) :], row[slot + 1 : rows]
            if linkage == WARD_D:
                for place in range(len(later)):
                    other = sizes[slot + 1 + place]
                    later[place] *= 2 * sizes[slot] * other / (sizes[slot] + other)
            for place in range(len(later)):
                cells[place] = later[place]
        _note_nearest(slots, bounds, slot, row)


@subkernel
def _joined(
    linkage: int,
    to_a: float,
    to_b: float,
    between: float,
    size_a: float,
    size_b: float,
    size: float,
) -> float:
    """A cluster's distance to the union of two others."""
    if linkage == COMPLETE:
        return max(to_a, to_b)
    if linkage == AVERAGE:
        return (size_a * to_a + size_b * to_b) / (size_a + size_b)
    if linkage == MCQUITTY:
        return (to_a + to_b) / 2
    summed = (size_a + size) * to_a + (size_b + size) * to_b - size * between
    return summed / (size_a + size_b + size) if summed > 0 else 0.0


@subkernel
def _update_matrix(
    linkage: int,
    sizes: Floats,
    ids: Rows,
    matrix: Floats,
    rows: int,
    first: int,
    second: int,
    row: Floats,
) -> None:
    a, b, size_a, size_b = ids[first], ids[second], sizes[first], sizes[second]
    height = matrix[_cell(a, b, rows)]
    cells, pulled = np.empty((2, _FETCHED), np.uint64), np.empty((2, _FETCHED))
    for start in range(0, len(sizes), _FETCHED):
        taken = min(_FETCHED, len(sizes) - start)
        for place in range(taken):
            slot = np.uint64(start + place)
            # A slot that takes no part is sent to the cell of the merged pair, which is spent.
            idle = (sizes[slot] == 0) | (ids[slot] == a) | (ids[slot] == b)
            to_a, to_b = b if idle else ids[slot], a if idle else ids[slot]
            cells[0, place] = _cell(min(a, to_a), max(a, to_a), rows)
            cells[1, place] = _cell(min(b, to_b), max(b, to_b), rows)
        # Nearly every cell misses the cache, and in a bare loop many are on their way at once.
        for place in range(taken):
            pulled[0, place], pulled[1, place] = matrix[cells[0, place]], matrix[cells[1, place]]
        for place in range(taken):
            slot = np.uint64(start + place)
            joined = _joined(
                linkage, pulled[0, place], pulled[1, place], height, size_a, size_b, sizes[slot]
            )
            matrix[cells[0, place]] = joined
            row[slot] = joined if sizes[slot] else np.inf
    row[first] = row[second] = np.inf


@subkernel
def _offer_union(
    slots: Rows, bounds: Floats, floors: Floats, sizes: Floats, union: int, row: Floats
) -> None:
    """Make a new union the nearest of each earlier cluster that has none nearer."""
    for slot in range(union):
        if row[slot] <= bounds[slot] * TIED and sizes[slot]:
            known = slots[_SEEN, slot] == slots[_VERSION, slots[_NEAREST, slot]]
            if row[slot] * TIED < bounds[slot] or (known and union < slots[_NEAREST, slot]):
                slots[_NEAREST, slot], slots[_SEEN, slot] = union, slots[_VERSION, union]
                bounds[slot] = row[slot]
                floors[slot // BLOCK] = min(floors[slot // BLOCK], row[slot])


@kernel
def _merge(
    linkage: int,
    turned: Floats,
    centers: Floats,
    sizes: Floats,
    slots: Rows,
    bounds: Floats,
    matrix: Floats,
    pairs: Rows,
    heights: Floats,
    done: int,
) -> int:
    """Merge until one call's work is done or many slots are dead. Returns the merges so far."""
    rows, blocks = len(heights) + 1, (len(sizes) + BLOCK - 1) // BLOCK
    row, floors = np.empty(len(sizes)), np.empty(blocks)
    for block in range(blocks):
        floors[block] = lowest(bounds[block * BLOCK : (block + 1) * BLOCK])
    work_a_slot = 30 if len(matrix) else 4 + centers.shape[1]
    for _ in range(1 + WORK_A_CALL // (len(sizes) * work_a_slot)):
        if done == rows - 1 or rows - done <= (1 - _MOST_DEAD) * len(sizes):
            break
        limit = lowest(floors) * TIED
        first = BLOCK * first_within(floors, limit)
        first += first_within(bounds[first:], limit)
        second = slots[_NEAREST, first]
        merges = slots[_SEEN, first] == slots[_VERSION, second]
        if merges:
            pairs[done, 0], pairs[done, 1] = slots[_ROW, first], slots[_ROW, second]
            heights[done] = bounds[first]
            done += 1
            if len(matrix):
                _update_matrix(linkage, sizes, slots[_ROW], matrix, rows, first, second, row)
            share = 0.5 if linkage == MEDIAN else sizes[second] / (sizes[first] + sizes[second])
            for column in range(centers.shape[1]):
                centers[first, column] += share * (centers[second, column] - centers[first, column])
                turned[column, first] = centers[first, column]
            sizes[first], sizes[second], bounds[second] = sizes[first] + sizes[second], 0, np.inf
            slots[_VERSION, first] += 1
            slots[_VERSION, second] += 1
        # With the other linkages a union is never nearer to a cluster than both of its parts were.
        nears = merges and linkage in (CENTROID, MEDIAN)
        if not len(matrix):
            _between_centers(linkage, turned, centers, sizes, first, 0 if nears else first + 1, row)
        elif not merges:
            cells = _cell(slots[_ROW, first], 0, rows)
            for slot in range(first + 1, len(sizes)):
                row[slot] = matrix[np.uint64(cells + slots[_ROW, slot])] if sizes[slot] else np.inf
        if nears:
            _offer_union(slots, bounds, floors, sizes, first, row)
        _note_nearest(slots, bounds, first, row)
        for block in (first // BLOCK, second // BLOCK):
            floors[block] = lowest(bounds[block * BLOCK : (block + 1) * BLOCK])
    return done
