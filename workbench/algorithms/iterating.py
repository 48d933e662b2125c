"""Iterate Clusters: a fit for each number of clusters, and a judgment of them."""

from dataclasses import dataclass, replace

import pandas as pd

from workbench.algorithms.method import (
    Method,
    different_rows,
    require_different_rows,
    rows_to_judge,
    threads_for,
)
from workbench.algorithms.shared_options import clusters_option
from workbench.core.arrays import Floats, Mask
from workbench.core.errors import SettingError
from workbench.core.notes import Note
from workbench.core.parallel import in_parallel
from workbench.core.progress import Progress, part, silent, still
from workbench.data.loading import as_table
from workbench.data.table import Table
from workbench.evaluation.diagnosis import specks
from workbench.evaluation.reference import Comparison
from workbench.evaluation.suggestion import AgainstNoise, Judgment
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.sweep import Sweep

_MOST_IN_A_SWEEP = 100


@dataclass(frozen=True)
class Iterating(Method):
    clusters: int = clusters_option()

    def iterate(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Sweep:
        """Fit 2 to `clusters` clusters, each as `fit` would, and suggest how many to take."""
        if not 2 <= self.clusters <= _MOST_IN_A_SWEEP:
            raise SettingError(f"To iterate, set Clusters from 2 to {_MOST_IN_A_SWEEP}.")
        table, alive = as_table(data), still(progress, 0.05)
        with threads_for(table):
            task = self._task(table, part(progress, 0, 0.05))
            require_different_rows(task.points, 2, alive)
            last = min(self.clusters, different_rows(task.points, self.clusters, alive))
            models = self._fit_each(task, range(2, last + 1), part(progress, 0.05, 0.85))
            judgment = self._judge(task, models, part(progress, 0.85, 1))
        text = f"There are only {last} different rows, so no more clusters than that were tried."
        return Sweep(models, judgment, (Note("few-rows", text),) if last < self.clusters else ())

    def against_noise(self, result: Clustering, progress: Progress) -> Comparison:
        """As Iterate Clusters judges it."""
        judgment = self._judge(Task(result.data, result.prepared, ()), {result.k: result}, progress)
        assert isinstance(judgment, AgainstNoise)
        return judgment.comparisons.get(result.k, Comparison(0, False))

    def _fit_each(self, task: Task, ks: range, progress: Progress) -> dict[int, Clustering]:
        def fit_one(k: int) -> Clustering:
            alive = still(progress, ks.index(k) / len(ks))
            return replace(self, clusters=k)._fit(task, alive).summarized(alive)

        return dict(zip(ks, in_parallel(fit_one, ks), strict=True))

    def _judge(self, task: Task, models: dict[int, Clustering], progress: Progress) -> Judgment:
        raise NotImplementedError


def judged_sample(models: dict[int, Clustering]) -> tuple[Floats, dict[int, Floats]]:
    """Rows to compare with noise, and each model's centers among them.

    Specks and their rows are left out: they would mask groups.
    """
    points = models[min(models)].prepared.points
    is_speck: dict[int, Mask] = {k: specks(model.clusters.sizes) for k, model in models.items()}
    drawn = rows_to_judge(len(points), max(models))
    outlying = sum(is_speck[k][model.codes[drawn]] for k, model in models.items())
    starts = {k: model.rule.by_number()[~is_speck[k]] for k, model in models.items()}
    return points[drawn[outlying == 0]], {k: each for k, each in starts.items() if len(each) > 1}
