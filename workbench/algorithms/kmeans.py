"""K-means."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from workbench.algorithms.iterating import Iterating, judged_sample
from workbench.algorithms.lloyd import Descent
from workbench.algorithms.method import require_different_rows
from workbench.algorithms.search import Arena, best_centers
from workbench.algorithms.shared_options import (
    max_iterations_option,
    runs_option,
    seed_option,
    unfinished_notes,
)
from workbench.algorithms.starts import Start, start_in_inputs
from workbench.core.arrays import Floats
from workbench.core.errors import SettingError
from workbench.core.progress import Progress, part, silent, still
from workbench.core.words import count
from workbench.data.preparation import Prepared, blanks_option, rescale_option
from workbench.data.table import Table
from workbench.evaluation.reference import Fit, compare_with_noise
from workbench.evaluation.suggestion import AgainstNoise
from workbench.results.centers import NearestCenter
from workbench.results.clustering import Clustering
from workbench.results.describing import Task
from workbench.results.model import Model
from workbench.results.sweep import Sweep

# Single-row moves end when a round gains less than this share of the error.
_NEGLIGIBLE_GAIN = 1e-7
_ITERATIONS_ON_NOISE = 300


@dataclass(frozen=True)
class KMeans(Iterating):
    """Clusters around means, by Lloyd's algorithm (1982) and then Hartigan's single-row moves.

    An iteration costs at most rows x inputs x clusters. `start` takes centers in original units or
    an earlier model, and makes one plain run of Lloyd's algorithm from there.
    """

    when_to_choose: ClassVar[str] = "Round groups in numeric columns, at any size of table."
    score_column: ClassVar[str] = "kmeans"
    most_resampled: ClassVar[int] = 50_000

    seed: int = seed_option()
    runs: int = runs_option()
    rescale: str = rescale_option()
    blanks: str = blanks_option()
    max_iterations: int = max_iterations_option()
    start: Start | None = field(default=None, compare=False)

    def iterate(self, data: Table | pd.DataFrame, progress: Progress = silent) -> Sweep:
        if self.start is not None:
            raise SettingError(
                "Iterate Clusters tries every number of clusters, so it takes no start."
            )
        return super().iterate(data, progress)

    def _check(self, task: Task, progress: Progress) -> None:
        clusters = self.clusters if self.start is None else len(self._scaled_start(task.prepared))
        require_different_rows(task.points, clusters, progress)

    def _fit(self, task: Task, progress: Progress) -> Clustering:
        points, most = task.points, self.max_iterations
        is_fresh = self.start is None and task.start is None
        if is_fresh:
            method, search = self, part(progress, 0, 0.6)
            start = best_centers(points, self.clusters, self.runs, self.seed, most, search)
        elif task.start:
            start = task.start.centers
            method = replace(self, clusters=len(start))
        else:
            start = self._scaled_start(task.prepared)
            method = replace(self, clusters=len(start), runs=1)
        descent = Descent(points, np.ones(len(points)), start, still(progress, 0.6))
        converged = descent.run(most)
        if converged and is_fresh:
            negligible = _NEGLIGIBLE_GAIN * descent.nearest().squared.sum()
            while converged and (gain := descent.move_single_rows()):
                converged = descent.run(most)
                if gain < negligible:
                    break
        labels, rule = descent.final_labels(), NearestCenter(descent.centers)
        if isinstance(self.start, Model):
            rule = replace(rule, codes=np.arange(len(start), dtype=np.int32))
        notes = unfinished_notes(converged, most)
        return method._result(task, rule, labels, part(progress, 0.9, 1), notes)

    def _afresh(self, result: Clustering, share: float, seed: int) -> "KMeans":
        runs = self.runs if self.start is None else KMeans.runs
        return replace(self, start=None, runs=runs, seed=seed)

    def _scaled_start(self, prepared: Prepared) -> Floats:
        assert self.start is not None
        centers = start_in_inputs(self.start, prepared.preparation)
        if self.clusters not in (len(centers), self.options()["clusters"].default):
            raise SettingError(
                f"The start has {count(len(centers), 'center')}, but Clusters is {self.clusters}."
            )
        return prepared.preparation.scaled(centers)

    def _judge(self, task: Task, models: dict[int, Clustering], progress: Progress) -> AgainstNoise:
        sample, starts = judged_sample(models)
        arena = Arena(sample, np.ones(len(sample)), _ITERATIONS_ON_NOISE, still(progress, 0))
        fits = [Fit(each.labels, each.error) for each in map(arena.descend, starts.values())]

        def refit(noise: Floats, random: np.random.Generator, alive: Progress) -> list[Fit]:
            wanted = [len(centers) for centers in starts.values()]
            ladder = replace(arena, points=noise, progress=alive).ladder(max(wanted), random)
            return [Fit(ladder[k].labels, ladder[k].error) for k in wanted]

        categories = task.prepared.preparation.categories
        found = compare_with_noise(sample, fits, refit, self.seed, progress, categories=categories)
        return AgainstNoise(dict(zip(starts, found, strict=True)), len(sample))
