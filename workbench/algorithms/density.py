"""Density clusters."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.algorithms.method import Method, long_run_option, warn_of_a_long_run
from workbench.algorithms.scikit import fitted
from workbench.core.errors import WorkbenchError
from workbench.core.notes import Remedy
from workbench.core.options import option
from workbench.core.progress import Progress, part
from workbench.core.words import count
from workbench.data.preparation import blanks_option, rescale_option
from workbench.results.centers import means_of
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.hierarchy import MOST_CLUSTERS
from workbench.results.own_rows import Regions

_SMALLEST = 5


@dataclass(frozen=True)
class Density(Method):
    """HDBSCAN (Campello, Moulavi and Sander, 2013), by scikit-learn.

    Time is quadratic in the rows, and memory linear.
    """

    when_to_choose: ClassVar[str] = "Groups of any shape among stray rows; it finds their number."
    score_column: ClassVar[str] = "density"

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
            warn_of_a_long_run(_seconds(task), job, "Use fewer rows, through a Partition")

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        rows = len(task.points)
        size = max(self.min_size or max(_SMALLEST, round(rows**0.5)), 2)
        neighbors = min(self.neighbors or min(size, max(_SMALLEST, round(rows**0.4))), rows)
        keywords = {"min_cluster_size": size, "min_samples": neighbors, "copy": False}
        (labels,) = fitted(
            "cluster.HDBSCAN",
            keywords,
            task.points - task.points.mean(axis=0),
            ["labels_"],
            part(progress, 0, 0.9),
            _seconds(task),
        )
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
        figures = {"min_size": size, "neighbors": neighbors}
        return self._result(
            task, rule, labels.astype(np.int32), part(progress, 0.9, 1), (), figures
        )


def _seconds(task: Task) -> float:
    rows, inputs = task.points.shape
    return float(rows**2 * (inputs + 2) * 7e-10)
