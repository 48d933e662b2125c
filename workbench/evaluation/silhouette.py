"""Rousseeuw's silhouette (1987), in memory linear in the rows."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Codes, Floats, Rows, spread_rows
from workbench.core.kernels import WORK_A_CALL, kernel
from workbench.core.parallel import chunks, in_parallel
from workbench.core.progress import Progress, silent, still
from workbench.evaluation.distances import BLOCK, gather
from workbench.evaluation.metrics import PLAIN, Formula, measure_by

_FEWEST_MEMBERS = 50
_SPANS_AT_ONCE = 16
_WORK_A_PAIR = 8  # beside that of its columns: the root and the sums


def mean_silhouette(
    points: Floats,
    codes: Codes,
    sample: int | None = None,
    progress: Progress = silent,
    formula: Formula = PLAIN,
) -> float:
    """Exact in time quadratic in the rows, or estimated from `sample` of them.

    A small cluster is still somebody's neighbor: see `compared_rows`.
    """
    if codes.min() == codes.max():
        return float("nan")
    compared, counted = compared_rows(codes, sample)
    return float(silhouettes(points[compared], codes[compared], formula, progress)[:counted].mean())


def compared_rows(codes: Codes, sample: int | None) -> tuple[Rows, int]:
    """A sample, then some more rows of any cluster that it nearly misses; and the sample's size."""
    drawn = spread_rows(len(codes), sample or len(codes))
    if len(drawn) == len(codes):
        return drawn, len(drawn)
    rows, met = [drawn], np.bincount(codes[drawn], minlength=codes.max() + 1)
    for code in np.flatnonzero(met < _FEWEST_MEMBERS):
        members = np.flatnonzero(codes == code)
        rows.append(np.setdiff1d(members[spread_rows(len(members), _FEWEST_MEMBERS)], drawn))
    return np.concatenate(rows), len(drawn)


def silhouettes(points: Floats, codes: Codes, formula: Formula, progress: Progress) -> Floats:
    """The silhouette of each row. Each pair is measured once, with the rows in cluster order."""
    order = np.argsort(codes, kind="stable")
    points, codes, rows = points[order], codes[order], np.arange(len(order))
    sums = np.zeros((codes.max() + 1, len(rows)))
    work_a_block = BLOCK * (points.size + _WORK_A_PAIR * len(rows))
    spans = chunks(len(rows), BLOCK * max(1, WORK_A_CALL // work_a_block))

    def from_span(span: slice) -> Floats:
        later = np.zeros((codes[span.stop - 1] - codes[span.start] + 1, len(rows) - span.stop))
        _add_distances(formula, points, rows, codes, span.start, span.stop, sums, later)
        return later

    for group in chunks(len(spans), _SPANS_AT_ONCE):
        alive = still(progress, 1 - (1 - group.start / len(spans)) ** 2)
        found = in_parallel(from_span, spans[group], alive)
        for span, later in zip(spans[group], found, strict=True):
            sums[codes[span.start] :, span.stop :][: len(later)] += later
    widths = np.empty(len(rows))
    widths[order] = _widths(sums, codes)
    return widths


def silhouettes_in(distances: Floats, groupings: Sequence[Codes]) -> list[Floats]:
    """From a table of all the distances, which pays where few rows are grouped in many ways."""
    members = [np.arange(codes.max() + 1)[:, None] == codes for codes in groupings]
    starts = np.cumsum([len(each) for each in members])[:-1]
    sums = np.split(np.vstack(members).astype(float) @ distances, starts)
    return list(map(_widths, sums, groupings))


def _widths(sums: Floats, codes: Codes) -> Floats:
    """`sums` has each row's distances to each cluster, added up."""
    sizes, rows = np.bincount(codes), np.arange(len(codes))
    with np.errstate(all="ignore"):
        inside = sums[codes, rows] / (sizes[codes] - 1)
        sums /= sizes[:, None]
        sums[codes, rows] = np.inf
        outside = np.fmin.reduce(sums)
        widths = (outside - inside) / np.maximum(inside, outside)
    # A cluster of one row scores 0, by definition.
    return np.where(np.isnan(widths), 0, widths)


@kernel
def _add_distances(
    formula: Formula,
    points: Floats,
    rows: Rows,
    codes: Codes,
    start: int,
    stop: int,
    sums: Floats,
    later: Floats,
) -> None:
    """Measure the rows from `start` to `stop` against each other and against all later rows.

    `sums` gains each of these rows' distances to each cluster, and `later` gains each later row's
    distances to these rows' clusters.
    """
    block, apart = np.zeros((points.shape[1], BLOCK)), np.empty(BLOCK)
    own, used = np.empty((len(sums), BLOCK)), np.empty(BLOCK)
    first = start
    while first < stop:
        gather(points, rows, first, block)
        taken = 0
        for place in range(BLOCK):
            used[place] = first + place < stop and codes[first + place] == codes[first]
            taken += int(used[place])
            for code in range(len(sums)):
                own[code, place] = 0.0
        for other in range(start, len(points)):
            measure_by(formula, block, 0, BLOCK, points, other, apart)
            cluster = np.uint64(codes[other])
            for place in range(BLOCK):
                apart[place] *= used[place]
                own[cluster, place] += apart[place]
            if other >= stop:
                # Four running sums, since without fast-math one would be added up in sequence.
                a = b = c = d = 0.0
                for place in range(0, BLOCK, 4):
                    a, b = a + apart[place], b + apart[place + 1]
                    c, d = c + apart[place + 2], d + apart[place + 3]
                later[codes[first] - codes[start], other - stop] += (a + b) + (c + d)
        for code in range(len(sums)):
            for place in range(taken):
                sums[code, first + place] += own[code, place]
        first += taken
