"""Single linkage: the minimum spanning tree by Prim's algorithm, which needs no matrix."""

import numpy as np

from workbench.algorithms.scanning import TIED, first_within, lowest, measure_row
from workbench.core.arrays import Floats, Rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.progress import Progress
from workbench.evaluation.metrics import EUCLIDEAN, Formula


def spanning_merges(points: Floats, formula: Formula, progress: Progress) -> tuple[Rows, Floats]:
    """The two rows of each merge and its height. Among ties the lowest pair of rows is first."""
    rows, turned = len(points), points.T.copy()
    outside, sources, reach = np.arange(rows), np.zeros(rows, np.int64), np.full(rows, np.inf)
    pairs, heights = np.empty((rows - 1, 2), np.int64), np.empty(rows - 1)
    tree = (outside, sources, reach, pairs, heights)
    done, joining = 0, 0
    while done < rows - 1:
        progress(1 - (1 - done / rows) ** 2)
        stop = min(rows - 1, done + 1 + WORK_A_CALL // ((rows - done) * (points.shape[1] + 4)))
        joining = _grow(formula.squared(), points, turned, *tree, done, stop, joining)
        done = stop
    order = np.argsort(heights, kind="stable")
    pairs, heights = pairs[order], heights[order]
    levels = np.cumsum(np.append(0, heights[1:] > heights[:-1] * TIED))
    order = np.lexsort((pairs[:, 1], pairs[:, 0], levels))
    return pairs[order], np.sqrt(heights) if formula.kind == EUCLIDEAN else heights


@kernel
def _grow(
    formula: Formula,
    points: Floats,
    turned: Floats,
    outside: Rows,
    sources: Rows,
    reach: Floats,
    pairs: Rows,
    heights: Floats,
    start: int,
    stop: int,
    joining: int,
) -> int:
    """For each row still `outside`, `sources` has the nearest inside and `reach` its distance."""
    row, rows = np.empty(len(points)), len(points)
    for edge in range(start, stop):
        newest, last = outside[joining], rows - 1 - edge
        outside[joining], sources[joining] = outside[last], sources[last]
        reach[joining] = reach[last]
        for column in range(points.shape[1]):
            turned[column, joining] = points[outside[last], column]
        measure_row(formula, turned, points, newest, 0, last, row)
        for slot in range(last):
            old, new, source = reach[slot], row[slot], sources[slot]
            takes = (new * TIED < old) | ((new <= old * TIED) & (newest < source))
            reach[slot] = new if takes else old
            sources[slot] = newest if takes else source
        best, best_pair = lowest(reach[:last]), rows * rows
        first = first_within(reach[:last], best * TIED)
        has_rivals = lowest(reach[first + 1 : last]) <= best * TIED
        for slot in range(first, last if has_rivals else first + 1):
            pair = min(outside[slot], sources[slot]) * rows + max(outside[slot], sources[slot])
            if reach[slot] <= best * TIED and pair < best_pair:
                best_pair, joining = pair, slot
        pairs[edge, 0], pairs[edge, 1], heights[edge] = best_pair // rows, best_pair % rows, best
    return joining
