"""Agglomeration: always merge the closest pair of clusters, and among ties the lowest rows.

Each cluster remembers its nearest later cluster. When that one changes, the old distance is still
a lower bound, so the search is made again only if the bound comes up as the least of all
(Müllner's generic algorithm, 2011). Ward, centroid and median measure between centers. The other
linkages keep a matrix, and update it by the formulas of Lance and Williams.
"""

import numpy as np

from workbench.core.arrays import Floats, Rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, part
from workbench.evaluation.distances import BLOCK, measure
from workbench.evaluation.metrics import in_blocks, measure_by

WARD, CENTROID, MEDIAN, WARD_D, COMPLETE, AVERAGE, MCQUITTY = range(7)
# Scaling leaves equal distances unequal in their last digits, and they are still ties.
TIED = 1 + 1e-11
_MOST_DEAD = 0.1
# A slot is a cluster, in the order of their lowest rows. These are the rows of `slots`.
_ROW, _VERSION, _NEAREST, _SEEN = range(4)


def merge_all(
    points: Floats, sizes: Floats, linkage: int, formula: int, progress: Progress
) -> tuple[Rows, Floats]:
    """The lowest rows of the two clusters of each merge, and its height."""
    rows = len(points)
    centers, sizes, blocks = points.copy(), sizes.copy(), in_blocks(points)
    slots = np.zeros((4, rows), np.int64)
    slots[_ROW] = np.arange(rows)
    bounds = np.full(rows, np.inf)
    matrix = np.empty(rows * (rows - 1) // 2 if linkage >= WARD_D else 0)
    clusters = (blocks, centers, sizes, slots, bounds, matrix)
    over_chunks(
        lambda span: _start(linkage, formula, *clusters, span.start, span.stop),
        rows - 1,
        max(1, WORK_A_CALL // (points.size + 10 * rows)),
        lambda done: progress(0.25 * done * (2 - done)),
    )
    pairs, heights, done = np.empty((rows - 1, 2), np.int64), np.empty(rows - 1), 0
    while done < rows - 1:
        part(progress, 0.25, 1)(1 - (1 - done / rows) ** 2)
        done = _merge(linkage, blocks, centers, sizes, slots, bounds, matrix, pairs, heights, done)
        if rows - done <= (1 - _MOST_DEAD) * len(sizes):
            alive = sizes > 0
            # A cluster whose nearest has gone keeps its bound, and will search again.
            slots[_SEEN, ~alive[slots[_NEAREST]]] = -1
            slots[_NEAREST] = np.cumsum(alive)[slots[_NEAREST]] - 1
            slots, centers, sizes, bounds = (
                slots.compress(alive, axis=1),
                centers[alive],
                sizes[alive],
                bounds[alive],
            )
            blocks = in_blocks(centers)
    return pairs, heights if linkage >= WARD_D else np.sqrt(heights)


@kernel
def _cell(first: int, second: int, rows: int) -> int:
    """The place of a pair of rows, the lower first, in the upper triangle."""
    return first * (2 * rows - first - 3) // 2 + second - 1


@kernel
def _between_centers(
    linkage: int, blocks: Floats, centers: Floats, sizes: Floats, slot: int, start: int, row: Floats
) -> None:
    """Fill `row` from `start` on with the squared heights at which clusters would join `slot`."""
    squared, own = np.empty(BLOCK), sizes[slot]
    for block in range(start // BLOCK, len(blocks)):
        measure(blocks[block], centers, slot, squared)
        others, filled = sizes[block * BLOCK : (block + 1) * BLOCK], row[block * BLOCK :]
        for place in range(len(others)):
            weight = 2 * own * others[place] / (own + others[place]) if linkage == WARD else 1.0
            filled[place] = squared[place] * weight if others[place] else np.inf


@kernel
def lowest(values: Floats) -> float:
    # Four minimums at once, since without fast-math one would be found in sequence.
    a = b = c = d = np.inf
    whole = len(values) - len(values) % 4
    for place in range(0, whole, 4):
        a = values[place] if values[place] < a else a
        b = values[place + 1] if values[place + 1] < b else b
        c = values[place + 2] if values[place + 2] < c else c
        d = values[place + 3] if values[place + 3] < d else d
    for place in range(whole, len(values)):
        a = min(a, values[place])
    return min(a, b, c, d)


@kernel
def _first_within(values: Floats, limit: float) -> int:
    for place in range(len(values)):
        if values[place] <= limit:
            return place
    return 0


@kernel
def _note_nearest(slots: Rows, bounds: Floats, slot: int, row: Floats) -> None:
    later = row[slot + 1 : len(bounds)]
    bounds[slot] = lowest(later)
    nearest = min(slot + 1 + _first_within(later, bounds[slot] * TIED), len(bounds) - 1)
    slots[_NEAREST, slot], slots[_SEEN, slot] = nearest, slots[_VERSION, nearest]


@kernel
def _start(
    linkage: int,
    formula: int,
    blocks: Floats,
    centers: Floats,
    sizes: Floats,
    slots: Rows,
    bounds: Floats,
    matrix: Floats,
    start: int,
    stop: int,
) -> None:
    rows = len(sizes)
    row, apart = np.empty(rows + BLOCK), np.empty(2 * BLOCK)
    for slot in range(start, stop):
        if linkage < WARD_D:
            _between_centers(linkage, blocks, centers, sizes, slot, slot + 1, row)
        else:
            for block in range(slot // BLOCK, len(blocks)):
                measure_by(formula, blocks[block], centers, slot, apart)
                for place in range(BLOCK):
                    row[np.uint64(block * BLOCK + place)] = apart[place]
            cells, later = matrix[_cell(slot, slot + 1, rows) :], row[slot + 1 : rows]
            for place in range(len(later) if linkage == WARD_D else 0):
                other = sizes[slot + 1 + place]
                later[place] *= 2 * sizes[slot] * other / (sizes[slot] + other)
            for place in range(len(later)):
                cells[place] = later[place]
        _note_nearest(slots, bounds, slot, row)


@kernel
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
    for slot in range(len(sizes)):
        row[slot] = np.inf
        if sizes[slot] and slot != first and slot != second:
            other, size = ids[slot], sizes[slot]
            kept = np.uint64(_cell(min(a, other), max(a, other), rows))
            to_a, to_b = matrix[kept], matrix[np.uint64(_cell(min(b, other), max(b, other), rows))]
            if linkage == COMPLETE:
                joined = max(to_a, to_b)
            elif linkage == AVERAGE:
                joined = (size_a * to_a + size_b * to_b) / (size_a + size_b)
            elif linkage == MCQUITTY:
                joined = (to_a + to_b) / 2
            else:
                summed = (size_a + size) * to_a + (size_b + size) * to_b - size * height
                joined = max(summed / (size_a + size_b + size), 0.0)
            matrix[kept] = row[slot] = joined


@kernel
def _merge(
    linkage: int,
    blocks: Floats,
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
    rows, row, floors = len(heights) + 1, np.empty(len(sizes)), np.empty(len(blocks))
    for block in range(len(blocks)):
        floors[block] = lowest(bounds[block * BLOCK : (block + 1) * BLOCK])
    for _ in range(1 + WORK_A_CALL // (len(sizes) * (30 if len(matrix) else 4 + centers.shape[1]))):
        if done == rows - 1 or rows - done <= (1 - _MOST_DEAD) * len(sizes):
            break
        limit = lowest(floors) * TIED
        first = BLOCK * _first_within(floors, limit)
        first += _first_within(bounds[first:], limit)
        second = slots[_NEAREST, first]
        merges = slots[_SEEN, first] == slots[_VERSION, second]
        if merges:
            pairs[done, 0], pairs[done, 1], heights[done] = (
                slots[_ROW, first],
                slots[_ROW, second],
                bounds[first],
            )
            done += 1
            if len(matrix):
                _update_matrix(linkage, sizes, slots[_ROW], matrix, rows, first, second, row)
            share = 0.5 if linkage == MEDIAN else sizes[second] / (sizes[first] + sizes[second])
            for column in range(centers.shape[1]):
                centers[first, column] += share * (centers[second, column] - centers[first, column])
                blocks[first // BLOCK, column, first % BLOCK] = centers[first, column]
            sizes[first], sizes[second], bounds[second] = sizes[first] + sizes[second], 0, np.inf
            slots[_VERSION, first] += 1
            slots[_VERSION, second] += 1
        if not len(matrix):
            _between_centers(
                linkage, blocks, centers, sizes, first, 0 if merges else first + 1, row
            )
        elif not merges:
            cells = _cell(slots[_ROW, first], 0, rows)
            for slot in range(first + 1, len(sizes)):
                row[slot] = matrix[np.uint64(cells + slots[_ROW, slot])] if sizes[slot] else np.inf
        for slot in range(first if merges else 0):
            if row[slot] <= bounds[slot] * TIED and sizes[slot]:
                known = slots[_SEEN, slot] == slots[_VERSION, slots[_NEAREST, slot]]
                if row[slot] * TIED < bounds[slot] or (known and first < slots[_NEAREST, slot]):
                    slots[_NEAREST, slot], slots[_SEEN, slot] = first, slots[_VERSION, first]
                    bounds[slot] = row[slot]
                    floors[slot // BLOCK] = min(floors[slot // BLOCK], row[slot])
        _note_nearest(slots, bounds, first, row)
        for block in (first // BLOCK, second // BLOCK):
            floors[block] = lowest(bounds[block * BLOCK : (block + 1) * BLOCK])
    return done
