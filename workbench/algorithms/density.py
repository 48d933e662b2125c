"""Density clusters."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from workbench.algorithms.hdbscan import hdbscan, hdbscan_seconds
from workbench.algorithms.method import Method
from workbench.algorithms.shared_options import long_run_option, warn_of_a_long_run
from workbench.core.arrays import Floats, spread_rows
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Note, Remedy
from workbench.core.options import option
from workbench.core.progress import Progress, part, still
from workbench.core.words import count
from workbench.data.preparation import blanks_option, rescale_option
from workbench.evaluation.reference import without_groups
from workbench.results.centers import means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.hierarchy import MOST_CLUSTERS
from workbench.results.own_rows import Regions

_SMALLEST = 5
_ROWS_COMPARED, _REFERENCES = 1000, 10
_LEAD = 0.02  # in the share of rows that are in clusters, over every table with no groups


@dataclass(frozen=True)
class Density(Method):
    """HDBSCAN (Campello, Moulavi and Sander, 2013), by scikit-learn.

    Time is quadratic in the rows. Memory is linear, except on a short and wide table.
    """

    when_to_choose: ClassVar[str] = "Groups of any shape among stray rows; it finds their number."
    score_column: ClassVar[str] = "density"
    most_resampled: ClassVar[int] = 3_000

    min_size: int = option(
        0,
        "Min size",
        "The fewest rows that make a cluster; Auto takes the square root of the rows.",
        range=(0, 100_000_000),
        zero="Auto",
    )
    neighbors: int = option(
        0,
        "Neighbors",
        "How many near rows the density around a row is judged by; more leave more rows as noise.",
        range=(0, 1000),
        zero="Auto",
    )
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    long_run: bool = long_run_option()

    def _check(self, task: Task, progress: Progress) -> None:
        if not self.long_run:
            job = f"Density on {count(len(task.points), 'row')}"
            seconds = hdbscan_seconds(task.points)
            warn_of_a_long_run(seconds, job, "Use fewer rows, through a Partition")

    def _afresh(self, result: Clustering, share: float, seed: int) -> "Density":
        size, neighbors = (result.figures[name] * share for name in ("min_size", "neighbors"))
        return replace(
            self,
            min_size=max(round(size), min(_SMALLEST, int(result.figures["min_size"]))),
            neighbors=max(round(neighbors), min(_SMALLEST, int(result.figures["neighbors"]))),
        )

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        rows = len(task.points)
        size = max(self.min_size or max(_SMALLEST, round(rows**0.5)), 2)
        neighbors = min(self.neighbors or min(size, max(_SMALLEST, round(rows**0.4))), rows)
        points = task.points - task.points.mean(axis=0)
        labels = hdbscan(points, size, neighbors, part(progress, 0, 0.85))
        k, clustered = int(labels.max()) + 1, labels >= 0
        if not k:
            smaller = Remedy(
                f"Try a Min size of {size // 2:,}", "settings", {"min_size": size // 2}
            )
            raise WorkbenchError(
                f"No two dense groups of {size:,} rows or more stand apart. Lower Min size or "
                "Neighbors, use fewer inputs, or cut the one cloud into segments with KMeans.",
                smaller if size >= 2 * _SMALLEST else None,
            )
        if k > MOST_CLUSTERS:
            raise WorkbenchError(
                f"That makes {k:,} clusters, over the limit of {MOST_CLUSTERS:,}. Raise Min size."
            )
        rule = Regions(means_of(task.points[clustered], labels[clustered], k))
        notes = []
        if not task.is_trial:
            notes = _chance_notes(points, size, neighbors, part(progress, 0.85, 0.95))
        figures = {"min_size": size, "neighbors": neighbors}
        return self._result(task, rule, labels, part(progress, 0.95, 1), notes, figures)


def _chance_notes(points: Floats, size: int, neighbors: int, progress: Progress) -> list[Note]:
    """Any cloud has chance lumps. Real groups take in more of the rows than those do."""
    sample = points[spread_rows(len(points), _ROWS_COMPARED)]
    share = len(sample) / len(points)
    size = min(size, max(_SMALLEST, round(size * share**0.5)), len(sample) // 4 + 2)
    neighbors = min(neighbors, max(_SMALLEST, round(neighbors * share**0.4)))
    tables = without_groups(sample, np.random.default_rng(0), still(progress, 0))

    def clustered(rows: Floats) -> float:
        return float((hdbscan(rows, size, neighbors, still(progress, 0.5)) >= 0).mean())

    real = clustered(sample)
    if not real or all(clustered(next(tables)) < real - _LEAD for _ in range(_REFERENCES)):
        return []
    text = (
        "These clusters could be chance: like data with no groups has lumps that hold as many rows."
    )
    return [Note("chance", text)]
