"""Biclusters: rows that rise and fall together over some of the columns."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.algorithms.blocks import FEWEST, find_block, misfits_of, residue_of
from workbench.algorithms.method import NOISE_SEED, Method, unweighted_notes
from workbench.algorithms.shared_options import clusters_option
from workbench.core.arrays import Floats, Mask, spread_rows
from workbench.core.errors import WorkbenchError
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
_NOISE_ROWS, _NOISE_TABLES = 2000, 6
# By how much a block must outdo those of noise: as a factor in its cells, or in silhouette.
_LARGER, _FARTHER_APART = 1.3, 0.15
_SIGNIFICANCE = 0.05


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
        if task.points.shape[1] < FEWEST:
            raise WorkbenchError("BiCluster needs two numeric inputs or more that vary.")

    def against_noise(self, result: Clustering, progress: Progress) -> Comparison:
        """Any cloud has a core whose rows fit one pattern. Ours must be larger, or stand apart."""
        own = super().against_noise(result, progress)
        if not own.clear:
            return own
        drawn = spread_rows(len(result.codes), _NOISE_ROWS)
        sample, alive = result.prepared.points[drawn], still(progress, 0.5)

        def measured(points: Floats) -> tuple[float, float]:
            found = self._trial(result, drawn, points, 0, alive)
            if found is None or not isinstance(rule := found.rule, Blocks):
                return 0, 0
            cells = found.clusters.sizes * rule.columns[rule.order].sum(axis=1)
            return cells.max(), np.nan_to_num(found.shown_silhouette(alive))

        tables = references_for(sample, (), np.random.default_rng(NOISE_SEED), alive)
        cells, width = np.max([measured(next(tables)) for _ in range(_NOISE_TABLES)], axis=0)
        own_cells, own_width = measured(sample)
        is_clear = own_cells > _LARGER * cells or own_width > width + _FARTHER_APART
        return replace(own, clear=bool(is_clear))

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        # A residue is blind to each column's level, and squares near 1e9 would lose its digits.
        points = task.points - task.points.mean(axis=0)
        progress(0)
        delta = _DELTA_SHARE * residue_of(points) if self.delta is None else self.delta
        limit = delta + 1e-20 * float(np.einsum("ij,ij", points, points)) / points.size  # rounding
        progress(0)
        labels, left = np.full(len(points), -1, np.int32), np.arange(len(points))
        chosen: list[Mask] = []
        residues: list[float] = []
        doubtful: list[bool] = []
        while len(chosen) < self.clusters and len(left) >= FEWEST:
            alive = still(progress, 0.9 * len(chosen) / self.clusters)
            rows, columns = find_block(points, limit, self.alpha, self.delta is None, alive)
            block = points[rows].compress(columns, axis=1)
            alive(0)
            residue = residue_of(block)
            if residue > limit:
                break
            labels[left[rows]] = len(chosen)
            chosen.append(columns)
            residues.append(residue)
            doubtful.append(_could_be_chance(points, block, columns))
            alive(0)
            points, left = points.compress(~rows, axis=0), left[~rows]
        looser = float(f"{2 * delta or _DELTA_SHARE * residue_of(task.points):.2g}")
        remedy = Remedy(f"Try a delta of {figure(looser)}", "settings", {"delta": looser})
        k = len(chosen)
        if not k:
            raise WorkbenchError(f"No bicluster has a residue of {figure(delta)} or less.", remedy)
        notes = unweighted_notes(task, "BiCluster")
        if k < self.clusters:
            found = f"Only {count(k, 'bicluster')} {agree(k, 'was', 'were')} found"
            if len(left) >= FEWEST:
                text = f"{found}: the other {count(len(left), 'row')} hold no more."
                notes.append(Note("fewer", text, remedy))
            else:
                notes.append(Note("fewer", f"{found}: no rows are left."))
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
    noise = residue_of(shuffled) * inputs / (inputs - 1)
    if height == len(offered) or not noise:
        return bool(height == FEWEST)
    misfits = misfits_of(np.vstack([block, shuffled[:, columns]]), slice(height))
    worst = misfits[:height].max()
    fits = max(
        gammainc((width - 1) / 2, width * worst / noise / 2), (misfits[height:] <= worst).mean()
    )
    # One row sets the pattern, and any row could have.
    chance = bdtrc(height - 2, len(offered) - 1, fits) * len(offered)
    return bool(chance * min(comb(inputs, width), 1e300) > _SIGNIFICANCE)
