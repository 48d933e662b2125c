"""Rousseeuw's silhouette (1987), in memory linear in the rows."""

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows, spread_rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import over_chunks
from workbench.core.progress import Progress, silent
from workbench.evaluation.distances import BLOCK, gather, measure

_FEWEST_MEMBERS = 50


def mean_silhouette(
    points: Floats, codes: Codes, sample: int | None = None, progress: Progress = silent
) -> float:
    """Exact in time quadratic in the rows, or estimated from `sample` of them.

    A sample is compared with itself and with some more rows of any cluster that it nearly misses,
    so that a small cluster is still somebody's neighbor.
    """
    if codes.min() == codes.max():
        return float("nan")
    if sample is None or sample >= len(points):
        return float(silhouettes(points, codes, len(points), progress).mean())
    drawn = spread_rows(len(points), sample)
    rows = [drawn]
    for code in np.flatnonzero(
        np.bincount(codes[drawn], minlength=codes.max() + 1) < _FEWEST_MEMBERS
    ):
        members = np.flatnonzero(codes == code)
        rows.append(np.setdiff1d(members[spread_rows(len(members), _FEWEST_MEMBERS)], drawn))
    compared = np.concatenate(rows)
    return float(silhouettes(points[compared], codes[compared], sample, progress).mean())


def silhouettes(points: Floats, codes: Codes, first_rows: int, progress: Progress) -> Floats:
    """The silhouette of each of the first rows, among all of the points."""
    sizes = np.bincount(codes).astype(float)

    def widths(span: slice) -> Floats:
        rows = np.arange(span.start, span.stop)
        sums = _distance_sums(points, rows, codes, len(sizes))
        own = (codes[span], np.arange(len(rows)))
        with np.errstate(all="ignore"):
            inside = sums[own] / (sizes[codes[span]] - 1)
            sums[own] = np.inf
            outside = np.nanmin(sums / sizes[:, None], axis=0)
            # A cluster of one row scores 0, by definition.
            return np.asarray(np.nan_to_num((outside - inside) / np.maximum(inside, outside)))

    blocks = max(1, WORK_A_CALL // (BLOCK * (points.size + 8 * len(points))))
    return np.concatenate(over_chunks(widths, first_rows, BLOCK * blocks, progress))


@kernel
def _distance_sums(points: Floats, rows: Rows, codes: Codes, clusters: int) -> Floats:
    """For each cluster and each of `rows`, the sum of the distances to the cluster's members."""
    sums = np.zeros((clusters, len(rows) + BLOCK))
    block, squared = np.zeros((points.shape[1], BLOCK)), np.empty(BLOCK)
    for first in range(0, len(rows), BLOCK):
        gather(points, rows, first, block)
        for other in range(len(points)):
            measure(block, points, other, squared)
            code = np.uint64(codes[other])
            for place in range(BLOCK):
                sums[code, np.uint64(first + place)] += np.sqrt(squared[place])
    return sums[:, : len(rows)]
