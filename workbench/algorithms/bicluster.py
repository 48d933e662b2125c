"""Biclusters: rows that rise and fall together over some of the columns."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.algorithms.method import Method, clusters_option, unweighted_notes
from workbench.core.arrays import Floats, Mask, Rows, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.kernels import WORK_A_CALL, kernel, subkernel
from workbench.core.notes import Note, Remedy
from workbench.core.options import number_option
from workbench.core.progress import Progress, part, still
from workbench.core.words import agree, count, figure, listed
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.reference import Comparison, references_for
from workbench.results.centers import means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.own_rows import Blocks

_DELTA_SHARE = 0.1
_FEWEST = 2  # rows or columns; one of either has no residue
_MANY = 100  # rows or columns, below which they are deleted only one by one
_NEGLIGIBLE_GROWTH = 0.002
_NOISE_ROWS = 2000
_MOST_AT_ONCE = 0.05  # of the rows


@dataclass(frozen=True)
class BiCluster(Method):
    """Cheng and Church's greedy search (2000) for blocks of low mean squared residue.

    Each block is sought among the rows that the earlier ones left, in time linear in the cells.
    """

    when_to_choose: ClassVar[str] = "Rows that rise and fall together over some of the columns."
    score_column: ClassVar[str] = "bicluster"
    weighs_by_scale: ClassVar[bool] = False

    clusters: int = clusters_option("How many biclusters to look for.")
    delta: float | None = number_option(
        None,
        "Delta",
        "The highest mean squared residue of a bicluster; Auto takes a tenth of the table's own.",
        most=1e250,
    )
    alpha: float = number_option(
        1.2,
        "Alpha",
        "From 1 up; rows whose residue is this many times the block's are dropped together.",
        least=1,
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()

    def _check(self, task: Task, progress: Progress) -> None:
        if task.points.shape[1] < _FEWEST:
            raise WorkbenchError("BiCluster needs two numeric inputs or more that vary.")

    def against_noise(self, result: Clustering, progress: Progress) -> Comparison:
        """Any cloud has a core whose rows fit one pattern. Ours must be larger, or stand apart."""
        if not (own := super().against_noise(result, progress)).clear:
            return own
        drawn = spread_rows(len(result.codes), 2000)
        sample, alive = result.prepared.points[drawn], still(progress, 0.5)

        def measured(points: Floats) -> tuple[float, float]:
            found = self._trial(result, drawn, points, 0, alive)
            if found is None or not isinstance(rule := found.rule, Blocks):
                return 0, 0
            cells = found.clusters.sizes * rule.columns[rule.order].sum(axis=1)
            return cells.max(), np.nan_to_num(found.shown_silhouette(alive))

        tables = references_for(sample, (), np.random.default_rng(42), alive)
        cells, width = np.max([measured(next(tables)) for _ in range(6)], axis=0)
        own_cells, own_width = measured(sample)
        return replace(own, clear=bool(own_cells > 1.3 * cells or own_width > width + 0.15))

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        # A residue is blind to each column's level, and squares near 1e9 would lose its digits.
        points = task.points - task.points.mean(axis=0)
        delta = _DELTA_SHARE * _residue(points) if self.delta is None else self.delta
        limit = delta + 1e-20 * float(np.einsum("ij,ij", points, points)) / points.size  # rounding
        labels, left = np.full(len(points), -1, np.int32), np.arange(len(points))
        chosen: list[Mask] = []
        residues: list[float] = []
        doubtful: list[bool] = []
        while len(chosen) < self.clusters and len(left) >= _FEWEST:
            alive = still(progress, 0.9 * len(chosen) / self.clusters)
            rows, columns = _block(points, limit, self.alpha, self.delta is None, alive)
            block = points[rows].compress(columns, axis=1)
            if (residue := _residue(block)) > limit:
                break
            labels[left[rows]] = len(chosen)
            chosen.append(columns)
            residues.append(residue)
            doubtful.append(_could_be_chance(points, block, columns))
            points, left = points.compress(~rows, axis=0), left[~rows]
        looser = float(f"{2 * delta or _DELTA_SHARE * _residue(task.points):.2g}")
        remedy = Remedy(f"Try a delta of {figure(looser)}", "settings", {"delta": looser})
        if not (k := len(chosen)):
            raise WorkbenchError(f"No bicluster has a residue of {figure(delta)} or less.", remedy)
        notes = unweighted_notes(task, "BiCluster")
        if k < self.clusters:
            cause = (
                f"the other {count(len(left), 'row')} hold no more"
                if len(left) > 1
                else "no rows are left"
            )
            text = f"Only {count(k, 'bicluster')} {agree(k, 'was', 'were')} found: {cause}."
            notes.append(Note("fewer", text, remedy if len(left) > 1 else None))
        centers = means_of(task.points[labels >= 0], labels[labels >= 0], k)
        rule = Blocks(centers, columns=np.array(chosen, float), residue=np.array(residues))
        result = self._result(task, rule, labels, part(progress, 0.9, 1), notes, {"delta": delta})
        if numbers := sorted(result.rule.codes[doubtful] + 1):
            subject = f"{agree(len(numbers), 'Bicluster', 'Biclusters')} {listed(numbers)}"
            text = f"{subject} could be chance: noise would have as many rows that fit as well."
            return replace(result, notes=(*result.notes, Note("chance", text)))
        return result


def _could_be_chance(offered: Floats, block: Floats, columns: Mask) -> bool:
    """Whether some columns of noise would have as many rows that fit as well.

    The noise is the worse of two kinds: normal, and the block's columns each shuffled on its own.
    """
    from scipy.special import bdtrc, comb, gammainc

    inputs, random = len(columns), np.random.default_rng(0)
    height, width = block.shape
    shuffled = offered[random.integers(len(offered), size=(_NOISE_ROWS, inputs)), np.arange(inputs)]
    noise = _residue(shuffled) * inputs / (inputs - 1)
    if height == len(offered) or not noise:
        return bool(height == _FEWEST)
    misfits = _misfits(np.vstack([block, shuffled[:, columns]]), slice(height))
    worst = misfits[:height].max()
    fits = max(
        gammainc((width - 1) / 2, width * worst / noise / 2), (misfits[height:] <= worst).mean()
    )
    # One row sets the pattern, and any row could have.
    chance = bdtrc(height - 2, len(offered) - 1, fits) * len(offered)
    return bool(chance * min(comb(inputs, width), 1e300) > 0.05)


def _block(
    points: Floats, delta: float, alpha: float, strict: bool, progress: Progress
) -> tuple[Mask, Mask]:
    """Delete rows and columns until the residue is at most `delta`, then add any that fit.

    If `strict`, each row and column must be within `delta` too. Otherwise a near-perfect block
    fills its allowance with rows that have nothing to do with it.
    """
    turned, shape = points.T.copy(), np.array([*points.shape, True])
    kept_rows, kept_columns = map(np.arange, points.shape)
    while not _delete(turned, kept_rows, kept_columns, shape, delta, alpha, strict):
        progress(0)
    rows, columns = (np.zeros(length, bool) for length in points.shape)
    rows[kept_rows[: shape[0]]] = columns[kept_columns[: shape[1]]] = True

    def grown(values: Floats, inside: Mask) -> Mask:
        misfits = _misfits(values, inside)
        residue = misfits[inside].mean()
        return inside | (misfits <= (delta if strict else residue)) if residue <= delta else inside

    before, size = 0, int(shape[0] * shape[1])
    while size - before > _NEGLIGIBLE_GROWTH * size:
        progress(0)
        columns = grown(points.compress(rows, axis=0).T, columns)
        rows = grown(points.compress(columns, axis=1), rows)
        before, size = size, int(rows.sum() * columns.sum())
    return rows, columns


def _misfits(values: Floats, inside: Mask | slice = slice(None)) -> Floats:
    """Each row's mean squared residue from the pattern of the rows `inside`."""
    apart = values - values[inside].mean(axis=0)
    apart -= np.einsum("ij->i", apart)[:, None] / values.shape[1]
    return np.asarray(np.einsum("ij,ij->i", apart, apart) / values.shape[1])


def _residue(block: Floats) -> float:
    return float(_misfits(block).mean())


@kernel
def _delete(
    turned: Floats, rows: Rows, columns: Rows, shape: Rows, delta: float, alpha: float, strict: bool
) -> bool:
    """Shrink the block in the corner of `turned` for a while, and say whether that has ended.

    `shape` holds its rows, its columns, and whether many are still deleted at once.
    """
    by_row, by_column, work = np.empty(shape[0]), np.empty(shape[1]), 0
    while work < WORK_A_CALL // 4:
        height, width = shape[0], shape[1]
        work += height * width
        residue = _measure(turned, by_row[:height], by_column[:width])
        row_limit = column_limit = np.inf
        worst_row = by_row[:height].max() if height > _FEWEST else -1.0
        worst_column = by_column[:width].max() if width > _FEWEST else -1.0
        fits = residue <= delta and not (strict and max(worst_row, worst_column) > delta)
        if fits or max(worst_row, worst_column) < 0:
            return True
        most = height + width
        if shape[2] and height >= _MANY and worst_row > alpha * residue:
            row_limit = alpha * residue
        elif shape[2] and width >= _MANY and worst_column > alpha * residue:
            column_limit = alpha * residue
        elif worst_column > worst_row:
            shape[2], most, column_limit = False, 1, worst_column
        else:
            # One by one would take quadratic time, so from 1,000 rows up several go together.
            shape[2], most, row_limit = (
                False,
                1 + int(height * min(height / 1e6, _MOST_AT_ONCE)),
                worst_row,
            )
            if most > 1:
                row_limit = max(_at_rank(by_row, height, height - most), worst_column)
        for place in range(height - 1, -1, -1):
            if by_row[place] >= row_limit and most and shape[0] > _FEWEST:
                most, shape[0] = most - 1, shape[0] - 1
                rows[place] = rows[shape[0]]
                for column in range(width):
                    turned[column, place] = turned[column, shape[0]]
        for place in range(width - 1, -1, -1):
            if by_column[place] >= column_limit and most and shape[1] > _FEWEST:
                most, shape[1] = most - 1, shape[1] - 1
                columns[place] = columns[shape[1]]
                for row in range(height):
                    turned[place, row] = turned[shape[1], row]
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
        low, high = left if right < rank else low, right if rank < left else high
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
