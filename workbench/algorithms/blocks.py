"""The search for one block of rows and columns with a low mean squared residue."""

import numpy as np

from workbench.core.arrays import Floats, Mask, Rows
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.progress import Progress

FEWEST = 2  # rows or columns; one of either has no residue
_MANY = 100  # rows or columns, below which they are deleted only one by one
_MOST_AT_ONCE = 0.05  # of the rows
_NEGLIGIBLE_GROWTH = 0.002
# What the deletion remembers between calls. The last says whether many still go at once.
_HEIGHT, _WIDTH, _IN_BULK = range(3)


def find_block(
    points: Floats, delta: float, alpha: float, strict: bool, progress: Progress
) -> tuple[Mask, Mask]:
    """Delete rows and columns until the residue is at most `delta`, then add any that fit.

    If `strict`, each row and column must be within `delta` too. Otherwise a near-perfect block
    fills its allowance with rows that have nothing to do with it.
    """
    turned, state = points.T.copy(), np.array([*points.shape, True])
    kept_rows, kept_columns = map(np.arange, points.shape)
    progress(0)
    while not _delete(turned, kept_rows, kept_columns, state, delta, alpha, strict):
        progress(0)
    rows, columns = (np.zeros(length, bool) for length in points.shape)
    rows[kept_rows[: state[_HEIGHT]]] = columns[kept_columns[: state[_WIDTH]]] = True

    def grown(inside: Mask, misfits: Floats) -> Mask:
        residue = misfits[inside].mean()
        if residue > delta:
            return inside
        return inside | (misfits <= (delta if strict else residue))

    before, size = 0, int(state[_HEIGHT] * state[_WIDTH])
    while size - before > _NEGLIGIBLE_GROWTH * size:
        progress(0)
        columns = grown(columns, misfits_of(points[rows].T, columns))
        progress(0)
        rows = grown(rows, misfits_of(points, rows, columns))
        before, size = size, int(rows.sum() * columns.sum())
    return rows, columns


def misfits_of(
    values: Floats, inside: Mask | slice = slice(None), columns: Mask | slice = slice(None)
) -> Floats:
    """Each row's mean squared residue in the `columns`, from the pattern of the rows `inside`."""
    values, misfits = np.ascontiguousarray(values), np.empty(len(values))
    pattern, places = values[inside].mean(axis=0), np.arange(values.shape[1])[columns]
    _fill_misfits(values, places, pattern, misfits)
    return misfits


def residue_of(block: Floats) -> float:
    return float(misfits_of(block).mean())


@kernel
def _fill_misfits(values: Floats, columns: Rows, pattern: Floats, misfits: Floats) -> None:
    """In NumPy, this took several copies of the table, and most of a fit's time."""
    for row in range(len(values)):
        level = squares = 0.0
        for column in columns:
            level += values[row, np.uint64(column)] - pattern[np.uint64(column)]
        level /= len(columns)
        for column in columns:
            residue = values[row, np.uint64(column)] - pattern[np.uint64(column)] - level
            squares += residue * residue
        misfits[row] = squares / len(columns)


@kernel
def _delete(
    turned: Floats, rows: Rows, columns: Rows, state: Rows, delta: float, alpha: float, strict: bool
) -> bool:
    """Shrink the block in the corner of `turned` for a while, and say whether that has ended."""
    by_row, by_column, work = np.empty(state[_HEIGHT]), np.empty(state[_WIDTH]), 0
    while work < WORK_A_CALL // 4:
        height, width = state[_HEIGHT], state[_WIDTH]
        work += height * width
        residue = _measure(turned, by_row[:height], by_column[:width])
        row_limit = column_limit = np.inf
        worst_row = by_row[:height].max() if height > FEWEST else -1.0
        worst_column = by_column[:width].max() if width > FEWEST else -1.0
        fits = residue <= delta and not (strict and max(worst_row, worst_column) > delta)
        if fits or max(worst_row, worst_column) < 0:
            return True
        most = height + width
        if state[_IN_BULK] and height >= _MANY and worst_row > alpha * residue:
            row_limit = alpha * residue
        elif state[_IN_BULK] and width >= _MANY and worst_column > alpha * residue:
            column_limit = alpha * residue
        elif worst_column > worst_row:
            state[_IN_BULK], most, column_limit = False, 1, worst_column
        else:
            # One by one would take quadratic time, so from 1,000 rows up several go together.
            most = 1 + int(height * min(height / 1e6, _MOST_AT_ONCE))
            state[_IN_BULK], row_limit = False, worst_row
            if most > 1:
                row_limit = max(_at_rank(by_row, height, height - most), worst_column)
        for place in range(height - 1, -1, -1):
            if by_row[place] >= row_limit and most and state[_HEIGHT] > FEWEST:
                most, state[_HEIGHT] = most - 1, state[_HEIGHT] - 1
                rows[place] = rows[state[_HEIGHT]]
                for column in range(width):
                    turned[column, place] = turned[column, state[_HEIGHT]]
        for place in range(width - 1, -1, -1):
            if by_column[place] >= column_limit and most and state[_WIDTH] > FEWEST:
                most, state[_WIDTH] = most - 1, state[_WIDTH] - 1
                columns[place] = columns[state[_WIDTH]]
                for row in range(height):
                    turned[place, row] = turned[state[_WIDTH], row]
    return False


@subkernel
def _at_rank(values: Floats, length: int, rank: int) -> float:
    """Hoare's selection in the first values. numba's `partition` takes six seconds to compile."""
    mixed, low, high = np.empty(length), 0, length - 1
    for place in range(length):
        mixed[place] = values[place]
    while low < high:
        pivot, left, right = mixed[rank], low, high
        while left <= right:
            while mixed[left] < pivot:
                left += 1
            while pivot < mixed[right]:
                right -= 1
            if left <= right:
                mixed[left], mixed[right] = mixed[right], mixed[left]
                left, right = left + 1, right - 1
        if right < rank:
            low = left
        if rank < left:
            high = right
    return float(mixed[rank])


@subkernel
def _measure(turned: Floats, by_row: Floats, by_column: Floats) -> float:
    """Fill in the mean squared residue of each row and column, and return the block's."""
    height, width = len(by_row), len(by_column)
    levels, residues = np.zeros(height), np.empty(height)
    for column in range(width):
        for row in range(height):
            levels[row] += turned[column, row] * (1 / width)
    by_row[:] = 0.0
    for column in range(width):
        for row in range(height):
            residues[row] = turned[column, row] - levels[row]
        effect = _sum(residues) / height
        for row in range(height):
            residues[row] = (residues[row] - effect) * (residues[row] - effect)
            by_row[row] += residues[row] * (1 / width)
        by_column[column] = _sum(residues) / height
    return _sum(by_column) / width


@subkernel
def _sum(values: Floats) -> float:
    """Four running sums, since without fast-math one would be added up in sequence."""
    a = b = c = d = 0.0
    whole = len(values) - len(values) % 4
    for place in range(0, whole, 4):
        at = np.uint64(place)
        a, b = a + values[at], b + values[at + np.uint64(1)]
        c, d = c + values[at + np.uint64(2)], d + values[at + np.uint64(3)]
    for place in range(whole, len(values)):
        a += values[place]
    return (a + b) + (c + d)
